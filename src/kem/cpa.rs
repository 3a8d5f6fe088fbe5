//! SMAUG-T's public-key encryption: keys from Module-LWE, ciphertexts from Module-LWR.

use core::marker::PhantomData;

use super::encoding::{add_message, decode};
use super::key_check::Findings;
use super::pke::{Pke, Recipient, Sink};
use super::rules::SmaugRules;
use crate::backend::Backend;
use crate::error::Error;
use crate::hash::{Job, run_all};
use crate::params::SmaugSet;
use crate::poly::pack::{Bits, Width};
use crate::poly::{Multiplier, Operand, Poly, round};
use crate::sampler::matrix::Matrix;
use crate::sampler::{fixed_weight, gaussian, matrix, sparse_cbd};
use crate::wipe::Zero;

/// The width of a secret coefficient `s`, which is stored as the code `1 - s`.
type Code = Bits<2>;

/// A public key is this seed, `rho`, and then the vector `b`.
const RHO_LEN: usize = 32;

/// The scheme for the set `S`, whose rank is `K`.
#[derive(Debug)]
pub struct Cpa<S, const K: usize>(PhantomData<S>);

pub struct KeyStreams<const K: usize> {
    s: fixed_weight::Secret<K>,
    e: gaussian::Noise<K>,
    a: Matrix<K>,
}

impl<const K: usize> Zero for KeyStreams<K> {
    const ZERO: Self = Self { s: Zero::ZERO, e: Zero::ZERO, a: Zero::ZERO };
}

#[derive(Clone)]
pub struct PreparedPublic<const K: usize> {
    columns: [[Operand; K]; K],
    b: [Operand; K],
}

impl<const K: usize> Zero for PreparedPublic<K> {
    const ZERO: Self = Self { columns: Zero::ZERO, b: Zero::ZERO };
}

impl<S: SmaugSet, const K: usize> Pke for Cpa<S, K> {
    type Suite = S::Suite;
    type Rules = SmaugRules;
    const SECRET_LEN: usize = S::PARAMS.secret_len();
    const MESSAGE_LEN: usize = S::PARAMS.message_len();
    const PREPARED_WORKSPACE: usize = size_of::<([Multiplier; K], [Poly; 2])>();
    const PLAIN_WORKSPACE: usize = Self::PREPARED_WORKSPACE + size_of::<[Operand; K]>();

    type KeyStreams = KeyStreams<K>;
    type Matrix = Matrix<K>;
    type Randomness = sparse_cbd::Ephemeral<K>;
    type PreparedPublic = PreparedPublic<K>;
    type PreparedSecret = [Multiplier; K];

    #[inline(always)]
    fn request_key<'a>(
        streams: &'a mut KeyStreams<K>,
        seeds: &'a [u8; 64],
    ) -> impl Iterator<Item = Job<'a>> {
        let (sigma, rho) = seeds.split_at(32);
        fixed_weight::request(&mut streams.s, sigma)
            .chain(gaussian::request(&mut streams.e, sigma))
            .chain(matrix::request::<S::Q, K>(&mut streams.a, rho))
    }

    #[inline(always)]
    fn request_matrix<'a>(a: &'a mut Matrix<K>, public: &'a [u8]) -> impl Iterator<Item = Job<'a>> {
        matrix::request::<S::Q, K>(a, &public[..RHO_LEN])
    }

    #[inline(always)]
    fn request_randomness<'a>(
        r: &'a mut Self::Randomness,
        coins: &'a [u8],
    ) -> impl Iterator<Item = Job<'a>> {
        sparse_cbd::request(r, coins, S::PARAMS.r)
    }

    #[inline(never)]
    fn generate(backend: Backend, streams: &KeyStreams<K>, secret: &mut [u8], public: &mut [u8]) {
        Self::generate_with(backend, streams, secret, public, |i, e, b_i| {
            e.read::<S::Suite, _>(0, i, |e_i| gaussian::add_to(backend, e_i, b_i));
        });
    }

    fn check(backend: Backend, secret: &[u8], public: &[u8]) -> Result<(), Error> {
        let mut findings = Findings::default();
        for codes in secret.chunks_exact(Code::LEN) {
            findings.examine_codes(codes, S::PARAMS.weight);
        }
        let mut a = Matrix::ZERO;
        run_all::<S::Suite>(Self::request_matrix(&mut a, public));
        Self::for_each_row(backend, &a, secret, &mut |i, e_i| {
            Self::add_b(backend, public, i, e_i);
            backend.vectorised(
                #[inline(always)]
                || findings.examine_noise::<S::Q>(e_i),
            );
        });
        findings.verdict()
    }

    fn prepare_public(backend: Backend, public: &[u8], a: &Matrix<K>, out: &mut PreparedPublic<K>) {
        let mut poly = Poly::ZERO;
        for j in 0..K {
            for (i, column) in out.columns.iter_mut().enumerate() {
                Self::load_a(backend, a, (j, i), &mut poly);
                backend.operand(&poly, &mut column[j]);
            }
            Self::load_b(backend, public, j, &mut poly);
            backend.operand(&poly, &mut out.b[j]);
        }
    }

    #[inline(never)]
    fn prepare_secret(backend: Backend, secret: &[u8], s: &mut [Multiplier; K]) {
        let mut poly = Poly::ZERO;
        for (s_i, codes) in s.iter_mut().zip(secret.chunks_exact(Code::LEN)) {
            backend.unpack::<Code>(codes, &mut poly);
            backend.apply(&mut poly, |code| 1i16.wrapping_sub(code));
            backend.multiplier(&poly, s_i);
        }
    }

    /// `c1 = round_P(A^T r)` and `c2 = round_P2(b . r + encode(m))`.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        key: Recipient<'_, Self>,
        message: &[u8],
        randomness: &Self::Randomness,
        ciphertext: &mut Sink<'_>,
    ) {
        let mut r = [Multiplier::ZERO; K];
        let mut c = Poly::ZERO;
        for (j, r_j) in r.iter_mut().enumerate() {
            randomness.read::<S::Suite, _>(0, j, |stream| {
                sparse_cbd::sample(backend, S::PARAMS.r, stream, &mut c);
            });
            backend.multiplier(&c, r_j);
        }

        for i in 0..K {
            match key {
                Recipient::Prepared(key) => backend.dot(&key.columns[i], &r, &mut c),
                Recipient::Packed(_, a) => {
                    backend.dot_streamed(
                        |j, out| Self::load_a(backend, a, (j, i), out),
                        &r,
                        &mut c,
                    );
                }
            }
            backend.apply(&mut c, |c| round(c, S::Q::BITS, S::P::BITS));
            ciphertext.put::<S::P>(backend, i * S::P::LEN, &c);
        }

        match key {
            Recipient::Prepared(key) => backend.dot(&key.b, &r, &mut c),
            Recipient::Packed(public, _) => {
                backend.dot_streamed(|j, out| Self::load_b(backend, public, j, out), &r, &mut c);
            }
        }
        add_message::<S::Q>(backend, S::PARAMS.encoding, message, &mut c);
        backend.apply(&mut c, |c| round(c, S::Q::BITS, S::P2::BITS));
        ciphertext.put::<S::P2>(backend, K * S::P::LEN, &c);
    }

    /// `decode(c1 . s + (P / P2) c2)`.
    #[inline(never)]
    fn decrypt(backend: Backend, s: &[Multiplier; K], ciphertext: &[u8], message: &mut [u8]) {
        let (c1, c2) = ciphertext.split_at(K * S::P::LEN);
        let mut v = Poly::ZERO;
        backend.dot_streamed(
            |j, out| backend.unpack_centred::<S::P>(&c1[j * S::P::LEN..], out),
            s,
            &mut v,
        );
        Self::add_c2(backend, c2, &mut v);
        decode::<S::P>(backend, S::PARAMS.encoding, &mut v, message);
    }
}

