//! What the key types need from any KEM: its lengths, and its algorithms over byte arrays.
//!
//! The key types check lengths, draw randomness and wipe. A [`Scheme`] does only the mathematics.

use core::fmt::Debug;

use hybrid_array::sizes::U0;
use hybrid_array::{ArraySize, AssocArraySize};

use crate::bytes::{Bytes, Flat, Zero, always_copy, copy, split, split_mut};
use crate::error::Error;
use crate::hash::Memo;
use crate::simd::Backend;

/// A KEM with all of its parameters chosen, such as [`Smaug192`](crate::Smaug192).
///
/// Keys and ciphertexts are generic over this trait. It cannot be implemented by hand:
///
/// ```compile_fail,E0277
/// use smaug_t::{ParameterSet, Timer};
///
/// #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
/// struct Mine;
///
/// impl ParameterSet for Mine {
///     const NAME: &'static str = "mine";
///     type Seed = [u8; 64];
///     type Message = [u8; 16];
///     type PublicBytes = [u8; 672];
///     type ExpandedBytes = [u8; 832];
///     type CiphertextBytes = [u8; 608];
///     type Scheme = <Timer as ParameterSet>::Scheme;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a published SMAUG-T parameter set",
    label = "use `Timer`, `Smaug128`, `Smaug192` or `Smaug256`",
    note = "to study another combination, see `smaug_t::hazmat::custom_set!`"
)]
pub trait ParameterSet: Sealed + Copy + Debug + Default + Ord + Send + Sync + 'static {
    /// The set's name, such as `"SMAUG-T192"`.
    const NAME: &'static str;
    /// Bytes in an encapsulation key.
    const ENCAPSULATION_KEY_LEN: usize = Self::PublicBytes::LEN;
    /// Bytes in the expanded form of a decapsulation key.
    const DECAPSULATION_KEY_LEN: usize = Self::ExpandedBytes::LEN;
    /// Bytes in a ciphertext.
    const CIPHERTEXT_LEN: usize = Self::CiphertextBytes::LEN;

    /// The seed of a key pair: `[u8; 64]` for SMAUG-T.
    type Seed: Bytes;
    /// The randomness of one encapsulation: `[u8; 32]` for SMAUG-T, but `[u8; 16]` for TiMER.
    type Message: Bytes;
    /// An encapsulation key as an array.
    type PublicBytes: Bytes;
    /// An expanded decapsulation key as an array.
    type ExpandedBytes: Bytes;
    /// A ciphertext as an array.
    type CiphertextBytes: Bytes;

    #[doc(hidden)]
    type Scheme: Scheme<
            Seed = Self::Seed,
            Message = Self::Message,
            Public = Self::PublicBytes,
            Ciphertext = Self::CiphertextBytes,
        >;
}

/// Other crates cannot name this trait, and so cannot make a [`ParameterSet`].
pub trait Sealed: by_name::Serialize {
    /// The set itself, or [`NoSizes`].
    #[doc(hidden)]
    type ArraySizes: Sizes;

    /// The widest vectors that the set may use.
    #[doc(hidden)]
    const MAX_VECTOR_BITS: usize = usize::MAX;
}

/// A set's lengths as types, which is how the `kem` and `hpke` crates take them.
pub trait Sizes {
    type Public: ArraySize;
    type Expanded: ArraySize;
    type Ciphertext: ArraySize;
}

impl<S> Sizes for S
where
    S: ParameterSet<
            PublicBytes: AssocArraySize,
            ExpandedBytes: AssocArraySize,
            CiphertextBytes: AssocArraySize,
        >,
{
    type Public = <S::PublicBytes as AssocArraySize>::Size;
    type Expanded = <S::ExpandedBytes as AssocArraySize>::Size;
    type Ciphertext = <S::CiphertextBytes as AssocArraySize>::Size;
}

/// Stands in for lengths that `hybrid-array` lacks. Code that needs them refuses to build.
#[allow(dead_code, unreachable_pub, reason = "only some related schemes have such lengths")]
pub struct NoSizes;

impl Sizes for NoSizes {
    type Public = U0;
    type Expanded = U0;
    type Ciphertext = U0;
}

/// The back end of an operation that is about to run.
#[inline(always)]
pub(crate) fn backend_for<S: ParameterSet>() -> Backend {
    const { S::Scheme::SUITS_THE_TARGET };
    Backend::widest(S::MAX_VECTOR_BITS)
}

