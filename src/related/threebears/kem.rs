//! Key generation, encapsulation and decapsulation.
//!
//! One operation has enough independent hashes to fill the slots, so a batch is a plain loop.

use core::iter::zip;
use core::marker::PhantomData;

use super::hash::{Cshake, Prefix, Purpose};
use super::melas::{self, WORD_BITS, Word};
use super::ring::{self, DIGITS, Element, NoiseStream, Small, Sum};
use crate::bytes::{Bytes, Zero, split, split_mut};
use crate::ct;
use crate::error::Error;
use crate::hash::{self, Jobs, Memo};
use crate::scheme::{
    Decapsulation, Encapsulation, Key, KeyPair, Layout, PublicKey, Scheme, SecretKey,
};
use crate::simd::Backend;
use crate::target::require_constant_time_multiplication;

pub(super) const SECRET_LEN: usize = 40;
pub(super) const MESSAGE_LEN: usize = 32;
/// A public key is this seed, `rho`, and then the vector `A`.
pub(super) const RHO_LEN: usize = 24;
/// A ciphertext is the vector `B`, and then four bits for each bit of the codeword.
const NIBBLES_LEN: usize = WORD_BITS / 2;
/// The suffix with which the secret key is hashed to the rejection secret `z`.
const Z_SUFFIX: u8 = 255;

pub(super) const fn public_len(rank: usize) -> usize {
    RHO_LEN + rank * ring::LEN
}

pub(super) const fn ciphertext_len(rank: usize) -> usize {
    rank * ring::LEN + NIBBLES_LEN
}

/// The parameters besides the rank. They are hashed into everything.
pub trait Variant: 'static {
    /// The variance of a noise digit, in 128ths.
    const VARIANCE: u8;
    /// Whether decapsulation checks the ciphertext by making it again.
    const IS_CCA: bool;

    type Public: Bytes;
    type Ciphertext: Bytes;
}

/// The scheme for the variant `V` at rank `D`.
#[derive(Debug)]
pub struct Bears<V, const D: usize>(PhantomData<V>);

type Seed = [u8; SECRET_LEN];
type Rho = [u8; RHO_LEN];
type Message = [u8; MESSAGE_LEN];
type Vector<const D: usize> = [[u8; ring::LEN]; D];

/// The packed entries. `M[i][j]` is at `[j][i]`.
type Matrix<const D: usize> = [Vector<D>; D];

/// The streams of a secret vector, and of the noise that hides its product with the matrix.
type Streams<const D: usize> = [[NoiseStream; D]; 2];

/// What decapsulation derives from the secret key.
#[derive(Clone, Copy)]
pub struct Secret<const D: usize> {
    a: [Small; D],
    z: [u8; SECRET_LEN],
}

impl<const D: usize> Zero for Secret<D> {
    const ZERO: Self = Self { a: Zero::ZERO, z: Zero::ZERO };
}

impl<V: Variant, const D: usize> Scheme for Bears<V, D> {
    type Seed = Seed;
    type Message = Message;
    type Public = V::Public;
    type Ciphertext = V::Ciphertext;
    type InnerSecret = Seed;
    type OuterSecret = [u8; 0];
    type StoredDigest = [u8; 0];

    type PreparedPublic = Matrix<D>;
    type PreparedSecret = Secret<D>;

    type KeyStack = Self::PlainStack;
    type PlainStack = (Matrix<D>, Streams<D>, [Secret<D>; 2], [Sum; 5], V::Public, V::Ciphertext);
    type PreparedStack<const N: usize> = Self::PlainStack;

    const LAYOUT: Layout = Layout::SecretsFirst;
    const SEED_DRAWS: &[usize] = &[SECRET_LEN];
    const SUITS_THE_TARGET: () = require_constant_time_multiplication();

    fn generate(backend: Backend, seed: &Seed, out: KeyPair<'_, Self>) {
        *out.inner = *seed;
        Self::derive_public(backend, seed, out.public);
    }

    fn check_secret(backend: Backend, key: SecretKey<'_, Self>, _: &[u8; 0]) -> Result<(), Error> {
        let mut public = V::Public::ZERO;
        Self::derive_public(backend, key.inner, &mut public);
        ct::require(
            ct::equal(public.as_ref(), key.public.bytes.as_ref()),
            &Err(Error::ForeignPublicKey),
        )
    }

