//! Public-key encryption, as the Fujisaki-Okamoto transform sees it.
//!
//! Each step comes in two halves. The first names the hash streams that it needs, so that the
//! transform can schedule them beside its own hashes. The second does the arithmetic.

use super::rules::Rules;
use crate::backend::Backend;
use crate::ct;
use crate::error::Error;
use crate::hash::{Job, Suite};
use crate::poly::Poly;
use crate::poly::pack::{MAX_LEN, Width};
use crate::wipe::Zero;

/// An encryption scheme that is secure against chosen plaintexts.
pub trait Pke: Sized + 'static {
    /// The hash functions.
    type Suite: Suite;
    /// How the transform is to treat this scheme.
    type Rules: Rules;
    /// Bytes in a packed secret key.
    const SECRET_LEN: usize;
    /// Bytes in a message.
    const MESSAGE_LEN: usize;
    /// Stack for the polynomials of one operation with a prepared key.
    const PREPARED_WORKSPACE: usize;
    /// Likewise with a packed key.
    const PLAIN_WORKSPACE: usize;
    /// Stack beyond SMAUG-T's, in a build without a vector back end.
    const NARROW_WORKSPACE: usize = 0;

    /// The streams of key generation.
    type KeyStreams: Zero;
    /// The streams of the public matrix.
    type Matrix: Zero;
    /// The streams of one encryption.
    type Randomness: Zero;
    /// A public key with its matrix expanded, ready to multiply.
    type PreparedPublic: Zero + Clone + Send + Sync;
    /// A secret key, ready to multiply.
    type PreparedSecret: Zero + Clone + Send + Sync;

    /// Asks for the streams of the key pair whose seed has been hashed to `seeds`.
    fn request_key<'a>(
        streams: &'a mut Self::KeyStreams,
        seeds: &'a [u8; 64],
    ) -> impl Iterator<Item = Job<'a>>;

    /// Asks for the matrix of a public key.
    fn request_matrix<'a>(
        matrix: &'a mut Self::Matrix,
        public: &'a [u8],
    ) -> impl Iterator<Item = Job<'a>>;

    /// Asks for the randomness that 32 bytes of coins stand for.
    fn request_randomness<'a>(
        randomness: &'a mut Self::Randomness,
        coins: &'a [u8],
    ) -> impl Iterator<Item = Job<'a>>;

    /// Makes a key pair.
    fn generate(backend: Backend, streams: &Self::KeyStreams, secret: &mut [u8], public: &mut [u8]);

    /// Refuses a public key that no key generation makes.
    fn check_public(_backend: Backend, _public: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses a malformed key pair, revealing nothing but the verdict.
    fn check(backend: Backend, secret: &[u8], public: &[u8]) -> Result<(), Error>;

    /// Makes a public key ready to multiply.
    fn prepare_public(
        backend: Backend,
        public: &[u8],
        matrix: &Self::Matrix,
        out: &mut Self::PreparedPublic,
    );

    /// Makes a secret key ready to multiply.
    fn prepare_secret(backend: Backend, secret: &[u8], out: &mut Self::PreparedSecret);

    /// Encrypts `message`.
    fn encrypt(
        backend: Backend,
        key: Recipient<'_, Self>,
        message: &[u8],
        randomness: &Self::Randomness,
        ciphertext: &mut Sink<'_>,
    );

    /// Decrypts `ciphertext`.
    fn decrypt(
        backend: Backend,
        secret: &Self::PreparedSecret,
        ciphertext: &[u8],
        message: &mut [u8],
    );
}

/// A public key in either of the forms that encryption takes.
pub enum Recipient<'a, P: Pke> {
    /// The key's bytes, and the streams of its matrix.
    Packed(&'a [u8], &'a P::Matrix),
    Prepared(&'a P::PreparedPublic),
}

impl<P: Pke> Clone for Recipient<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Pke> Copy for Recipient<'_, P> {}

/// Where a ciphertext goes, one polynomial at a time. Re-encryption thus needs no buffer for it.
pub enum Sink<'a> {
    /// Into these bytes.
    Write(&'a mut [u8]),
    /// Against these bytes. The bits that differ are gathered in the second field.
    Compare(&'a [u8], &'a mut u8),
}

impl Sink<'_> {
    /// Packs `poly` as the part of the ciphertext that starts at byte `at`.
    #[inline(never)]
    pub fn put<W: Width>(&mut self, backend: Backend, at: usize, poly: &Poly) {
        match self {
            Self::Write(ciphertext) => backend.pack::<W>(poly, &mut ciphertext[at..]),
            Self::Compare(ciphertext, difference) => {
                let mut packed = [0; MAX_LEN];
                backend.pack::<W>(poly, &mut packed);
                **difference |= ct::difference(&packed[..W::LEN], &ciphertext[at..][..W::LEN]);
            }
        }
    }
}