/// Makes a type a [`ParameterSet`], from its lengths.
#[doc(hidden)]
#[macro_export]
macro_rules! __parameter_set {
    (
        $set:ty: $sealed:path; sizes: $sizes:ty, name: $name:expr, scheme: $scheme:ty,
        seed: $seed:expr, message: $message:expr, public: $public:expr, expanded: $expanded:expr,
        ciphertext: $ciphertext:expr $(,)?
    ) => {
        impl $sealed for $set {
            type ArraySizes = $sizes;
        }

        $crate::__serde_by_name!([] $set);

        impl $crate::ParameterSet for $set {
            const NAME: &'static str = $name;
            type Seed = [u8; $seed];
            type Message = [u8; $message];
            type PublicBytes = [u8; $public];
            type ExpandedBytes = [u8; $expanded];
            type CiphertextBytes = [u8; $ciphertext];
            type Scheme = $scheme;
        }
    };
}

#[cfg(feature = "serde")]
pub mod by_name;

#[cfg(not(feature = "serde"))]
mod by_name {
    pub trait Serialize {}

    impl<T> Serialize for T {}

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __serde_by_name {
        ($($set:tt)*) => {};
    }
}

/// A shared key.
pub(crate) type Key = [u8; 32];

/// The algorithms of one parameter set.
///
/// Every scheme here wraps an inner one, so its secret has two parts. The FO transform wraps an
/// encryption scheme and adds a secret for rejection; the hybrid wraps a KEM and adds a scalar.
pub trait Scheme: Sized + 'static {
    type Seed: Bytes;
    type Message: Bytes;
    type Public: Bytes;
    type Ciphertext: Bytes;
    /// The secret key of the inner scheme.
    type InnerSecret: Flat;
    /// The secret that the wrapping adds.
    type OuterSecret: Flat;
    /// The hash of the public key, if the expanded key holds one. Keys in memory leave it out: it
    /// is a serial chain, which costs less beside the matrix than at the end of key generation.
    type StoredDigest: Flat;

    /// What is worth computing once for an encapsulation key.
    type PreparedPublic: Zero;
    /// Likewise for the secret part of a decapsulation key.
    type PreparedSecret: Zero;

    /// The buffers of making, checking or preparing a key, for [`scrubbed`](crate::wipe::scrubbed).
    type KeyStack;
    /// Those of using a key that is not prepared.
    type PlainStack;
    /// Those of `N` operations with a prepared key.
    type PreparedStack<const N: usize>;

    /// The order of the parts in the expanded key.
    const LAYOUT: Layout;
    /// The lengths in which the seed is drawn. Known answers depend on where the calls divide.
    const SEED_DRAWS: &[usize];
    /// Whether [`MeasuredFrames`](crate::stack::MeasuredFrames) holds for the scheme.
    const IS_STACK_MEASURED: bool = false;
    /// Fails to compile where the scheme would leak.
    const SUITS_THE_TARGET: () = ();

    /// Derives a key pair.
    fn generate(backend: Backend, seed: &Self::Seed, out: KeyPair<'_, Self>);

    /// Derives a key pair and prepares both halves. A scheme may share work between the two.
    #[inline(always)]
    fn generate_prepared(
        backend: Backend,
        seed: &Self::Seed,
        KeyPair { inner, outer, public }: KeyPair<'_, Self>,
        prepared: (&mut Self::PreparedSecret, &mut Self::PreparedPublic),
    ) {
        Self::generate(backend, seed, KeyPair { inner, outer, public });
        Self::prepare_secret(backend, inner, prepared.0);
        Self::prepare_public(backend, public, prepared.1, &{ Memo::NEW });
    }

    /// Fills in the [`StoredDigest`](Self::StoredDigest).
    #[inline(always)]
    fn digest(_: Backend, _: &Self::Public, _: &mut Self::StoredDigest) {
        const { assert!(size_of::<Self::StoredDigest>() == 0) };
    }

    /// Refuses an encapsulation key that no key generation makes.
    #[inline(always)]
    fn check_public(_: Backend, _: &Self::Public) -> Result<(), Error> {
        Ok(())
    }

    /// Refuses a malformed decapsulation key, revealing nothing but the verdict.
    fn check_secret(
        backend: Backend,
        key: SecretKey<'_, Self>,
        digest: &Self::StoredDigest,
    ) -> Result<(), Error>;

    /// A scheme that hashes its public key may leave that `hash` too.
    fn prepare_public(
        backend: Backend,
        public: &Self::Public,
        out: &mut Self::PreparedPublic,
        hash: &Memo,
    );

    fn prepare_secret(backend: Backend, inner: &Self::InnerSecret, out: &mut Self::PreparedSecret);

    /// Encapsulates each message to the key. The requests' hashes may run side by side.
    fn encapsulate<const N: usize>(
        backend: Backend,
        key: PublicKey<'_, Self>,
        requests: &mut [Encapsulation<'_, Self>; N],
    );

    /// Decapsulates each ciphertext with the key, likewise.
    fn decapsulate<const N: usize>(
        backend: Backend,
        key: SecretKey<'_, Self>,
        requests: &mut [Decapsulation<'_, Self>; N],
    );
}

/// A scheme that lets `hazmat::cpa` call the encryption inside it.
#[cfg(feature = "hazmat")]
pub trait Cpa: Scheme {
    fn encrypt(
        backend: Backend,
        public: &Self::Public,
        message: &Self::Message,
        coins: &[u8; 32],
        ciphertext: &mut Self::Ciphertext,
    );

    fn decrypt(
        backend: Backend,
        inner: &Self::InnerSecret,
        ciphertext: &Self::Ciphertext,
        message: &mut Self::Message,
    );
}

/// The order of the parts in an expanded key.
pub enum Layout {
    /// The inner secret, the outer secret, the public key and its digest.
    SecretsFirst,
    /// The inner secret, the public key and its digest, and the outer secret.
    PublicBetween,
}

/// An encapsulation key, with its prepared form and its hash if it is prepared.
pub struct PublicKey<'a, C: Scheme> {
    pub bytes: &'a C::Public,
    pub prepared: Option<(&'a C::PreparedPublic, &'a Memo)>,
}

/// A decapsulation key, with its prepared form if it has one.
pub struct SecretKey<'a, C: Scheme> {
    pub inner: &'a C::InnerSecret,
    pub outer: &'a C::OuterSecret,
    pub prepared: Option<&'a C::PreparedSecret>,
    pub public: PublicKey<'a, C>,
}