/// The steps with a polynomial of their own stay out of line, so that it is off the stack while
/// their caller multiplies.
impl<S: SmaugSet, const K: usize> Cpa<S, K> {
    /// `b = e - A s`, where `add_noise` adds a polynomial of `e`.
    #[inline(always)]
    pub(crate) fn generate_with(
        backend: Backend,
        streams: &KeyStreams<K>,
        secret: &mut [u8],
        public: &mut [u8],
        add_noise: impl Fn(usize, &gaussian::Noise<K>, &mut Poly),
    ) {
        fixed_weight::sample::<S::Suite, K>(backend, &streams.s, S::PARAMS.weight, |i, s_i| {
            backend.apply(s_i, |s| 1i16.wrapping_sub(s));
            backend.pack::<Code>(s_i, &mut secret[i * Code::LEN..]);
        });
        public[..RHO_LEN].copy_from_slice(streams.a.seed());
        Self::for_each_row(backend, &streams.a, secret, &mut |i, b_i| {
            backend.apply(b_i, i16::wrapping_neg);
            add_noise(i, &streams.e, b_i);
            backend.pack::<S::Q>(b_i, &mut public[RHO_LEN + i * S::Q::LEN..]);
        });
    }

    fn load_a(backend: Backend, a: &Matrix<K>, at: (usize, usize), out: &mut Poly) {
        matrix::entry::<S::Suite, S::Q, K>(backend, a, at, out);
    }

    fn load_b(backend: Backend, public: &[u8], i: usize, out: &mut Poly) {
        backend.unpack_centred::<S::Q>(&public[RHO_LEN + i * S::Q::LEN..], out);
    }

    /// Passes each polynomial of `A s` to `consume`.
    #[inline(never)]
    fn for_each_row(
        backend: Backend,
        a: &Matrix<K>,
        secret: &[u8],
        consume: &mut dyn FnMut(usize, &mut Poly),
    ) {
        let mut s = [Multiplier::ZERO; K];
        let mut row = Poly::ZERO;
        Self::prepare_secret(backend, secret, &mut s);
        for i in 0..K {
            backend.dot_streamed(|j, out| Self::load_a(backend, a, (i, j), out), &s, &mut row);
            consume(i, &mut row);
        }
    }

    #[inline(never)]
    fn add_b(backend: Backend, public: &[u8], i: usize, sum: &mut Poly) {
        let mut b_i = Poly::ZERO;
        Self::load_b(backend, public, i, &mut b_i);
        backend.combine(sum, &b_i, i16::wrapping_add);
    }

    #[inline(never)]
    fn add_c2(backend: Backend, packed: &[u8], sum: &mut Poly) {
        let mut c2 = Poly::ZERO;
        backend.unpack::<S::P2>(packed, &mut c2);
        backend.combine(sum, &c2, |v, c| v.wrapping_add(c << (S::P::BITS - S::P2::BITS)));
    }
}
