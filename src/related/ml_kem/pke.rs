//! K-PKE, the encryption scheme of ML-KEM and Kyber (FIPS 203, algorithms 13 to 15).

use core::marker::PhantomData;

use super::compress::{compress, decompress, reduce_shifted};
use super::sampler::{Matrix, Noise, entry, noise, request_matrix, request_noise};
use crate::backend::Backend;
use crate::error::Error;
use crate::hash::{Job, Suffix, Suite};
use crate::kem::pke::{Pke, Recipient, Sink};
use crate::kem::rules::Rules;
use crate::poly::Poly;
use crate::poly::pack::{Bits, Width};
use crate::simd::field::Q;
use crate::taint::declassify;
use crate::wipe::Zero;

/// The width of a key's coefficients.
pub type Key = Bits<12>;

const ETA_2: usize = 2;

/// The parameters that follow from the rank.
pub trait Level {
    const ETA_1: usize;
    /// `d_u`.
    type U: Width;
    /// `d_v`.
    type V: Width;
}

pub struct Rank<const K: usize>;

impl Level for Rank<2> {
    const ETA_1: usize = 3;
    type U = Bits<10>;
    type V = Bits<4>;
}

impl Level for Rank<3> {
    const ETA_1: usize = 2;
    type U = Bits<10>;
    type V = Bits<4>;
}

impl Level for Rank<4> {
    const ETA_1: usize = 2;
    type U = Bits<11>;
    type V = Bits<5>;
}

type U<const K: usize> = <Rank<K> as Level>::U;
type V<const K: usize> = <Rank<K> as Level>::V;

/// A vector of transforms, as the right-hand side of inner products.
type Twisted<const K: usize> = [[Poly; 2]; K];

pub struct KyberPke<R, H, const K: usize>(PhantomData<(R, H)>);