    fn prepare_public(backend: Backend, public: &V::Public, matrix: &mut Matrix<D>, _: &Memo) {
        let (rho, _): (_, &Vector<D>) = split(public);
        hash::run::<Cshake>(backend, Self::matrix_seed(rho).numbered(matrix));
    }

    #[inline(never)]
    fn prepare_secret(backend: Backend, secret: &Seed, out: &mut Secret<D>) {
        let (seed, mut streams) =
            (Self::secret_seed(Purpose::Key, secret), [[NoiseStream::ZERO; D]]);
        if V::IS_CCA {
            hash::run::<Cshake>(
                backend,
                (seed.numbered(&mut streams), seed.job(&Z_SUFFIX, &mut out.z)),
            );
        } else {
            hash::run::<Cshake>(backend, seed.numbered(&mut streams));
        }
        Self::sample(backend, &streams[0], &mut out.a);
    }

    fn encapsulate<const N: usize>(
        backend: Backend,
        key: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    ) {
        for Encapsulation { message, ciphertext, key: shared } in requests {
            Self::encrypt(backend, key, message, (), ciphertext, shared);
        }
    }

    fn decapsulate<const N: usize>(
        backend: Backend,
        key: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    ) {
        let mut derived = Secret::ZERO;
        let secret = key.prepared.unwrap_or_else(|| {
            Self::prepare_secret(backend, key.inner, &mut derived);
            &derived
        });
        for request in requests {
            let message = Self::decrypt(backend, &secret.a, request.ciphertext);
            if V::IS_CCA {
                Self::confirm(backend, key.public, &secret.z, &message, request);
            } else {
                Self::shared_key(backend, key.public.bytes, &message, request.key);
            }
        }
    }
}

impl<V: Variant, const D: usize> Bears<V, D> {
    fn matrix_seed(rho: &Rho) -> Prefix<{ 16 + RHO_LEN }> {
        Prefix::new::<V, D, _, _>(Purpose::Matrix, rho, &[0u8; 0])
    }

    fn secret_seed(purpose: Purpose, secret: &Seed) -> Prefix<{ 16 + SECRET_LEN }> {
        Prefix::new::<V, D, _, _>(purpose, secret, &[0u8; 0])
    }

    fn message_seed(rho: &Rho, message: &Message) -> Prefix<{ 16 + RHO_LEN + MESSAGE_LEN }> {
        Prefix::new::<V, D, _, _>(Purpose::Encapsulation, rho, message)
    }

    fn sample(backend: Backend, streams: &[NoiseStream; D], vector: &mut [Small; D]) {
        zip(vector, streams).for_each(|(entry, stream)| entry.sample(backend, stream, V::VARIANCE));
    }

