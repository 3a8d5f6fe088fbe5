//! Key generation, encapsulation and decapsulation.
//!
//! One operation has enough independent hashes to fill the lanes, so a batch is a plain loop.

use core::iter::{empty, zip};
use core::marker::PhantomData;

use super::hash::{Cshake, Prefix, Purpose};
use super::melas::{self, WORD_BITS, Word};
use super::ring::{self, DIGITS, Element, Multiplier, NoiseStream, Sum};
use crate::backend::Backend;
use crate::ct;
use crate::error::Error;
use crate::hash::{Job, Scheduler, run_all};
use crate::kem::scheme::{
    Buffers, Decapsulation, Encapsulation, Generation, KEY_LEN, PublicKey, Scheme, SecretKey,
};
use crate::taint::declassify;
use crate::wipe::Zero;

pub const SECRET_LEN: usize = 40;
pub const MESSAGE_LEN: usize = 32;
/// A public key is this seed, `rho`, and then the vector `A`.
pub const RHO_LEN: usize = 24;
/// A ciphertext is the vector `B`, and then four bits for each bit of the codeword.
const NIBBLES_LEN: usize = WORD_BITS / 2;
/// The suffix with which the secret key is hashed to the rejection secret `z`.
const Z_SUFFIX: u8 = 255;

pub const fn public_len(rank: usize) -> usize {
    RHO_LEN + rank * ring::LEN
}

pub const fn ciphertext_len(rank: usize) -> usize {
    rank * ring::LEN + NIBBLES_LEN
}

/// The parameters besides the rank. They are hashed into everything.
pub trait Variant: 'static {
    /// The variance of a noise digit, in 128ths.
    const VARIANCE: u8;
    /// Whether decapsulation checks the ciphertext by making it again.
    const IS_CCA: bool;
}

/// The scheme for the variant `V` at rank `D`.
#[derive(Debug)]
pub struct Bears<V, const D: usize>(PhantomData<V>);

/// The packed entries. `M[i][j]` is at `[j][i]`.
type Matrix<const D: usize> = [[[u8; ring::LEN]; D]; D];

/// The streams of a secret vector, and of the noise that hides its product with the matrix.
type Streams<const D: usize> = [[NoiseStream; D]; 2];

/// What decapsulation derives from the secret key.
#[derive(Clone)]
pub struct Secret<const D: usize> {
    a: [Multiplier; D],
    z: [u8; SECRET_LEN],
}

impl<const D: usize> Zero for Secret<D> {
    const ZERO: Self = Self { a: Zero::ZERO, z: Zero::ZERO };
}

impl<V: Variant, const D: usize> Scheme for Bears<V, D> {
    const HEAD_LEN: usize = SECRET_LEN;
    const SEED_DRAWS: &'static [usize] = &[SECRET_LEN];
    const KEY_BUFFERS: Buffers = Self::BUFFERS;
    const PLAIN_BUFFERS: Buffers = Self::BUFFERS;
    const PREPARED_BUFFERS: Buffers = Self::BUFFERS;

    type PreparedPublic = Matrix<D>;
    type PreparedSecret = Secret<D>;

    fn generate<const GROUP: usize>(backend: Backend, requests: &mut [Generation<'_>]) {
        for request in requests {
            request.head.copy_from_slice(request.seed);
            Self::derive_public(backend, request.seed, request.public);
        }
    }

    fn check_secret(backend: Backend, key: &SecretKey<'_, Self>) -> Result<(), Error> {
        let public = &mut [0; public_len(4)][..public_len(D)];
        Self::derive_public(backend, key.head, public);
        let mut belongs = ct::equal(public, key.public.bytes).unwrap_u8();
        // Public: the caller receives the verdict.
        declassify(&mut belongs);
        if belongs == 1 { Ok(()) } else { Err(Error::ForeignPublicKey) }
    }

    fn prepare_public(_: Backend, public: &[u8], matrix: &mut Matrix<D>) {
        let seed = Self::prefix(Purpose::Matrix, [&public[..RHO_LEN], &[]]);
        run_all::<Cshake>(seed.numbered(0, matrix.as_flattened_mut()));
    }

    fn prepare_secret(backend: Backend, key: &SecretKey<'_, Self>, out: &mut Secret<D>) {
        Self::derive_secret(backend, key.head, out);
    }

    fn encapsulate<const GROUP: usize>(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_>],
    ) {
        for Encapsulation { message, ciphertext, key: shared } in requests {
            Self::encrypt(backend, key, message, &mut empty(), ciphertext, shared);
        }
    }

