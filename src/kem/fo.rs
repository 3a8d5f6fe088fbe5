//! The Fujisaki-Okamoto transform with implicit rejection.
//!
//! ```text
//! encapsulate(pk, m):   coins || K = G(m || H(pk));  ct = Encrypt(pk, m, coins)
//! decapsulate(sk, ct):  m = Decrypt(sk, ct), then as above;
//!                       K if that gives the same ct, otherwise the end of G(d || H(ct))
//! ```
//!
//! `H(pk)`, `G` and the encryption's randomness form a serial chain, so they are urgent jobs.
//! The matrix and the rejection key fill the other lanes.

use core::iter::{empty, zip};
use core::marker::PhantomData;

use subtle::ConstantTimeEq;

use super::pke::{Pke, Recipient, Sink};
use super::scheme::{
    Buffers, Decapsulation, Encapsulation, Generation, PublicKey, Scheme, SecretKey,
};
use crate::backend::Backend;
use crate::ct;
use crate::error::Error;
use crate::hash::{Function, Job, Scheduler, run_all};
use crate::wipe::Zero;

/// The KEM built on the encryption scheme `P`.
#[derive(Debug)]
pub struct Fo<P>(PhantomData<P>);

#[derive(Clone)]
pub struct PreparedPublic<T> {
    key: T,
    hash: [u8; 32],
}

impl<T: Zero> Zero for PreparedPublic<T> {
    const ZERO: Self = Self { key: T::ZERO, hash: [0; 32] };
}

/// What one message leads to: `G`'s output, and the streams of its coins.
struct Derived<P: Pke> {
    coins_and_key: [u8; 64],
    randomness: P::Randomness,
}

impl<P: Pke> Zero for Derived<P> {
    const ZERO: Self = Self { coins_and_key: [0; 64], randomness: Zero::ZERO };
}

impl<P: Pke> Derived<P> {
    fn key(&self) -> &[u8] {
        &self.coins_and_key[32..]
    }
}

impl<P: Pke> Scheme for Fo<P> {
    const HEAD_LEN: usize = P::SECRET_LEN + 32;
    const SEED_DRAWS: &'static [usize] = &[32, 32];
    const KEY_BUFFERS: Buffers =
        Buffers { shared: P::PLAIN_WORKSPACE, each: size_of::<P::KeyStreams>() + 64 };
    const PLAIN_BUFFERS: Buffers =
        Buffers { shared: P::PLAIN_WORKSPACE + size_of::<P::Matrix>(), ..Self::PREPARED_BUFFERS };
    const PREPARED_BUFFERS: Buffers =
        Buffers { shared: P::PREPARED_WORKSPACE, each: size_of::<Derived<P>>() + 128 };

    type PreparedPublic = PreparedPublic<P::PreparedPublic>;
    type PreparedSecret = P::PreparedSecret;

    /// The seed is `d`, the secret behind rejection keys, and then the encryption scheme's seed.
    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]) {
        let mut seeds = [[0; 64]; GROUP];
        let mut streams = [P::KeyStreams::ZERO; GROUP];
        run_all::<P::Suite>(zip(&*requests, &mut seeds).map(|(request, seeds)| {
            Job::new(Function::WideDigest, [&request.seed[32..], &[]], seeds)
        }));
        run_all::<P::Suite>(
            zip(&mut streams, &seeds[..requests.len()])
                .flat_map(|(streams, seeds)| P::request_key(streams, seeds)),
        );
        for (request, streams) in zip(requests, &streams) {
            let (secret, d) = request.head.split_at_mut(P::SECRET_LEN);
            P::generate(backend, streams, secret, request.public);
            d.copy_from_slice(&request.seed[..32]);
        }
    }

    fn check_secret(backend: Backend, key: &SecretKey<'_, Self>) -> Result<(), Error> {
        P::check(backend, &key.head[..P::SECRET_LEN], key.public.bytes)
    }

    fn prepare_public(backend: Backend, public: &[u8], out: &mut Self::PreparedPublic) {
        let mut matrix = P::Matrix::ZERO;
        let hash = Job::new(Function::Digest, [public, &[]], &mut out.hash);
        run_all::<P::Suite>([hash].into_iter().chain(P::request_matrix(&mut matrix, public)));
        P::prepare_public(backend, public, &matrix, &mut out.key);
    }

    fn prepare_secret(backend: Backend, key: &SecretKey<'_, Self>, out: &mut P::PreparedSecret) {
        P::prepare_secret(backend, &key.head[..P::SECRET_LEN], out);
    }

    #[inline]
    fn encapsulate<const GROUP: usize>(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_>],
    ) {
        let mut derived = [Derived::<P>::ZERO; GROUP];
        let derived = &mut derived[..requests.len()];
        let mut messages = [&[][..]; GROUP];
        zip(&mut messages, &*requests).for_each(|(message, request)| *message = request.message);

        Self::derive(key, &messages, derived, empty(), |recipient, derived| {
            for (request, derived) in zip(requests, derived) {
                let ciphertext = &mut Sink::Write(request.ciphertext);
                P::encrypt(backend, recipient, request.message, &derived.randomness, ciphertext);
                request.key.copy_from_slice(derived.key());
            }
        });
    }

    #[inline]
    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    ) {
        let mut decrypted = [[0; 32]; GROUP];
        match key.prepared {
            Some(secret) => Self::decrypt(backend, secret, requests, &mut decrypted),
            None => Self::decrypt_packed(backend, key, requests, &mut decrypted),
        }
        let mut messages = [&[][..]; GROUP];
        zip(&mut messages, &decrypted)
            .for_each(|(message, bytes)| *message = &bytes[..P::MESSAGE_LEN]);

        let d = &key.head[P::SECRET_LEN..];
        let mut rejections = [[0; 64]; GROUP];
        let rejection_jobs = zip(&*requests, &mut rejections).map(|(request, rejection)| {
            Job::new(Function::DeriveFromDigest, [d, request.ciphertext], rejection)
        });
        let mut derived = [Derived::<P>::ZERO; GROUP];
        let derived = &mut derived[..requests.len()];
        let mut differences = [0; GROUP];
        Self::derive(&key.public, &messages, derived, rejection_jobs, |recipient, derived| {
            for (i, (request, derived)) in zip(&*requests, derived).enumerate() {
                let ciphertext = &mut Sink::Compare(request.ciphertext, &mut differences[i]);
                P::encrypt(backend, recipient, messages[i], &derived.randomness, ciphertext);
            }
        });

        for (i, (request, derived)) in zip(requests, derived).enumerate() {
            ct::select(differences[i].ct_eq(&0), derived.key(), &rejections[i][32..], request.key);
        }
    }
}

