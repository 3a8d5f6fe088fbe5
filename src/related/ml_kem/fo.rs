//! The Kyber family's Fujisaki-Okamoto transform (FIPS 203, algorithms 16 to 18).
//!
//! ```text
//! ML-KEM:  K || r = G(m || H(ek));     the key is K,              or J(z || c) on rejection
//! Kyber:   K || r = G(H(m) || H(ek));  the key is J(K || H(c)),   or J(z || H(c))
//! ```

use core::array;
use core::iter::zip;
use core::marker::PhantomData;

use super::Member;
use super::pke::{self, Key, PreparedKey, Randomness, Recipient, Twisted};
use super::sampler::{Column, Noise};
use crate::bytes::{Zero, split, split_mut};
use crate::ct;
use crate::error::Error;
use crate::hash::{
    self, Input, Jobs, Memo, Seed, Suite, derive as j, digest, digest_of as h, seeded,
    seeded_by_second_half, wide_digest as g,
};
use crate::kem::pke::Packed;
use crate::kem::sink::Sink;
use crate::poly::Poly;
use crate::sampler::matrix;
use crate::scheme::{Decapsulation, Encapsulation, KeyPair, Layout, PublicKey, Scheme, SecretKey};
use crate::simd::{Backend, Scratch};
use crate::taint::declassify;
use crate::target::{WIDE, require_constant_time_multiplication};

const NOTHING: &[u8; 0] = &[];

/// The KEM for the set `S`, whose rank is `K`.
#[derive(Debug)]
pub struct Kyber<S, const K: usize>(PhantomData<S>);

/// A message, and what it determines.
pub struct Derived<S: Member, const K: usize> {
    m: [u8; 32],
    key_and_coins: [Seed; 2],
    randomness: Randomness<S, K>,
}

impl<S: Member, const K: usize> Derived<S, K> {
    const NEW: Self =
        Self { m: Zero::ZERO, key_and_coins: Zero::ZERO, randomness: Randomness::NEW };

    #[inline(always)]
    fn request(&mut self, h_ek: impl Input) -> impl Jobs {
        seeded_by_second_half(g(&self.m, h_ek, &mut self.key_and_coins), self.randomness.request())
    }

    #[inline(always)]
    fn encrypt(
        &self,
        backend: Backend,
        key: Recipient<'_, K>,
        ciphertext: &mut Sink<'_, S::U, S::V, K>,
    ) {
        pke::encrypt(backend, key, &self.m, (&self.key_and_coins[1], &self.randomness), ciphertext);
    }
}

impl<S: Member, const K: usize> Scheme for Kyber<S, K> {
    type Seed = [u8; 64];
    type Message = [u8; 32];
    type Public = S::PublicBytes;
    type Ciphertext = S::CiphertextBytes;
    type InnerSecret = Packed<Key, K>;
    type OuterSecret = Seed;
    type StoredDigest = [u8; 32];

    type PreparedPublic = PreparedKey<K>;
    type PreparedSecret = Twisted<K>;

    type KeyStack = (Self::PlainStack, Noise<S::Eta1, K>, [Poly; K]);
    type PlainStack = (Self::PreparedStack<1>, [Column<K>; K], super::sampler::LongerStack);
    type PreparedStack<const N: usize> =
        (Twisted<K>, [Poly; K], [Poly; 5], [Derived<S, K>; N], <S::Suite as Suite>::Stack);

    const LAYOUT: Layout = Layout::PublicBetween;
    const SEED_DRAWS: &[usize] = if S::IS_ROUND_3 { &[32, 32] } else { &[64] };
    const IS_STACK_MEASURED: bool = WIDE;
    const SUITS_THE_TARGET: () = require_constant_time_multiplication();