    /// `noise + public . secret`.
    #[inline(never)]
    fn noisy_dot<'a>(
        backend: Backend,
        public: &dyn Fn(usize) -> &'a [u8],
        secret: &[Small; D],
        noise: &NoiseStream,
    ) -> Element {
        let mut sum = Sum::dot(backend, public, secret);
        sum.add_noise(backend, noise, V::VARIANCE);
        sum.reduce()
    }

    /// `rho`, and `A = noise + M a`.
    #[inline(never)]
    fn derive_public(backend: Backend, secret: &Seed, public: &mut V::Public) {
        let (rho, vector): (&mut Rho, &mut Vector<D>) = split_mut(public);
        let mut streams = Streams::<D>::ZERO;
        let mut matrix = Matrix::<D>::ZERO;
        let seed = Self::secret_seed(Purpose::Key, secret);
        hash::run::<Cshake>(backend, (seed.job(&[0u8; 0], rho), seed.numbered(&mut streams)));
        hash::run::<Cshake>(backend, Self::matrix_seed(rho).numbered(&mut matrix));
        let mut a = Zero::ZERO;
        Self::sample(backend, &streams[0], &mut a);
        for (i, packed) in vector.iter_mut().enumerate() {
            Self::noisy_dot(backend, &|j| &matrix[j][i], &a, &streams[1][i]).pack(packed);
        }
    }

    /// `B = noise + M^T b`, and the codeword hidden in `C = noise + A . b`. The hashes of `beside`
    /// run with its own.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        key: PublicKey<'_, Self>,
        randomness: &Message,
        beside: impl Jobs,
        ciphertext: &mut V::Ciphertext,
        shared: &mut Key,
    ) {
        let (rho, vector): (_, &Vector<D>) = split(key.bytes);
        let (seed, last) = (Self::message_seed(rho, randomness), 2 * D as u8);
        let mut streams = Streams::<D>::ZERO;
        let mut last_stream = NoiseStream::ZERO;
        let mut matrix = Matrix::<D>::ZERO;
        let mut digest = Key::ZERO;
        let own = (
            seed.numbered(&mut streams),
            seed.job(&last, &mut last_stream),
            seed.job(&[0u8; 0], &mut digest),
        );
        if key.prepared.is_some() {
            hash::run::<Cshake>(backend, (beside, own));
        } else {
            hash::run::<Cshake>(
                backend,
                (beside, own, Self::matrix_seed(rho).numbered(&mut matrix)),
            );
        }
        let matrix = key.prepared.map_or(&matrix, |(prepared, _)| prepared);

        // A set with no ciphertext check sends a hash of its randomness, and hashes that again.
        let word = if V::IS_CCA {
            *shared = digest;
            melas::encode(randomness)
        } else {
            Self::shared_key(backend, key.bytes, &digest, shared);
            melas::encode(&digest)
        };

        let mut b = Zero::ZERO;
        Self::sample(backend, &streams[0], &mut b);
        let (packed, nibbles): (&mut Vector<D>, _) = split_mut(ciphertext);
        for (i, packed) in packed.iter_mut().enumerate() {
            Self::noisy_dot(backend, &|j| &matrix[i][j], &b, &streams[1][i]).pack(packed);
        }
        let c = Self::noisy_dot(backend, &|j| &vector[j], &b, &last_stream);
        hide(&word, &c, nibbles);
    }

    #[inline(never)]
    fn decrypt(backend: Backend, a: &[Small; D], ciphertext: &V::Ciphertext) -> Message {
        let (packed, nibbles): (&Vector<D>, _) = split(ciphertext);
        let c = Sum::dot(backend, |j| &packed[j], a).reduce();
        melas::decode(&recover(nibbles, &c))
    }

    /// Gives the key of `message` if that encrypts to the ciphertext, and otherwise `H(z || ct)`.
    #[inline(never)]
    fn confirm(
        backend: Backend,
        key: PublicKey<'_, Self>,
        z: &Seed,
        message: &Message,
        request: &mut Decapsulation<'_, Self>,
    ) {
        let (mut again, mut rejected) = (V::Ciphertext::ZERO, Key::ZERO);
        let seed = Self::secret_seed(Purpose::Rejection, z);
        Self::encrypt(
            backend,
            key,
            message,
            seed.job(request.ciphertext, &mut rejected),
            &mut again,
            request.key,
        );
        ct::assign_if(
            !ct::equal(again.as_ref(), request.ciphertext.as_ref()),
            request.key,
            &rejected,
        );
    }

    #[inline(never)]
    fn shared_key(backend: Backend, public: &V::Public, message: &Message, shared: &mut Key) {
        let (rho, _): (_, &Vector<D>) = split(public);
        hash::run::<Cshake>(backend, Self::message_seed(rho, message).job(&[0u8; 0], shared));
    }
}

/// Adds each bit of the word to the top of a digit of `c`, and keeps four bits. Even bits ride on
/// the lowest digits and odd bits on the highest, where products have the least noise.
fn hide(word: &Word, c: &Element, nibbles: &mut [u8; NIBBLES_LEN]) {
    let tops = c.digit_tops::<4>();
    for (k, byte) in nibbles.iter_mut().enumerate() {
        let bits = (word[k / 16] >> (k % 16 * 2)) as u8;
        *byte = (tops[k] | tops[DIGITS - 1 - k] << 4) ^ (bits & 1) << 3 ^ (bits & 2) << 6;
    }
}

/// Undoes [`hide`], given a `c` that is close to the sender's.
fn recover(nibbles: &[u8; NIBBLES_LEN], c: &Element) -> Word {
    let (tops, mut word) = (c.digit_tops::<5>(), Word::default());
    let bit = |nibble: u8, top: u8| (nibble << 1).wrapping_sub(top).wrapping_add(8) >> 4 & 1;
    for (k, &byte) in nibbles.iter().enumerate() {
        let bits = bit(byte, tops[k]) | bit(byte >> 4, tops[DIGITS - 1 - k]) << 1;
        word[k / 16] |= u32::from(bits) << (k % 16 * 2);
    }
    word
}
