//! SMAUG-T, as in section 4 of its paper (version 4.0), with the bytes of the authors' v1.2.0.
//! `docs/specification.md` lists where those two differ.
//!
//! | file | paper |
//! |---|---|
//! | [`fo`] | figure 8: the KEM, which is the Fujisaki-Okamoto transform of the next |
//! | [`pke`] | figure 7: public-key encryption |
//! | [`encoding`] | figure 6: messages as polynomials |
//!
//! The other files hold what the paper leaves open: [`linear`] the forms that a public key takes in
//! memory, [`sink`] the writing of a ciphertext, [`order`] the order of the coefficients, and
//! [`key_check`] the checks on import.
//!
//! A key's `decapsulate` (`keys/decapsulation.rs`) comes here through `SecretForm::receive`. [`Kem`]
//! then picks the form of the public key, and calls [`fo::decap`]. `sets.rs` joins each set to it.

pub(crate) mod encoding;
pub(crate) mod fo;
mod key_check;
pub(crate) mod linear;
pub(crate) mod order;
pub(crate) mod pke;
pub(crate) mod sink;

use core::array;
use core::marker::PhantomData;

use self::linear::{PackedKey, PreparedKey};
use self::order::{Natural, Order};
use crate::error::Error;
use crate::hash::{Memo, Seed, Suite, digest_of};
use crate::params::SmaugSet;
use crate::poly::pack::Width;
use crate::poly::{Multiplier, Operand, Poly};
use crate::sampler::fixed_weight::Hwt;
use crate::sampler::gaussian::DGaussian;
use crate::sampler::matrix::{Column, ExpandA};
use crate::scheme::{Decapsulation, Encapsulation, KeyPair, Layout, PublicKey, Scheme, SecretKey};
use crate::simd::{Backend, Scratch};
use crate::target::IfWide;

/// The parameters that choose code, as types.
pub trait Instance: SmaugSet {
    /// The bits of the modulus `q`.
    type Q: Width;
    /// The bits of the modulus `p`.
    type P: Width;
    /// The bits of the modulus `p'`.
    type P2: Width;
    /// The random bits behind a coefficient of `r`.
    type Draw: Width;
    /// The hash functions.
    type Suite: Suite;
}

/// SMAUG-T for the set `S`, whose rank is `K`.
#[derive(Debug)]
pub struct Kem<S, const K: usize>(PhantomData<S>);

/// A secret vector, and the polynomials of its products.
type Products<S, const K: usize> =
    ([Multiplier; K], Poly, IfWide<[Poly; 2]>, <<S as Instance>::Suite as Suite>::Stack);

/// What a key that is not prepared adds.
type Expansion<S, const K: usize> = (ExpandA<<S as Instance>::Q, K>, IfWide<[Operand; K]>);

impl<S: Instance, const K: usize> Scheme for Kem<S, K> {
    type Seed = S::Seed;
    type Message = S::Message;
    type Public = S::PublicBytes;
    type Ciphertext = S::CiphertextBytes;
    /// `sk'`.
    type InnerSecret = pke::SecretKey<K>;
    /// `d`.
    type OuterSecret = Seed;
    type StoredDigest = [u8; 0];

    type PreparedPublic = PreparedKey<K>;
    type PreparedSecret = [Multiplier; K];

    type KeyStack =
        (Products<S, K>, Expansion<S, K>, Hwt<K>, DGaussian<K>, IfWide<fo::Derived<S, K>>);
    type PlainStack = (Self::PreparedStack<1>, Expansion<S, K>);
    type PreparedStack<const N: usize> = (Products<S, K>, [fo::Derived<S, K>; N]);

    const LAYOUT: Layout = Layout::SecretsFirst;
    const SEED_DRAWS: &[usize] = &[32, 32];
    const IS_STACK_MEASURED: bool = true;

    #[inline(always)]
    fn generate(backend: Backend, seed: &S::Seed, out: KeyPair<'_, Self>) {
        Self::generate_in(Natural, backend, seed, out);
    }