    #[inline(never)]
    fn generate(backend: Backend, seed: &[u8; 64], out: KeyPair<'_, Self>) {
        let mut s_hat = Scratch::<Twisted<K>>::NEW;
        let mut row = Scratch::<[[Poly; K]; 1]>::NEW;
        let mut t_i = Scratch::<[Poly; 1]>::NEW;
        Self::key_gen(backend, seed, out, &mut s_hat, (&mut *row, &mut *t_i));
    }

    #[inline(never)]
    fn generate_prepared(
        backend: Backend,
        seed: &[u8; 64],
        out: KeyPair<'_, Self>,
        (s_hat, (a, t)): (&mut Twisted<K>, &mut PreparedKey<K>),
    ) {
        Self::key_gen(backend, seed, out, s_hat, (a, t));
    }

    fn digest(backend: Backend, ek: &S::PublicBytes, out: &mut [u8; 32]) {
        hash::run::<S::Suite>(backend, digest(NOTHING, ek, out));
    }

    fn check_public(backend: Backend, ek: &S::PublicBytes) -> Result<(), Error> {
        ct::require(
            pke::is_reduced(backend, pke::parse_public::<S, K>(ek).0),
            &Err(Error::CoefficientRange),
        )
    }

    /// The checks of FIPS 203, and one that it does not ask for: the secret must fit the public key.
    fn check_secret(
        backend: Backend,
        dk: SecretKey<'_, Self>,
        stored: &[u8; 32],
    ) -> Result<(), Error> {
        let ((t, rho), mut h_ek) = (pke::parse_public::<S, K>(dk.public.bytes), [0; 32]);
        let (mut rho, mut a) = (*rho, [Column::NEW; K]);
        // Public: rho ends the public key.
        declassify(&mut rho);
        let key = if let Some((prepared, memo)) = dk.public.prepared {
            h_ek = memo.get::<S::Suite>(backend, dk.public.bytes);
            Recipient::Prepared(prepared)
        } else {
            let hash = digest(NOTHING, dk.public.bytes, &mut h_ek);
            hash::run::<S::Suite>(backend, (hash, seeded(&rho, matrix::request(&mut a))));
            Recipient::Packed(t, &rho, &a)
        };
        ct::require(ct::equal(&h_ek, stored), &Err(Error::HashMismatch))?;
        Self::check_public(backend, dk.public.bytes)?;
        ct::require(pke::is_pair::<S, K>(backend, dk.inner, key), &Err(Error::ForeignPublicKey))
    }

    fn prepare_public(
        backend: Backend,
        ek: &S::PublicBytes,
        out: &mut PreparedKey<K>,
        memo: &Memo,
    ) {
        let ((t, rho), mut a) = (pke::parse_public::<S, K>(ek), [Column::NEW; K]);
        let mut h_ek = [0; 32];
        let hash = digest(NOTHING, ek, &mut h_ek);
        hash::run::<S::Suite>(backend, (hash, seeded(rho, matrix::request(&mut a))));
        memo.set(&h_ek);
        for (i, t_i) in t.iter().enumerate() {
            pke::sample_row::<S, K>(backend, (rho, &a), i, &mut out.0[i]);
            backend.unpack::<Key>(t_i, &mut out.1[i]);
        }
    }

    fn prepare_secret(backend: Backend, dk: &Packed<Key, K>, out: &mut Twisted<K>) {
        pke::unpack_secret(backend, dk, out);
    }

    #[inline(always)]
    fn encapsulate<const N: usize>(
        backend: Backend,
        ek: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        match ek.prepared {
            Some((key, memo)) => {
                Self::send(backend, (key, &memo.get::<S::Suite>(backend, ek.bytes)), requests);
            }
            None => requests.iter_mut().for_each(|request| {
                Self::send(
                    backend,
                    Bytes(ek.bytes, &mut [Column::NEW; K]),
                    array::from_mut(request),
                );
            }),
        }
    }