impl<P: Pke> Fo<P> {
    fn decrypt(
        backend: Backend,
        secret: &P::PreparedSecret,
        requests: &[Decapsulation<'_>],
        messages: &mut [[u8; 32]],
    ) {
        for (request, message) in zip(requests, messages) {
            P::decrypt(backend, secret, request.ciphertext, &mut message[..P::MESSAGE_LEN]);
        }
    }

    /// Out of line, so that the unpacked secret is off the stack during re-encryption.
    #[inline(never)]
    fn decrypt_packed(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &[Decapsulation<'_>],
        messages: &mut [[u8; 32]],
    ) {
        let mut secret = P::PreparedSecret::ZERO;
        Self::prepare_secret(backend, key, &mut secret);
        Self::decrypt(backend, &secret, requests, messages);
    }

    /// Does all the hashing for `messages`, and the jobs of `alongside`. Then calls `encrypt`.
    #[inline(always)]
    fn derive<'a>(
        key: &PublicKey<'_, Self>,
        messages: &[&[u8]],
        derived: &mut [Derived<P>],
        mut alongside: impl Iterator<Item = Job<'a>>,
        encrypt: impl FnOnce(Recipient<'_, P>, &[Derived<P>]),
    ) {
        let Some(prepared) = key.prepared else {
            return Self::derive_packed(key.bytes, messages, derived, alongside, encrypt);
        };
        Self::hash_chain(KeyHash::Known(&prepared.hash), messages, derived, &mut alongside);
        encrypt(Recipient::Prepared(&prepared.key), derived);
    }

    /// Out of line, so that a prepared key does not pay for the matrix's stack.
    #[inline(never)]
    fn derive_packed<'a>(
        public: &[u8],
        messages: &[&[u8]],
        derived: &mut [Derived<P>],
        alongside: impl Iterator<Item = Job<'a>>,
        encrypt: impl FnOnce(Recipient<'_, P>, &[Derived<P>]),
    ) {
        let mut matrix = P::Matrix::ZERO;
        {
            let mut later =
                alongside.map(Job::shorten).chain(P::request_matrix(&mut matrix, public));
            Self::hash_chain(KeyHash::Of(public), messages, derived, &mut later);
        }
        encrypt(Recipient::Packed(public, &matrix), derived);
    }

    #[inline(never)]
    fn hash_chain<'a>(
        public: KeyHash<'_>,
        messages: &[&[u8]],
        derived: &mut [Derived<P>],
        later: &mut dyn Iterator<Item = Job<'a>>,
    ) {
        let mut scheduler = Scheduler::<P::Suite>::new(later);
        let mut hash = [0; 32];
        match public {
            KeyHash::Known(known) => hash.copy_from_slice(known),
            KeyHash::Of(public) => {
                scheduler.run([Job::new(Function::Digest, [public, &[]], &mut hash)])
            }
        }
        scheduler.run(zip(messages, &mut *derived).map(|(message, derived)| {
            Job::new(Function::Derive, [message, &hash], &mut derived.coins_and_key)
        }));
        scheduler.run(derived.iter_mut().flat_map(|derived| {
            P::request_randomness(&mut derived.randomness, &derived.coins_and_key[..32])
        }));
        scheduler.finish();
    }
}

/// Where `H(pk)` comes from.
#[derive(Clone, Copy)]
enum KeyHash<'a> {
    Known(&'a [u8]),
    Of(&'a [u8]),
}
