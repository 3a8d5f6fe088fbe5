//! The hybrid's algorithms. Each byte string is that of the set `S` and then that of X25519.
//!
//! ```text
//! generate(seed):  seed_S || sk_X = SHAKE256(seed || label)
//! shared key:      SHA3-256(key_S || key_X || SHA3-256(ct) || SHA3-256(pk || label))
//! ```
//!
//! The inner digests run side by side, the second can be prepared, and the outer hash is one block.

use core::marker::PhantomData;

use super::x25519::{self, Element};
use crate::bytes::{Bytes, Flat, Zero, split, split_mut};
use crate::ct;
use crate::error::Error;
use crate::hash::{self, Fips202, Jobs, Memo, derive, digest};
use crate::scheme::{
    Decapsulation, Encapsulation, Key, KeyPair, Layout, ParameterSet, PublicKey, Scheme, SecretKey,
};
use crate::simd::Backend;
use crate::target::require_constant_time_multiplication;

/// A hybrid set.
pub trait Joined: ParameterSet {
    /// The scheme of the set `S`.
    type Inner: Scheme<StoredDigest = [u8; 0]>;
    /// Both of its secrets, joined.
    type InnerSecret: Flat;
    type Label: Bytes;

    const LABEL: &Self::Label;
}

/// The algorithms of the hybrid set `H`.
#[derive(Debug)]
pub struct Combined<H>(PhantomData<H>);

/// What the combiner hashes for one request: `key_S`, `key_X`, `H(ct)` and `H(pk || label)`.
type Block = [[u8; 32]; 4];

/// The stack of `N` requests, beside that of `S`.
type OwnStack<const N: usize> = ([[Block; 3]; N], x25519::Stack);

type InnerPublic<H> = <<H as Joined>::Inner as Scheme>::Public;

impl<H: Joined> Scheme for Combined<H> {
    type Seed = H::Seed;
    type Message = H::Message;
    type Public = H::PublicBytes;
    type Ciphertext = H::CiphertextBytes;
    type InnerSecret = H::InnerSecret;
    type OuterSecret = Element;
    type StoredDigest = [u8; 0];

    /// That of `S`, and `H(pk || label)`.
    type PreparedPublic = (<H::Inner as Scheme>::PreparedPublic, [u8; 32]);
    type PreparedSecret = <H::Inner as Scheme>::PreparedSecret;

    type KeyStack = (<H::Inner as Scheme>::KeyStack, OwnStack<1>);
    type PlainStack = (<H::Inner as Scheme>::PlainStack, OwnStack<1>);
    type PreparedStack<const N: usize> = (<H::Inner as Scheme>::PreparedStack<N>, OwnStack<N>);

    const LAYOUT: Layout = Layout::PublicBetween;
    const SEED_DRAWS: &[usize] = &[64];
    const SUITS_THE_TARGET: () = require_constant_time_multiplication();

    fn generate(backend: Backend, seed: &H::Seed, out: KeyPair<'_, Self>) {
        Self::generate_with(backend, seed, out, |seed, out| H::Inner::generate(backend, seed, out));
    }

    fn generate_prepared(
        backend: Backend,
        seed: &H::Seed,
        KeyPair { inner, outer, public }: KeyPair<'_, Self>,
        (secret, (prepared, hash)): (&mut Self::PreparedSecret, &mut Self::PreparedPublic),
    ) {
        Self::generate_with(backend, seed, KeyPair { inner, outer, public }, |seed, out| {
            H::Inner::generate_prepared(backend, seed, out, (secret, prepared));
        });
        hash::run::<Fips202>(backend, digest(&*public, H::LABEL, hash));
    }

    fn check_secret(backend: Backend, key: SecretKey<'_, Self>, _: &[u8; 0]) -> Result<(), Error> {
        H::Inner::check_secret(backend, Self::inner_secret(key), &[])?;
        let mut point = Element::ZERO;
        x25519::multiply_base(backend, key.outer, &mut point);
        ct::require(
            ct::equal(&point, Self::parse_public(key.public.bytes).1),
            &Err(Error::ForeignPublicKey),
        )
    }

    fn prepare_public(
        backend: Backend,
        public: &H::PublicBytes,
        (prepared, hash): &mut Self::PreparedPublic,
        inner_hash: &Memo,
    ) {
        H::Inner::prepare_public(backend, Self::parse_public(public).0, prepared, inner_hash);
        hash::run::<Fips202>(backend, digest(public, H::LABEL, hash));
    }

