//! The hybrid's algorithms. Each byte string is that of the set `S` and then that of X25519.
//!
//! ```text
//! generate(seed):  seed_S || sk_X = SHAKE256(seed || label)
//! shared key:      SHA3-256(key_S || key_X || SHA3-256(ct) || SHA3-256(pk || label))
//! ```
//!
//! The inner digests share lanes, the second can be prepared, and the outer hash is one block.
//!
//! Each of the two parts scrubs the stack below itself. So the hybrid's `Buffers` count only its
//! own arrays, and the scrub reaches far enough even in builds that count no buffers.

use core::iter::zip;
use core::marker::PhantomData;

use x25519_dalek::{PublicKey as Point, StaticSecret};

use super::Hybrid;
use crate::backend::Backend;
use crate::ct;
use crate::error::Error;
use crate::hash::{Fips202, Function, Job, run_all};
use crate::kem::fo::PreparedPublic;
use crate::kem::scheme::{
    Buffers, Decapsulation, Encapsulation, Generation, KEY_LEN, PublicKey, Scheme, SecretKey,
};
use crate::params::ParameterSet;
use crate::taint::declassify;
use crate::wipe::scrubbed;

/// Bytes in an X25519 scalar, point or shared secret.
pub const X25519_LEN: usize = 32;

/// Stack for a scalar multiplication, beyond what every scrub covers.
const X25519_STACK: usize = 1 << 10;

/// Bytes in the seed of `S`.
const SEED_LEN: usize = 64;

/// The KEM `S` joined to X25519.
#[derive(Debug)]
pub struct Combined<S>(PhantomData<S>);

/// What the combiner hashes for one request, other than the public key.
#[derive(Clone, Copy, Default)]
struct Parts {
    inner_key: [u8; KEY_LEN],
    x25519_key: [u8; X25519_LEN],
    ciphertext_digest: [u8; 32],
}

impl<S: ParameterSet> Scheme for Combined<S>
where
    Hybrid<S>: ParameterSet,
{
    const HEAD_LEN: usize = S::Scheme::HEAD_LEN;
    const SEED_DRAWS: &'static [usize] = &[64];
    /// Counts the inner buffers too, because `prepare_secret` has no scrub of its own: one below
    /// a prepared key would take too much stack.
    const KEY_BUFFERS: Buffers = Buffers { each: 256, ..S::Scheme::KEY_BUFFERS };
    const PLAIN_BUFFERS: Buffers = Buffers { shared: 2 << 10, each: 384, narrow: 0 };
    const PREPARED_BUFFERS: Buffers = Self::PLAIN_BUFFERS;

    type PreparedPublic = PreparedPublic<<S::Scheme as Scheme>::PreparedPublic>;
    type PreparedSecret = <S::Scheme as Scheme>::PreparedSecret;

    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]) {
        let len = requests.len();
        let mut seeds = [[0; SEED_LEN + X25519_LEN]; GROUP];
        run_all::<Fips202>(zip(&*requests, &mut seeds).map(|(request, seeds)| {
            Job::new(Function::Derive, [request.seed, Self::LABEL], seeds)
        }));

        let mut inner = group::<Generation<'_>, GROUP>();
        for (inner, (request, seeds)) in zip(&mut inner, zip(requests, &seeds)) {
            let (seed, scalar) = split(seeds);
            let (public, point) = split_mut(request.public);
            let (tail, stored_scalar) = split_mut(request.tail);
            stored_scalar.copy_from_slice(scalar);
            multiply_base(scalar, point);
            *inner = Generation { seed, head: request.head, public, tail };
        }
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(GROUP), || {
            S::Scheme::generate::<GROUP>(backend, &mut inner[..len]);
        });
    }

    fn check_public(backend: Backend, public: &[u8]) -> Result<(), Error> {
        S::Scheme::check_public(backend, split(public).0)
    }

    fn check_secret(backend: Backend, key: &SecretKey<'_, Self>) -> Result<(), Error> {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            S::Scheme::check_secret(backend, &Self::inner_secret(key))
        })?;
        let mut point = [0; X25519_LEN];
        multiply_base(split(key.tail).1, &mut point);
        let mut matches = ct::equal(&point, split(key.public.bytes).1).unwrap_u8();
        // Public: the caller receives the verdict.
        declassify(&mut matches);
        if matches == 1 { Ok(()) } else { Err(Error::ForeignPublicKey) }
    }

    fn prepare_public(backend: Backend, public: &[u8], out: &mut Self::PreparedPublic) {
        S::Scheme::prepare_public(backend, split(public).0, &mut out.key);
        run_all::<Fips202>([Self::digest_public(public, &mut out.hash)]);
    }

    fn prepare_secret(backend: Backend, key: &SecretKey<'_, Self>, out: &mut Self::PreparedSecret) {
        S::Scheme::prepare_secret(backend, &Self::inner_secret(key), out);
    }

    fn encapsulate<const GROUP: usize>(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_>],
    ) {
        let len = requests.len();
        let mut parts = [Parts::default(); GROUP];
        let mut inner = group::<Encapsulation<'_>, GROUP>();
        for (inner, (request, parts)) in zip(&mut inner, zip(&mut *requests, &mut parts)) {
            let (message, scalar) = split(request.message);
            let (ciphertext, point) = split_mut(request.ciphertext);
            multiply_base(scalar, point);
            multiply(scalar, split(key.bytes).1, &mut parts.x25519_key);
            *inner = Encapsulation { message, ciphertext, key: &mut parts.inner_key };
        }
        scrubbed(Self::inner_buffers(key, GROUP), || {
            S::Scheme::encapsulate::<GROUP>(backend, &Self::inner_public(key), &mut inner[..len]);
        });

        let outputs = requests.iter_mut().map(|request| (&*request.ciphertext, &mut *request.key));
        Self::combine(key, &mut parts, outputs);
    }

    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    ) {
        let len = requests.len();
        let mut parts = [Parts::default(); GROUP];
        let mut inner = group::<Decapsulation<'_>, GROUP>();
        for (inner, (request, parts)) in zip(&mut inner, zip(&*requests, &mut parts)) {
            let (ciphertext, point) = split(request.ciphertext);
            multiply(split(key.tail).1, point, &mut parts.x25519_key);
            *inner = Decapsulation { ciphertext, key: &mut parts.inner_key };
        }
        scrubbed(Self::inner_buffers(&key.public, GROUP), || {
            S::Scheme::decapsulate::<GROUP>(backend, &Self::inner_secret(key), &mut inner[..len]);
        });

        let outputs = requests.iter_mut().map(|request| (request.ciphertext, &mut *request.key));
        Self::combine(&key.public, &mut parts, outputs);
    }
}

