//! TiGER's variant of the Fujisaki-Okamoto transform.
//!
//! ```text
//! encapsulate(pk, m):   ct = Encrypt(pk, m, H(m || H(pk)));  K = XOF(m || H(ct))
//! decapsulate(sk, ct):  m = Decrypt(sk, ct), then as above;
//!                       K if that gives the same ct, otherwise XOF(u || H(ct))
//! ```
//!
//! A key is used once, so nothing is prepared and a batch is a plain loop.

use core::iter::zip;
use core::marker::PhantomData;

use super::pke::{B, Instance, Pke, Profile, SEED_LEN, Uniform};
use super::ring::{Ring, Ternary};
use super::sampler::{Blocks, Terms};
use crate::bytes::{Zero, flat, flat_mut, split};
use crate::ct;
use crate::error::Error;
use crate::hash::{self, Fips202, Jobs, Memo, Seed, derive, digest, digest_of as h};
use crate::kem::pke::Packed;
use crate::poly::Operand;
use crate::scheme::{Decapsulation, Encapsulation, KeyPair, Layout, PublicKey, Scheme, SecretKey};
use crate::simd::Backend;

const NOTHING: &[u8; 0] = &[];

/// The KEM for the set `S`, whose degree is `256 K`.
#[derive(Debug)]
pub(crate) struct Tiger<S, P, const K: usize>(PhantomData<(S, P)>);

impl<S: Instance, P: Profile, const K: usize> Scheme for Tiger<S, P, K> {
    type Seed = S::Seed;
    type Message = S::Message;
    type Public = S::Public;
    type Ciphertext = S::Ciphertext;
    type InnerSecret = S::PackedSecret;
    /// `u`.
    type OuterSecret = S::Message;
    type StoredDigest = [u8; 0];

    type PreparedPublic = ();
    type PreparedSecret = ();

    type KeyStack = Self::PlainStack;
    type PlainStack =
        ((S::Secret, S::E1, S::E2), [Terms; 2], [Ring<K>; 7], Ternary<K>, [Operand; K]);
    type PreparedStack<const N: usize> = Self::PlainStack;

    const LAYOUT: Layout = Layout::SecretsFirst;
    const SEED_DRAWS: &[usize] = &[SEED_LEN, SEED_LEN, S::CODE.message_len];

    /// The seed is `rho`, the seed of `s`, and the rejection secret `u`.
    fn generate(backend: Backend, seed: &S::Seed, out: KeyPair<'_, Self>) {
        let ([rho, sigma], u): (&[Seed; 2], &S::Message) = split(seed);
        let (mut a, mut s) = (Uniform::<K>::ZERO, S::Secret::ZERO);
        hash::run::<Fips202>(backend, (derive(rho, NOTHING, &mut a), s.request(sigma)));
        let (stored_rho, b) = out.public.as_mut().split_at_mut(SEED_LEN);
        stored_rho.copy_from_slice(rho);
        *out.outer = *u;
        Pke::<S, P, K>::generate(backend, &a, &s, flat_mut(out.inner), b);
    }

    fn check_secret(backend: Backend, key: SecretKey<'_, Self>, _: &[u8; 0]) -> Result<(), Error> {
        let ((rho, b), mut a) = (Self::parse_public(key.public.bytes), Uniform::<K>::ZERO);
        hash::run::<Fips202>(backend, derive(rho, NOTHING, &mut a));
        Pke::<S, P, K>::check(backend, &a, flat(key.inner), b)
    }

    fn prepare_public(_: Backend, _: &S::Public, (): &mut (), _: &Memo) {}

    fn prepare_secret(_: Backend, _: &S::PackedSecret, (): &mut ()) {}

    fn encapsulate<const N: usize>(
        backend: Backend,
        key: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        for Encapsulation { message, ciphertext, key: shared } in requests {
            Self::encrypt(backend, key.bytes, message, (), ciphertext);
            hash::run::<Fips202>(backend, derive(*message, h(*ciphertext), *shared));
        }
    }

    fn decapsulate<const N: usize>(
        backend: Backend,
        key: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        for Decapsulation { ciphertext, key: shared } in requests {
            let (mut message, mut again, mut h_ct) =
                (S::Message::ZERO, S::Ciphertext::ZERO, [0; 32]);
            Pke::<S, P, K>::decrypt(
                backend,
                flat(key.inner),
                ciphertext.as_ref(),
                message.as_mut(),
            );
            Self::encrypt(
                backend,
                key.public.bytes,
                &message,
                digest(NOTHING, *ciphertext, &mut h_ct),
                &mut again,
            );
            ct::assign_if(
                !ct::equal(again.as_ref(), ciphertext.as_ref()),
                message.as_mut(),
                key.outer.as_ref(),
            );
            hash::run::<Fips202>(backend, derive(&message, &h_ct, *shared));
        }
    }
}

impl<S: Instance, P: Profile, const K: usize> Tiger<S, P, K> {
    fn parse_public(public: &S::Public) -> (&Seed, &[u8]) {
        let (rho, b): (_, &Packed<B, K>) = split(public);
        (rho, b.as_flattened())
    }

    /// Encrypts with the coins that the message and key determine. The hashes of `beside` run with
    /// its own.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        public: &S::Public,
        message: &S::Message,
        beside: impl Jobs,
        ciphertext: &mut S::Ciphertext,
    ) {
        let ((rho, b), mut coins, mut a) =
            (Self::parse_public(public), Seed::ZERO, Uniform::<K>::ZERO);
        hash::run::<Fips202>(backend, digest(message, h(public), &mut coins));
        let mut seeds = [coins; 3];
        for (j, [.., last]) in zip(0.., &mut seeds) {
            *last = last.wrapping_add(j);
        }
        let (mut r, mut e1, mut e2) = (S::Secret::ZERO, S::E1::ZERO, S::E2::ZERO);
        hash::run::<Fips202>(
            backend,
            (
                (r.request(&seeds[0]), e1.request(&seeds[1]), e2.request(&seeds[2])),
                derive(rho, NOTHING, &mut a),
                beside,
            ),
        );
        Pke::<S, P, K>::encrypt(
            backend,
            (&a, b),
            message.as_ref(),
            (&r, &e1, &e2),
            ciphertext.as_mut(),
        );
    }
}