    #[inline(never)]
    fn generate_prepared(
        backend: Backend,
        seed: &S::Seed,
        KeyPair { inner, outer, public }: KeyPair<'_, Self>,
        (s, (a, b)): (&mut [Multiplier; K], &mut PreparedKey<K>),
    ) {
        // `H(pk)` is left for when the key is used.
        let out = KeyPair::<Self> { inner, outer, public };
        fo::key_gen(backend, Natural, seed, out, (s, array::from_mut(a)));
        linear::prepare_b::<S, K>(backend, public, b);
    }

    #[inline(always)]
    fn check_secret(backend: Backend, sk: SecretKey<'_, Self>, _: &[u8; 0]) -> Result<(), Error> {
        match sk.public.prepared {
            Some((pk, _)) => key_check::check(backend, sk, (pk, digest_of(sk.public.bytes))),
            None => key_check::check(
                backend,
                sk,
                PackedKey(sk.public.bytes, &mut [Column::<S::Q, K>::NEW; K]),
            ),
        }
    }

    fn prepare_public(
        backend: Backend,
        pk: &S::PublicBytes,
        out: &mut PreparedKey<K>,
        hash: &Memo,
    ) {
        linear::prepare::<S, K>(backend, pk, out, hash);
    }

    fn prepare_secret(backend: Backend, sk: &pke::SecretKey<K>, s: &mut [Multiplier; K]) {
        pke::unpack_secret(backend, sk, s);
    }

    #[inline(always)]
    fn encapsulate<const N: usize>(
        backend: Backend,
        pk: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        if let Some((prepared, hash)) = pk.prepared {
            let h_pk = hash.get::<S::Suite>(backend, pk.bytes);
            return fo::encap(backend, (prepared, &h_pk), requests);
        }
        for request in requests {
            fo::encap(
                backend,
                PackedKey(pk.bytes, &mut [Column::<S::Q, K>::NEW; K]),
                array::from_mut(request),
            );
        }
    }

    #[inline(always)]
    fn decapsulate<const N: usize>(
        backend: Backend,
        sk: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        Self::decapsulate_in(Natural, backend, sk, requests);
    }
}

impl<S: Instance, const K: usize> Kem<S, K> {
    #[inline(never)]
    pub(crate) fn generate_in(
        order: impl Order,
        backend: Backend,
        seed: &S::Seed,
        out: KeyPair<'_, Self>,
    ) {
        let mut s = Scratch::<[Multiplier; K]>::NEW;
        fo::key_gen(backend, order, seed, out, (&mut s, &mut []));
    }

    #[inline(always)]
    pub(crate) fn decapsulate_in<const N: usize>(
        order: impl Order,
        backend: Backend,
        sk: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        let PublicKey { bytes, prepared } = sk.public;
        if let Some((prepared, hash)) = prepared {
            // A new key's first decapsulation hashes `pk` beside `ct`.
            if const { N == 1 } && hash.skip_once() {
                return fo::decap(backend, order, sk, (prepared, digest_of(bytes)), requests);
            }
            let h_pk = hash.get::<S::Suite>(backend, bytes);
            return fo::decap(backend, order, sk, (prepared, &h_pk), requests);
        }
        for request in requests {
            let pk = PackedKey(bytes, &mut [Column::<S::Q, K>::NEW; K]);
            fo::decap(backend, order, sk, pk, array::from_mut(request));
        }
    }
}

#[cfg(feature = "hazmat")]
impl<S: Instance, const K: usize> crate::scheme::Cpa for Kem<S, K> {
    fn encrypt(
        backend: Backend,
        pk: &S::PublicBytes,
        mu: &S::Message,
        seed: &Seed,
        ct: &mut S::CiphertextBytes,
    ) {
        use self::linear::Recipient;
        use crate::hash::{run, seeded};
        use crate::sampler::sparse_cbd::SpCbd;

        let (mut pk, mut r) = (PackedKey::<S, K>(pk, &mut [Column::<S::Q, K>::NEW; K]), SpCbd::NEW);
        run::<S::Suite>(backend, (pk.hashes().1, seeded(seed, r.request(0))));
        pke::enc(backend, Natural, pk.parts(), mu, (seed, &r), &mut sink::Sink::writing(ct));
    }

    fn decrypt(
        backend: Backend,
        sk: &pke::SecretKey<K>,
        ct: &S::CiphertextBytes,
        mu: &mut S::Message,
    ) {
        pke::dec::<S, K>(backend, Natural, (sk, None), ct, mu);
    }
}