    fn prepare_secret(backend: Backend, secrets: &H::InnerSecret, out: &mut Self::PreparedSecret) {
        let (inner, _): (_, &<H::Inner as Scheme>::OuterSecret) = split(secrets);
        H::Inner::prepare_secret(backend, inner, out);
    }

    #[inline(always)]
    fn encapsulate<const N: usize>(
        backend: Backend,
        key: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        let mut work = requests.each_mut().map(|request| (request, Block::ZERO));
        let mut inner = work.each_mut().map(|(request, [key_s, key_x, ..])| {
            let ((message, scalar), (ciphertext, point)) =
                (split(request.message), split_mut(request.ciphertext));
            x25519::multiply_base(backend, scalar, point);
            x25519::multiply(backend, scalar, Self::parse_public(key.bytes).1, key_x);
            Encapsulation::<H::Inner> { message, ciphertext, key: key_s }
        });
        H::Inner::encapsulate(backend, Self::inner_public(key), &mut inner);
        let outputs = work
            .each_mut()
            .map(|(request, block)| (&*request.ciphertext, block, &mut *request.key));
        Self::combine(backend, key, outputs);
    }

    #[inline(always)]
    fn decapsulate<const N: usize>(
        backend: Backend,
        key: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        let mut work = requests.each_mut().map(|request| (request, Block::ZERO));
        let mut inner = work.each_mut().map(|(request, [key_s, key_x, ..])| {
            let (ciphertext, point) = split(request.ciphertext);
            x25519::multiply(backend, key.outer, point, key_x);
            Decapsulation::<H::Inner> { ciphertext, key: key_s }
        });
        H::Inner::decapsulate(backend, Self::inner_secret(key), &mut inner);
        let outputs =
            work.each_mut().map(|(request, block)| (request.ciphertext, block, &mut *request.key));
        Self::combine(backend, key.public, outputs);
    }
}

impl<H: Joined> Combined<H> {
    /// Makes the X25519 half of a key pair, and has `generate_inner` make the other.
    #[inline(always)]
    fn generate_with(
        backend: Backend,
        seed: &H::Seed,
        out: KeyPair<'_, Self>,
        generate_inner: impl FnOnce(&<H::Inner as Scheme>::Seed, KeyPair<'_, H::Inner>),
    ) {
        let mut seeds = [0; 96];
        hash::run::<Fips202>(backend, derive(seed, H::LABEL, &mut seeds));
        let (seed, scalar): (_, &Element) = split(&seeds);
        let ((inner, outer), (public, point)) = (split_mut(out.inner), split_mut(out.public));
        *out.outer = *scalar;
        x25519::multiply_base(backend, scalar, point);
        generate_inner(seed, KeyPair { inner, outer, public });
    }

    /// Completes each ciphertext's block, and hashes it to the shared key.
    #[inline(never)]
    fn combine<const N: usize>(
        backend: Backend,
        public: PublicKey<'_, Self>,
        mut requests: [(&H::CiphertextBytes, &mut Block, &mut Key); N],
    ) {
        fn hash_ciphertexts<C: Flat, const N: usize>(
            requests: &mut [(&C, &mut Block, &mut Key); N],
        ) -> impl Jobs {
            requests
                .each_mut()
                .map(|(ciphertext, [_, _, h_ct, _], _)| digest(&[0u8; 0], *ciphertext, h_ct))
        }

        let mut h_pk = [0; 32];
        if let Some(((_, prepared), _)) = public.prepared {
            h_pk = *prepared;
            hash::run::<Fips202>(backend, hash_ciphertexts(&mut requests));
        } else {
            hash::run::<Fips202>(
                backend,
                (digest(public.bytes, H::LABEL, &mut h_pk), hash_ciphertexts(&mut requests)),
            );
        }
        let keys = requests.map(|(_, block, key)| {
            block[3] = h_pk;
            digest(&*block, &[0u8; 0], key)
        });
        hash::run::<Fips202>(backend, keys);
    }

    #[inline(always)]
    fn parse_public(public: &H::PublicBytes) -> (&InnerPublic<H>, &Element) {
        split(public)
    }

    #[inline(always)]
    fn inner_public(key: PublicKey<'_, Self>) -> PublicKey<'_, H::Inner> {
        PublicKey {
            bytes: Self::parse_public(key.bytes).0,
            prepared: key.prepared.map(|((prepared, _), hash)| (prepared, hash)),
        }
    }

    #[inline(always)]
    fn inner_secret(key: SecretKey<'_, Self>) -> SecretKey<'_, H::Inner> {
        let (inner, outer) = split(key.inner);
        SecretKey { inner, outer, prepared: key.prepared, public: Self::inner_public(key.public) }
    }
}