    fn decapsulate<const GROUP: usize>(
        backend: Backend,
        key: &SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_>],
    ) {
        let mut derived = Secret::ZERO;
        let secret = key.prepared.unwrap_or_else(|| {
            Self::derive_secret(backend, key.head, &mut derived);
            &derived
        });
        for request in requests {
            let message = Self::decrypt(backend, &secret.a, request.ciphertext);
            if V::IS_CCA {
                Self::confirm(backend, &key.public, &secret.z, &message, request);
            } else {
                Self::shared_key(key.public.bytes, &message, request.key);
            }
        }
    }
}

impl<V: Variant, const D: usize> Bears<V, D> {
    const BUFFERS: Buffers = Buffers { shared: Self::STACK, each: 0, narrow: Self::STACK };
    /// What the deepest operation, decapsulation, keeps on the stack.
    const STACK: usize = size_of::<(Matrix<D>, Streams<D>, [Secret<D>; 2], [Sum; 5])>()
        + public_len(4)
        + ciphertext_len(4);

    #[inline(always)]
    fn prefix(purpose: Purpose, seed: [&[u8]; 2]) -> Prefix {
        Prefix::new::<V, D>(purpose, seed)
    }

    fn sample(backend: Backend, streams: &[NoiseStream; D], vector: &mut [Multiplier; D]) {
        zip(vector, streams).for_each(|(entry, stream)| entry.sample(backend, stream, V::VARIANCE));
    }