/// Where a new key pair goes.
pub struct KeyPair<'a, C: Scheme> {
    pub inner: &'a mut C::InnerSecret,
    pub outer: &'a mut C::OuterSecret,
    pub public: &'a mut C::Public,
}

/// A message to turn into a ciphertext and a shared key.
pub struct Encapsulation<'a, C: Scheme> {
    pub message: &'a C::Message,
    pub ciphertext: &'a mut C::Ciphertext,
    pub key: &'a mut Key,
}

/// A ciphertext to turn into a shared key.
pub struct Decapsulation<'a, C: Scheme> {
    pub ciphertext: &'a C::Ciphertext,
    pub key: &'a mut Key,
}

impl<'a, C: Scheme> SecretKey<'a, C> {
    /// The parts of an expanded key.
    #[inline(always)]
    pub fn from_expanded(expanded: &'a impl Flat) -> (Self, &'a C::StoredDigest) {
        let (inner, outer, bytes, digest);
        match C::LAYOUT {
            Layout::SecretsFirst => (inner, outer, bytes, digest) = split(expanded),
            Layout::PublicBetween => (inner, bytes, digest, outer) = split(expanded),
        }
        (Self { inner, outer, prepared: None, public: PublicKey { bytes, prepared: None } }, digest)
    }

    #[inline(always)]
    pub fn copy_to(self, to: KeyPair<'_, C>) {
        copy(self.inner, to.inner);
        copy(self.outer, to.outer);
        copy(self.public.bytes, to.public);
    }
}

impl<'a, C: Scheme> KeyPair<'a, C> {
    /// The parts of an expanded key.
    #[inline(always)]
    pub fn from_expanded(expanded: &'a mut impl Flat) -> (Self, &'a mut C::StoredDigest) {
        let (inner, outer, public, digest);
        match C::LAYOUT {
            Layout::SecretsFirst => (inner, outer, public, digest) = split_mut(expanded),
            Layout::PublicBetween => (inner, public, digest, outer) = split_mut(expanded),
        }
        (Self { inner, outer, public }, digest)
    }
}

always_copy!([C: Scheme] PublicKey<'_, C>, [C: Scheme] SecretKey<'_, C>);
