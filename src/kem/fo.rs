//! The Fujisaki-Okamoto transform with implicit rejection.
//!
//! ```text
//! encapsulate(pk, m):   coins || K = G(m || H(pk));  ct = Encrypt(pk, m, coins)
//! decapsulate(sk, ct):  m = Decrypt(sk, ct), then as above;
//!                       K if that gives the same ct, otherwise the end of G(d || H(ct))
//! ```
//!
//! Those are SMAUG-T's [`Rules`]; other schemes vary the details.
//!
//! `H(pk)`, `G` and the encryption's randomness form a serial chain, so they are urgent jobs.
//! The matrix and the rejection key fill the other lanes.

use core::iter::{empty, zip};
use core::marker::PhantomData;

use subtle::ConstantTimeEq;

use super::pke::{Pke, Recipient, Sink};
use super::rules::Rules;
use super::scheme::{
    Buffers, Decapsulation, Encapsulation, Generation, PublicKey, Scheme, SecretKey,
};
use crate::backend::Backend;
use crate::error::Error;
use crate::hash::{Function, Job, Scheduler, Suite, run_all};
use crate::wipe::Zero;

/// The KEM built on the encryption scheme `P`.
#[derive(Debug)]
pub struct Fo<P>(PhantomData<P>);

/// A precomputed public key, with the hash of its bytes.
#[derive(Clone)]
pub struct PreparedPublic<T> {
    pub key: T,
    pub hash: [u8; 32],
}

impl<T: Zero> Zero for PreparedPublic<T> {
    const ZERO: Self = Self { key: T::ZERO, hash: [0; 32] };
}

/// One message, and what it leads to: `G`'s output and the streams of its coins.
struct Derived<P: Pke> {
    message: [u8; 32],
    coins_and_key: [[u8; 32]; 2],
    randomness: P::Randomness,
}

impl<P: Pke> Zero for Derived<P> {
    const ZERO: Self =
        Self { message: Zero::ZERO, coins_and_key: Zero::ZERO, randomness: Zero::ZERO };
}

impl<P: Pke> Derived<P> {
    fn key(&self) -> &[u8; 32] {
        &self.coins_and_key[1 - P::Rules::COINS_HALF]
    }

    #[inline(always)]
    fn encrypt(&self, backend: Backend, key: Recipient<'_, P>, mut ciphertext: Sink<'_>) {
        P::encrypt(
            backend,
            key,
            &self.message[..P::MESSAGE_LEN],
            &self.randomness,
            &mut ciphertext,
        );
    }
}

impl<P: Pke> Scheme for Fo<P> {
    const HEAD_LEN: usize = P::SECRET_LEN + if P::Rules::KYBER_LAYOUT { 0 } else { 32 };
    const DIGEST_LEN: usize = if P::Rules::KYBER_LAYOUT { 32 } else { 0 };
    const SEED_DRAWS: &'static [usize] = P::Rules::SEED_DRAWS;
    const KEY_BUFFERS: Buffers = Self::buffers(P::PLAIN_WORKSPACE, size_of::<P::KeyStreams>());
    const PLAIN_BUFFERS: Buffers =
        Self::buffers(P::PLAIN_WORKSPACE + size_of::<P::Matrix>(), size_of::<Derived<P>>());
    const PREPARED_BUFFERS: Buffers = Self::buffers(P::PREPARED_WORKSPACE, size_of::<Derived<P>>());

    type PreparedPublic = PreparedPublic<P::PreparedPublic>;
    type PreparedSecret = P::PreparedSecret;

    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]) {
        Self::generate_with::<GROUP>(requests, |streams, secret, public| {
            P::generate(backend, streams, secret, public);
        });
    }

    fn digest(public: &[u8], out: &mut [u8]) {
        if P::Rules::KYBER_LAYOUT {
            P::Suite::run(Job::new(Function::Digest, [public, &[]], out));
        }
    }

    fn check_public(backend: Backend, public: &[u8]) -> Result<(), Error> {
        P::check_public(backend, public)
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
        for (request, derived) in zip(&*requests, &mut *derived) {
            P::Rules::message::<P::Suite>(request.message, &mut derived.message[..P::MESSAGE_LEN]);
        }
        Self::derive(key, derived, empty(), |recipient, derived| {
            for (request, derived) in zip(requests, derived) {
                derived.encrypt(backend, recipient, Sink::Write(request.ciphertext));
                P::Rules::sent_key::<P::Suite>(derived.key(), request.ciphertext, request.key);
            }
        });
    }

    #[inline]
    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    ) {
        let mut derived = [Derived::<P>::ZERO; GROUP];
        let derived = &mut derived[..requests.len()];
        match key.prepared {
            Some(secret) => Self::decrypt(backend, secret, requests, derived),
            None => Self::decrypt_packed(backend, key, requests, derived),
        }

        let d = if P::Rules::KYBER_LAYOUT { key.tail } else { &key.head[P::SECRET_LEN..] };
        let (mut hashes, mut differences) = ([[0; 64]; GROUP], [0; GROUP]);
        let rejection_jobs = zip(&*requests, &mut hashes)
            .map(|(request, hash)| P::Rules::rejection_job(d, request.ciphertext, hash));
        Self::derive(&key.public, derived, rejection_jobs, |recipient, derived| {
            for ((request, derived), difference) in zip(&*requests, derived).zip(&mut differences) {
                derived.encrypt(backend, recipient, Sink::Compare(request.ciphertext, difference));
            }
        });

        for (i, (request, derived)) in zip(requests, derived).enumerate() {
            let accepted = differences[i].ct_eq(&0);
            P::Rules::received_key::<P::Suite>(accepted, derived.key(), d, &hashes[i], request.key);
        }
    }
}