impl<S: ParameterSet> Combined<S>
where
    Hybrid<S>: ParameterSet,
{
    const LABEL: &'static [u8] = Hybrid::<S>::NAME.as_bytes();

    /// Writes the shared key of each ciphertext in `outputs`.
    #[inline(never)]
    fn combine<'a, const GROUP: usize>(
        public: &PublicKey<'_, Self>,
        parts: &mut [Parts; GROUP],
        outputs: impl Iterator<Item = (&'a [u8], &'a mut [u8])>,
    ) {
        let mut group = group::<(&[u8], &mut [u8]), GROUP>();
        let len = zip(&mut group, outputs).map(|(slot, output)| *slot = output).count();
        let outputs = &mut group[..len];

        let mut public_digest = public.prepared.map_or([0; 32], |prepared| prepared.hash);
        let public_job = public
            .prepared
            .is_none()
            .then(|| Self::digest_public(public.bytes, &mut public_digest));
        let ciphertext_jobs = zip(&*outputs, &mut *parts).map(|((ciphertext, _), parts)| {
            Job::new(Function::Digest, [ciphertext, &[]], &mut parts.ciphertext_digest)
        });
        run_all::<Fips202>(public_job.into_iter().chain(ciphertext_jobs));

        for ((_, key), parts) in zip(outputs, parts) {
            let block = [parts.inner_key, parts.x25519_key, parts.ciphertext_digest, public_digest];
            run_all::<Fips202>([Job::new(Function::Digest, [block.as_flattened(), &[]], key)]);
        }
    }

    fn digest_public<'a>(public: &'a [u8], digest: &'a mut [u8; 32]) -> Job<'a> {
        Job::new(Function::Digest, [public, Self::LABEL], digest)
    }

    fn inner_public<'a>(key: &PublicKey<'a, Self>) -> PublicKey<'a, S::Scheme> {
        PublicKey {
            bytes: split(key.bytes).0,
            prepared: key.prepared.map(|prepared| &prepared.key),
        }
    }

    fn inner_secret<'a>(key: &SecretKey<'a, Self>) -> SecretKey<'a, S::Scheme> {
        let public = Self::inner_public(&key.public);
        SecretKey { head: key.head, public, tail: split(key.tail).0, prepared: key.prepared }
    }

    #[inline(always)]
    fn inner_buffers(key: &PublicKey<'_, Self>, group: usize) -> usize {
        crate::kem::encapsulation::buffers(&Self::inner_public(key), group)
    }
}

fn group<T: Default, const GROUP: usize>() -> [T; GROUP] {
    core::array::from_fn(|_| T::default())
}

/// The part of a byte string that belongs to `S`, and the part that belongs to X25519.
fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.len() - X25519_LEN)
}

fn split_mut(bytes: &mut [u8]) -> (&mut [u8], &mut [u8]) {
    bytes.split_at_mut(bytes.len() - X25519_LEN)
}

fn multiply_base(scalar: &[u8], out: &mut [u8]) {
    scrubbed(X25519_STACK, || {
        out.copy_from_slice(Point::from(&StaticSecret::from(array(scalar))).as_bytes());
    });
}

/// A point of low order gives zero. That is no error: the shared key still depends on the point,
/// and `S` still keeps it secret.
fn multiply(scalar: &[u8], point: &[u8], out: &mut [u8; X25519_LEN]) {
    scrubbed(X25519_STACK, || *out = x25519_dalek::x25519(array(scalar), array(point)));
}

fn array(bytes: &[u8]) -> [u8; X25519_LEN] {
    core::array::from_fn(|i| bytes[i])
}
