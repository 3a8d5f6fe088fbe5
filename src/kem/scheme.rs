//! A KEM over byte strings: the boundary between the key types and the mathematics.
//!
//! The key types have checked every length, and they wipe the stack afterwards. Each operation
//! takes a group of at most `GROUP` requests, so that their hashes can share lanes.

use crate::backend::Backend;
use crate::error::Error;
use crate::hash::LANES;
use crate::simd::WIDE;
use crate::wipe::Zero;

/// Bytes in a shared key.
pub const KEY_LEN: usize = 32;

/// A key pair to derive. The expanded decapsulation key is `head || public || digest || tail`.
#[derive(Default)]
pub struct Generation<'a> {
    pub seed: &'a [u8],
    pub head: &'a mut [u8],
    pub public: &'a mut [u8],
    pub tail: &'a mut [u8],
}

/// A message to turn into a ciphertext and a shared key.
#[derive(Default)]
pub struct Encapsulation<'a> {
    pub message: &'a [u8],
    pub ciphertext: &'a mut [u8],
    pub key: &'a mut [u8],
}

/// A ciphertext to turn into a shared key.
#[derive(Default)]
pub struct Decapsulation<'a> {
    pub ciphertext: &'a [u8],
    pub key: &'a mut [u8],
}

/// An encapsulation key, with its precomputed form if it has one.
pub struct PublicKey<'a, C: Scheme> {
    pub bytes: &'a [u8],
    pub prepared: Option<&'a C::PreparedPublic>,
}

/// A decapsulation key, with its precomputed form if it has one.
pub struct SecretKey<'a, C: Scheme> {
    pub head: &'a [u8],
    pub public: PublicKey<'a, C>,
    pub tail: &'a [u8],
    pub prepared: Option<&'a C::PreparedSecret>,
}

/// The stack that an operation's buffers take.
#[derive(Clone, Copy)]
pub struct Buffers {
    /// With a vector back end: for the group as a whole.
    pub shared: usize,
    /// With a vector back end: for each request in the group.
    pub each: usize,
    /// Without one: what the operation needs beyond SMAUG-T's, which is always scrubbed.
    pub narrow: usize,
}

impl Buffers {
    /// The total for a group.
    #[inline(always)]
    pub const fn for_group(self, group: usize) -> usize {
        if WIDE { self.shared + group * self.each } else { self.narrow }
    }
}

/// The algorithms of one parameter set.
pub trait Scheme: Sized + 'static {
    /// Where the encapsulation key starts in the expanded decapsulation key.
    const HEAD_LEN: usize;
    /// The bytes after it that hold its digest. Keys in memory leave them out: the digest is a
    /// serial chain, which costs less later, beside the matrix, than at the end of key generation.
    const DIGEST_LEN: usize = 0;
    /// The lengths in which the seed is drawn. Known answers depend on where the calls divide.
    const SEED_DRAWS: &'static [usize];
    /// Stack for key generation, and for checking or preparing a key.
    const KEY_BUFFERS: Buffers;
    /// Stack for using a key that is not prepared.
    const PLAIN_BUFFERS: Buffers;
    /// Stack for using a prepared key.
    const PREPARED_BUFFERS: Buffers;

    /// What is worth computing once for an encapsulation key.
    type PreparedPublic: Zero + Clone + Send + Sync;
    /// Likewise for the secret part of a decapsulation key.
    type PreparedSecret: Zero + Clone + Send + Sync;

    /// Derives key pairs.
    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]);

    /// Writes those [`DIGEST_LEN`](Self::DIGEST_LEN) bytes.
    fn digest(_public: &[u8], _out: &mut [u8]) {}

    /// Refuses an encapsulation key that no key generation makes.
    fn check_public(_backend: Backend, _public: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses a malformed decapsulation key, revealing nothing but the verdict.
    fn check_secret(backend: Backend, key: &SecretKey<'_, Self>) -> Result<(), Error>;

    /// Precomputes for an encapsulation key.
    fn prepare_public(backend: Backend, public: &[u8], out: &mut Self::PreparedPublic);

    /// Precomputes for a decapsulation key.
    fn prepare_secret(backend: Backend, key: &SecretKey<'_, Self>, out: &mut Self::PreparedSecret);

    /// Encapsulates each message to the key.
    fn encapsulate<const GROUP: usize>(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_>],
    );

    /// Decapsulates each ciphertext with the key.
    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    );
}

/// Passes `requests` to `run` in groups of up to [`LANES`].
#[inline(always)]
pub fn in_groups<T: Default>(mut requests: impl Iterator<Item = T>, mut run: impl FnMut(&mut [T])) {
    loop {
        let mut group: [T; LANES] = Default::default();
        let len =
            group.iter_mut().zip(&mut requests).map(|(slot, request)| *slot = request).count();
        if len == 0 {
            return;
        }
        run(&mut group[..len]);
    }
}

/// Refuses a batch whose slices differ in length.
pub fn check_batch(expected: usize, actual: usize) -> Result<(), Error> {
    if expected == actual { Ok(()) } else { Err(Error::BatchLength { expected, actual }) }
}