impl<P: Pke> Fo<P> {
    /// Adds the suite's needs, and each request's hashes.
    const fn buffers(shared: usize, each: usize) -> Buffers {
        let suite = P::Suite::EXTRA_STACK;
        Buffers { shared: shared + suite, each: each + 128, narrow: P::NARROW_WORKSPACE + suite }
    }

    /// Derives key pairs, with `generate` in the place of [`Pke::generate`].
    #[inline(always)]
    pub(crate) fn generate_with<const GROUP: usize>(
        requests: &mut [Generation<'_>],
        generate: impl Fn(&P::KeyStreams, &mut [u8], &mut [u8]),
    ) {
        let mut seeds = [[0; 64]; GROUP];
        let mut streams = [P::KeyStreams::ZERO; GROUP];
        run_all::<P::Suite>(zip(&*requests, &mut seeds).map(|(request, seeds)| {
            Job::new(
                Function::WideDigest,
                [Self::split_seed(request.seed).0, P::Rules::SEED_SUFFIX],
                seeds,
            )
        }));
        run_all::<P::Suite>(
            zip(&mut streams, &seeds[..requests.len()])
                .flat_map(|(streams, seeds)| P::request_key(streams, seeds)),
        );
        for (request, streams) in zip(requests, &streams) {
            let (secret, d) = request.head.split_at_mut(P::SECRET_LEN);
            generate(streams, secret, request.public);
            let d = if P::Rules::KYBER_LAYOUT { &mut *request.tail } else { d };
            d.copy_from_slice(Self::split_seed(request.seed).1);
        }
    }

    /// The encryption scheme's seed, and `d`, the secret behind rejection keys.
    #[inline(always)]
    fn split_seed(seed: &[u8]) -> (&[u8], &[u8]) {
        let (first, second) = seed.split_at(32);
        if P::Rules::KYBER_LAYOUT { (first, second) } else { (second, first) }
    }

    fn decrypt(
        backend: Backend,
        secret: &P::PreparedSecret,
        requests: &[Decapsulation<'_>],
        derived: &mut [Derived<P>],
    ) {
        for (request, Derived { message, .. }) in zip(requests, derived) {
            P::decrypt(backend, secret, request.ciphertext, &mut message[..P::MESSAGE_LEN]);
        }
    }

    /// Out of line, so that the unpacked secret is off the stack during re-encryption.
    #[inline(never)]
    fn decrypt_packed(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &[Decapsulation<'_>],
        derived: &mut [Derived<P>],
    ) {
        let mut secret = P::PreparedSecret::ZERO;
        Self::prepare_secret(backend, key, &mut secret);
        Self::decrypt(backend, &secret, requests, derived);
    }

    /// Does all the hashing for the messages, and the jobs of `alongside`. Then calls `encrypt`.
    #[inline(always)]
    fn derive<'a>(
        key: &PublicKey<'_, Self>,
        derived: &mut [Derived<P>],
        mut alongside: impl Iterator<Item = Job<'a>>,
        encrypt: impl FnOnce(Recipient<'_, P>, &[Derived<P>]),
    ) {
        let Some(prepared) = key.prepared else {
            return Self::derive_packed(key.bytes, derived, alongside, encrypt);
        };
        Self::hash_chain(KeyHash::Known(&prepared.hash), derived, &mut alongside);
        encrypt(Recipient::Prepared(&prepared.key), derived);
    }

    /// Out of line, so that a prepared key does not pay for the matrix's stack.
    #[inline(never)]
    fn derive_packed<'a>(
        public: &[u8],
        derived: &mut [Derived<P>],
        alongside: impl Iterator<Item = Job<'a>>,
        encrypt: impl FnOnce(Recipient<'_, P>, &[Derived<P>]),
    ) {
        let mut matrix = P::Matrix::ZERO;
        {
            let mut later =
                alongside.map(Job::shorten).chain(P::request_matrix(&mut matrix, public));
            Self::hash_chain(KeyHash::Of(public), derived, &mut later);
        }
        encrypt(Recipient::Packed(public, &matrix), derived);
    }

    #[inline(never)]
    fn hash_chain<'a>(
        public: KeyHash<'_>,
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
        scheduler.run(derived.iter_mut().map(|Derived { message, coins_and_key, .. }| {
            Job::new(
                P::Rules::G,
                [&message[..P::MESSAGE_LEN], &hash],
                coins_and_key.as_flattened_mut(),
            )
        }));
        scheduler.run(derived.iter_mut().flat_map(
            |Derived { coins_and_key, randomness, .. }| {
                P::request_randomness(randomness, &coins_and_key[P::Rules::COINS_HALF])
            },
        ));
        scheduler.finish();
    }
}

/// Where `H(pk)` comes from.
#[derive(Clone, Copy)]
enum KeyHash<'a> {
    Known(&'a [u8]),
    Of(&'a [u8]),
}