    #[inline(always)]
    fn decapsulate<const N: usize>(
        backend: Backend,
        dk: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        let ek = dk.public.bytes;
        match dk.public.prepared {
            Some((key, memo)) if const { N == 1 } && memo.skip_once() => {
                Self::receive(backend, dk, (key, h(ek)), requests);
            }
            Some((key, memo)) => {
                Self::receive(backend, dk, (key, &memo.get::<S::Suite>(backend, ek)), requests);
            }
            None => requests.iter_mut().for_each(|request| {
                Self::receive(
                    backend,
                    dk,
                    Bytes(ek, &mut [Column::NEW; K]),
                    array::from_mut(request),
                );
            }),
        }
    }
}

impl<S: Member, const K: usize> Kyber<S, K> {
    /// Keeps the last `KEPT` rows of `A` and polynomials of `t`.
    #[inline(always)]
    fn key_gen<const KEPT: usize>(
        backend: Backend,
        seed: &[u8; 64],
        out: KeyPair<'_, Self>,
        s_hat: &mut Twisted<K>,
        (rows, t): (&mut [[Poly; K]; KEPT], &mut [Poly; KEPT]),
    ) {
        let [rho, sigma] = &Self::expand_seed(backend, seed, out.outer);
        let mut a = [Column::NEW; K];
        let (mut s, mut e) = (Noise::NEW, Noise::NEW);
        hash::run::<S::Suite>(
            backend,
            (seeded(rho, matrix::request(&mut a)), seeded(sigma, (s.request(0), e.request(K)))),
        );
        pke::sample_secret::<S, K>(backend, (sigma, &s), out.inner, s_hat);
        let (packed_t, stored_rho): (&mut Packed<Key, K>, &mut Seed) = split_mut(out.public);
        *stored_rho = *rho;
        for (i, packed) in packed_t.iter_mut().enumerate() {
            let (row, t_i) = (&mut rows[i.min(KEPT - 1)], &mut t[i.min(KEPT - 1)]);
            pke::sample_row::<S, K>(backend, (rho, &a), i, row);
            pke::public_polynomial::<S, K>(backend, row, s_hat, (sigma, &e), i, t_i);
            backend.pack::<Key>(t_i, packed);
        }
    }

    /// Stores `z`, and returns `rho` and `sigma`.
    #[inline(always)]
    fn expand_seed(backend: Backend, seed: &[u8; 64], z: &mut Seed) -> [Seed; 2] {
        let ((d, drawn_z), mut seeds): ((&Seed, &Seed), _) = (split(seed), [Seed::ZERO; 2]);
        *z = *drawn_z;
        if S::IS_ROUND_3 {
            hash::run::<S::Suite>(backend, g(d, NOTHING, &mut seeds));
        } else {
            hash::run::<S::Suite>(backend, g(d, &(K as u8), &mut seeds));
        }
        // Public: rho ends the public key.
        declassify(&mut seeds[0]);
        seeds
    }

    #[inline(never)]
    fn send<const N: usize>(
        backend: Backend,
        mut ek: impl Form<S, K>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        let mut derived = [Derived::<S, K>::NEW; N];
        for (derived, request) in zip(&mut derived, &*requests) {
            if S::IS_ROUND_3 {
                hash::run::<S::Suite>(backend, digest(NOTHING, request.message, &mut derived.m));
            } else {
                derived.m = *request.message;
            }
        }
        let (h_ek, expand_a) = ek.hashes();
        hash::run::<S::Suite>(
            backend,
            (derived.each_mut().map(move |derived| derived.request(h_ek.clone())), expand_a),
        );
        for (request, derived) in zip(&mut *requests, &derived) {
            derived.encrypt(backend, ek.recipient(), &mut Sink::writing(request.ciphertext));
            *request.key = derived.key_and_coins[0];
        }
        if S::IS_ROUND_3 {
            let mut keys = requests
                .each_mut()
                .map(|request| (*request.key, &*request.ciphertext, &mut *request.key));
            hash::run::<S::Suite>(
                backend,
                keys.each_mut().map(|(key, c, out)| j(&*key, h(*c), *out)),
            );
        }
    }