impl<R: Rules + 'static, H: Suite, const K: usize> Pke for KyberPke<R, H, K>
where
    Rank<K>: Level,
{
    type Suite = H;
    type Rules = R;
    const SECRET_LEN: usize = K * Key::LEN;
    const MESSAGE_LEN: usize = 32;
    const PREPARED_WORKSPACE: usize = size_of::<(Twisted<K>, [Poly; K], [Poly; 3])>();
    const PLAIN_WORKSPACE: usize = Self::PREPARED_WORKSPACE + size_of::<[Poly; 2]>();
    const NARROW_WORKSPACE: usize = Self::PLAIN_WORKSPACE;

    /// `A`, `s` and `e`.
    type KeyStreams = (Matrix<K>, Noise<K>, Noise<K>);
    type Matrix = Matrix<K>;
    /// `y`, `e1` and `e2`.
    type Randomness = (Noise<K>, Noise<K>, Noise<1>);
    /// The columns of `A`, and `t`.
    type PreparedPublic = ([[Poly; K]; K], [Poly; K]);
    type PreparedSecret = Twisted<K>;

    #[inline(always)]
    fn request_key<'a>(
        (a, s, e): &'a mut Self::KeyStreams,
        seeds: &'a [u8; 64],
    ) -> impl Iterator<Item = Job<'a>> {
        let (mut rho, sigma) = (seeds.as_chunks::<32>().0[0], &seeds[32..]);
        // Public: rho ends the public key.
        declassify(&mut rho);
        let eta = Rank::<K>::ETA_1;
        request_matrix(a, &rho)
            .chain(request_noise(s, sigma, eta, |_, i| Suffix::one(i)))
            .chain(request_noise(e, sigma, eta, |_, i| Suffix::one(K + i)))
    }

    #[inline(always)]
    fn request_matrix<'a>(a: &'a mut Matrix<K>, public: &'a [u8]) -> impl Iterator<Item = Job<'a>> {
        request_matrix(a, &public[K * Key::LEN..])
    }

    #[inline(always)]
    fn request_randomness<'a>(
        (y, e1, e2): &'a mut Self::Randomness,
        coins: &'a [u8],
    ) -> impl Iterator<Item = Job<'a>> {
        request_noise(y, coins, Rank::<K>::ETA_1, |_, i| Suffix::one(i))
            .chain(request_noise(e1, coins, ETA_2, |_, i| Suffix::one(K + i)))
            .chain(request_noise(e2, coins, ETA_2, |_, _| Suffix::one(2 * K)))
    }

    /// `t = A s + e`, all transformed.
    #[inline(never)]
    fn generate(
        backend: Backend,
        (a, s, e): &Self::KeyStreams,
        secret: &mut [u8],
        public: &mut [u8],
    ) {
        let (field, eta) = (backend.field(), Rank::<K>::ETA_1);
        let mut s_hat = Twisted::<K>::ZERO;
        let mut row = [Poly::ZERO; K];
        let mut poly = Poly::ZERO;
        let mut t = Poly::ZERO;
        for (j, s_hat) in s_hat.iter_mut().enumerate() {
            noise::<H, K>(backend, s, j, eta, &mut poly);
            field.ntt(&poly, &mut s_hat[0]);
            backend.combine(&mut poly, &s_hat[0], |_, s| reduce_shifted(s, 0));
            backend.pack::<Key>(&poly, &mut secret[j * Key::LEN..]);
            field.twist(s_hat);
        }
        for i in 0..K {
            noise::<H, K>(backend, e, i, eta, &mut poly);
            field.ntt(&poly, &mut t);
            for (j, a_ij) in row.iter_mut().enumerate() {
                entry::<H, K>(backend, a, (i, j), a_ij);
            }
            field.dot(&row, &s_hat, &mut poly);
            // The shift makes up for the product's factor 1/128.
            backend.combine(&mut t, &poly, |e, a_s| {
                reduce_shifted(e.wrapping_add(reduce_shifted(a_s, 7)), 0)
            });
            backend.pack::<Key>(&t, &mut public[i * Key::LEN..]);
        }
        public[K * Key::LEN..].copy_from_slice(a.seed());
    }

    fn check_public(backend: Backend, public: &[u8]) -> Result<(), Error> {
        let mut t = Poly::ZERO;
        let mut room = 0;
        for packed in public.chunks_exact(Key::LEN) {
            backend.unpack::<Key>(packed, &mut t);
            room |=
                backend.vectorised(|| t.iter().fold(0, |any, &c| any | (Q - 1).wrapping_sub(c)));
        }
        let mut in_range = room >= 0;
        // Public: the caller receives the verdict.
        declassify(&mut in_range);
        if in_range { Ok(()) } else { Err(Error::CoefficientRange) }
    }

    fn check(backend: Backend, _secret: &[u8], public: &[u8]) -> Result<(), Error> {
        Self::check_public(backend, public)
    }

    fn prepare_public(
        backend: Backend,
        public: &[u8],
        a: &Matrix<K>,
        (columns, t): &mut Self::PreparedPublic,
    ) {
        for (i, column) in columns.iter_mut().chain([t]).enumerate() {
            Self::load_column(backend, public, a, i, column);
        }
    }

    fn prepare_secret(backend: Backend, secret: &[u8], s_hat: &mut Twisted<K>) {
        for (s_hat, packed) in s_hat.iter_mut().zip(secret.chunks_exact(Key::LEN)) {
            backend.unpack::<Key>(packed, &mut s_hat[0]);
            backend.field().twist(s_hat);
        }
    }

    /// `u = A^T y + e1` and `v = t . y + e2 + decompress(m)`, both compressed.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        key: Recipient<'_, Self>,
        message: &[u8],
        (y, e1, e2): &Self::Randomness,
        ciphertext: &mut Sink<'_>,
    ) {
        let field = backend.field();
        let mut y_hat = Twisted::<K>::ZERO;
        let mut column = [Poly::ZERO; K];
        let mut c = Poly::ZERO;
        let mut small = Poly::ZERO;
        for (j, y_hat) in y_hat.iter_mut().enumerate() {
            noise::<H, K>(backend, y, j, Rank::<K>::ETA_1, &mut small);
            field.ntt(&small, &mut y_hat[0]);
            field.twist(y_hat);
        }
        let mut column_times_y = |i: usize, c: &mut Poly| {
            let column = match key {
                Recipient::Prepared((columns, t)) => columns.get(i).unwrap_or(t),
                Recipient::Packed(public, a) => {
                    Self::load_column(backend, public, a, i, &mut column);
                    &column
                }
            };
            field.dot(column, &y_hat, c);
            field.inverse_ntt(c);
        };

        for i in 0..K {
            column_times_y(i, &mut c);
            noise::<H, K>(backend, e1, i, ETA_2, &mut small);
            backend.combine(&mut c, &small, |u, e| compress(u.wrapping_add(e), U::<K>::BITS));
            ciphertext.put::<U<K>>(backend, i * U::<K>::LEN, &c);
        }

        column_times_y(K, &mut c);
        backend.unpack::<Bits<1>>(message, &mut small);
        backend.combine(&mut c, &small, |v, bit| v.wrapping_add(decompress(bit, 1)));
        noise::<H, 1>(backend, e2, 0, ETA_2, &mut small);
        backend.combine(&mut c, &small, |v, e| compress(v.wrapping_add(e), V::<K>::BITS));
        ciphertext.put::<V<K>>(backend, K * U::<K>::LEN, &c);
    }

    /// `compress(v - s . u)`.
    #[inline(never)]
    fn decrypt(backend: Backend, s_hat: &Twisted<K>, ciphertext: &[u8], message: &mut [u8]) {
        let field = backend.field();
        let mut u_hat = [Poly::ZERO; K];
        let mut c = Poly::ZERO;
        let mut w = Poly::ZERO;
        for (j, u_hat) in u_hat.iter_mut().enumerate() {
            backend.unpack::<U<K>>(&ciphertext[j * U::<K>::LEN..], &mut c);
            backend.apply(&mut c, |u| decompress(u, U::<K>::BITS));
            field.ntt(&c, u_hat);
        }
        field.dot(&u_hat, s_hat, &mut w);
        field.inverse_ntt(&mut w);
        backend.unpack::<V<K>>(&ciphertext[K * U::<K>::LEN..], &mut c);
        backend
            .combine(&mut w, &c, |w, v| compress(decompress(v, V::<K>::BITS).wrapping_sub(w), 1));
        backend.pack::<Bits<1>>(&w, message);
    }
}

impl<R, H: Suite, const K: usize> KyberPke<R, H, K> {
    /// Column `i` of `A`, or `t` for `i = K`.
    fn load_column(
        backend: Backend,
        public: &[u8],
        a: &Matrix<K>,
        i: usize,
        column: &mut [Poly; K],
    ) {
        for (j, poly) in column.iter_mut().enumerate() {
            if i < K {
                entry::<H, K>(backend, a, (j, i), poly);
            } else {
                backend.unpack::<Key>(&public[j * Key::LEN..], poly);
            }
        }
    }
}