    /// `noise + public . secret`.
    #[inline(never)]
    fn noisy_dot<'a>(
        backend: Backend,
        public: &dyn Fn(usize) -> &'a [u8],
        secret: &[Multiplier; D],
        noise: &NoiseStream,
    ) -> Element {
        let mut sum = Sum::dot(backend, public, secret);
        sum.add_noise(backend, noise, V::VARIANCE);
        sum.reduce()
    }

    /// `rho`, and `A = noise + M a`.
    #[inline(never)]
    fn derive_public(backend: Backend, secret: &[u8], public: &mut [u8]) {
        let (rho, vector) = public.split_at_mut(RHO_LEN);
        let mut streams = Streams::<D>::ZERO;
        let mut matrix = Matrix::<D>::ZERO;
        {
            let seed = Self::prefix(Purpose::Key, [secret, &[]]);
            let later = &mut seed.numbered(0, streams.as_flattened_mut());
            let mut scheduler = Scheduler::<Cshake>::new(later);
            scheduler.run([seed.job(&[], rho)]);
            let matrix_seed = Self::prefix(Purpose::Matrix, [rho, &[]]);
            scheduler.run(matrix_seed.numbered(0, matrix.as_flattened_mut()));
            scheduler.finish();
        }
        let mut a = Zero::ZERO;
        Self::sample(backend, &streams[0], &mut a);
        for (i, packed) in vector.chunks_exact_mut(ring::LEN).enumerate() {
            Self::noisy_dot(backend, &|j| &matrix[j][i], &a, &streams[1][i]).pack(packed);
        }
    }

    #[inline(never)]
    fn derive_secret(backend: Backend, secret: &[u8], out: &mut Secret<D>) {
        let seed = Self::prefix(Purpose::Key, [secret, &[]]);
        let mut streams = Zero::ZERO;
        let z = V::IS_CCA.then(|| seed.job(&[Z_SUFFIX], &mut out.z));
        run_all::<Cshake>(seed.numbered(0, &mut streams as &mut [NoiseStream; D]).chain(z));
        Self::sample(backend, &streams, &mut out.a);
    }

    /// `B = noise + M^T b`, and the codeword hidden in `C = noise + A . b`. The jobs of `alongside`
    /// share the lanes.
    #[inline(never)]
    fn encrypt(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        randomness: &[u8],
        alongside: &mut dyn Iterator<Item = Job<'_>>,
        ciphertext: &mut [u8],
        shared: &mut [u8],
    ) {
        let (rho, vector) = key.bytes.split_at(RHO_LEN);
        let seed = Self::prefix(Purpose::Encapsulation, [rho, randomness]);
        let matrix_seed = Self::prefix(Purpose::Matrix, [rho, &[]]);
        let mut streams = Streams::<D>::ZERO;
        let mut last_stream = [NoiseStream::ZERO];
        let mut matrix = Matrix::<D>::ZERO;
        let mut digest = [0; KEY_LEN];
        let missing = if key.prepared.is_some() { &mut [] } else { matrix.as_flattened_mut() };
        run_all::<Cshake>(
            alongside
                .map(Job::shorten)
                .chain(matrix_seed.numbered(0, missing))
                .chain(seed.numbered(0, streams.as_flattened_mut()))
                .chain(seed.numbered(2 * D, &mut last_stream))
                .chain([seed.job(&[], &mut digest)]),
        );
        let matrix = key.prepared.unwrap_or(&matrix);

        // A set with no ciphertext check sends a hash of its randomness, and hashes that again.
        let word = if V::IS_CCA {
            shared.copy_from_slice(&digest);
            melas::encode(randomness)
        } else {
            Self::shared_key(key.bytes, &digest, shared);
            melas::encode(&digest)
        };

        let mut b = Zero::ZERO;
        Self::sample(backend, &streams[0], &mut b);
        let (packed, nibbles) = ciphertext.split_at_mut(D * ring::LEN);
        for (i, packed) in packed.chunks_exact_mut(ring::LEN).enumerate() {
            Self::noisy_dot(backend, &|j| &matrix[i][j], &b, &streams[1][i]).pack(packed);
        }
        let c = Self::noisy_dot(backend, &|j| &vector[j * ring::LEN..], &b, &last_stream[0]);
        hide(&word, &c, nibbles);
    }

    #[inline(never)]
    fn decrypt(backend: Backend, a: &[Multiplier; D], ciphertext: &[u8]) -> [u8; MESSAGE_LEN] {
        let (packed, nibbles) = ciphertext.split_at(D * ring::LEN);
        let c = Sum::dot(backend, |j| &packed[j * ring::LEN..], a).reduce();
        melas::decode(&recover(nibbles, &c))
    }

    /// Gives the key of `message` if that encrypts to the ciphertext, and otherwise `H(z || ct)`.
    #[inline(never)]
    fn confirm(
        backend: Backend,
        key: &PublicKey<'_, Self>,
        z: &[u8],
        message: &[u8],
        request: &mut Decapsulation<'_>,
    ) {
        let (mut accepted, mut rejected) = ([0; KEY_LEN], [0; KEY_LEN]);
        let again = &mut [0; ciphertext_len(4)][..ciphertext_len(D)];
        let seed = Self::prefix(Purpose::Rejection, [z, &[]]);
        let rejection = [seed.job(request.ciphertext, &mut rejected)];
        Self::encrypt(backend, key, message, &mut rejection.into_iter(), again, &mut accepted);
        ct::select(ct::equal(again, request.ciphertext), &accepted, &rejected, request.key);
    }

    #[inline(never)]
    fn shared_key(public: &[u8], message: &[u8], shared: &mut [u8]) {
        let seed = Self::prefix(Purpose::Encapsulation, [&public[..RHO_LEN], message]);
        run_all::<Cshake>([seed.job(&[], shared)]);
    }
}

/// Adds each bit of the word to the top of a digit of `c`, and keeps four bits. Even bits ride on
/// the lowest digits and odd bits on the highest, where products have the least noise.
fn hide(word: &Word, c: &Element, nibbles: &mut [u8]) {
    let tops = c.digit_tops::<4>();
    for (k, byte) in nibbles[..NIBBLES_LEN].iter_mut().enumerate() {
        let bits = (word[k / 16] >> (k % 16 * 2)) as u8;
        *byte = (tops[k] | tops[DIGITS - 1 - k] << 4) ^ (bits & 1) << 3 ^ (bits & 2) << 6;
    }
}

/// Undoes [`hide`], given a `c` that is close to the sender's.
fn recover(nibbles: &[u8], c: &Element) -> Word {
    let (tops, mut word) = (c.digit_tops::<5>(), Word::default());
    let bit = |nibble: u8, top: u8| (nibble << 1).wrapping_sub(top).wrapping_add(8) >> 4 & 1;
    for (k, &byte) in nibbles[..NIBBLES_LEN].iter().enumerate() {
        let bits = bit(byte, tops[k]) | bit(byte >> 4, tops[DIGITS - 1 - k]) << 1;
        word[k / 16] |= u32::from(bits) << (k % 16 * 2);
    }
    word
}