    #[inline(never)]
    fn receive<const N: usize>(
        backend: Backend,
        dk: SecretKey<'_, Self>,
        mut ek: impl Form<S, K>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        let mut derived = [Derived::<S, K>::NEW; N];
        for (derived, request) in zip(&mut derived, &*requests) {
            pke::decrypt::<S, K>(
                backend,
                (dk.inner, dk.prepared),
                request.ciphertext,
                &mut derived.m,
            );
        }

        // Each request's key first holds `J(z || c)`, or for Kyber `H(c)`.
        let (z, (h_ek, expand_a)) = (dk.outer, ek.hashes());
        let chains = derived.each_mut().map(move |derived| derived.request(h_ek.clone()));
        if S::IS_ROUND_3 {
            let h_c =
                requests.each_mut().map(|request| digest(NOTHING, request.ciphertext, request.key));
            hash::run::<S::Suite>(backend, (chains, h_c, expand_a));
        } else {
            let rejections =
                requests.each_mut().map(|request| j(z, request.ciphertext, request.key));
            hash::run::<S::Suite>(backend, (chains, rejections, expand_a));
        }

        for (request, derived) in zip(requests, &derived) {
            let (mut again, mut key) =
                (Sink::comparing(request.ciphertext), derived.key_and_coins[0]);
            derived.encrypt(backend, ek.recipient(), &mut again);
            if S::IS_ROUND_3 {
                ct::assign_if(again.differs(), &mut key, z);
                hash::run::<S::Suite>(backend, j(&key, &{ *request.key }, request.key));
            } else {
                ct::assign_if(!again.differs(), request.key, &key);
            }
        }
    }
}

/// An encapsulation key: its bytes with room for the matrix's streams, or its prepared form
/// with `H(ek)`.
trait Form<S: Member, const K: usize> {
    /// `H(ek)`, and the hashes that expand `A`.
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs);

    fn recipient(&self) -> Recipient<'_, K>;
}

struct Bytes<'a, S: Member, const K: usize>(&'a S::PublicBytes, &'a mut [Column<K>; K]);

impl<S: Member, const K: usize> Form<S, K> for Bytes<'_, S, K> {
    #[inline(always)]
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs) {
        (h(self.0), seeded(pke::parse_public::<S, K>(self.0).1, matrix::request(self.1)))
    }

    #[inline(always)]
    fn recipient(&self) -> Recipient<'_, K> {
        let (t, rho) = pke::parse_public::<S, K>(self.0);
        Recipient::Packed(t, rho, self.1)
    }
}

impl<S: Member, const K: usize, H: Input + Clone> Form<S, K> for (&PreparedKey<K>, H) {
    #[inline(always)]
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs) {
        (self.1.clone(), ())
    }

    #[inline(always)]
    fn recipient(&self) -> Recipient<'_, K> {
        Recipient::Prepared(self.0)
    }
}

#[cfg(feature = "hazmat")]
impl<S: Member, const K: usize> crate::scheme::Cpa for Kyber<S, K> {
    fn encrypt(
        backend: Backend,
        ek: &S::PublicBytes,
        m: &[u8; 32],
        coins: &Seed,
        c: &mut S::CiphertextBytes,
    ) {
        let ((t, rho), mut a) = (pke::parse_public::<S, K>(ek), [Column::NEW; K]);
        let mut randomness = Randomness::<S, K>::NEW;
        hash::run::<S::Suite>(
            backend,
            (seeded(rho, matrix::request(&mut a)), seeded(coins, randomness.request())),
        );
        pke::encrypt(
            backend,
            Recipient::Packed(t, rho, &a),
            m,
            (coins, &randomness),
            &mut Sink::writing(c),
        );
    }

    fn decrypt(backend: Backend, dk: &Packed<Key, K>, c: &S::CiphertextBytes, m: &mut [u8; 32]) {
        pke::decrypt::<S, K>(backend, (dk, None), c, m);
    }
}
