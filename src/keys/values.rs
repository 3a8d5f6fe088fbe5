//! Ciphertexts, shared keys and exported secrets.

use core::fmt;
use core::ops::Deref;

use subtle::{Choice, ConstantTimeEq};

use crate::bytes::{Bytes, Zero};
use crate::ct;
use crate::error::Error;
use crate::owned::Secret;
use crate::scheme::{Key, ParameterSet};
use crate::wipe::copying;

/// `bytes` as a `B`, which is an `item` of the set `S`.
#[inline(always)]
pub(super) fn sized<'a, S: ParameterSet, B: Bytes>(
    item: &'static str,
    bytes: &'a [u8],
) -> Result<&'a B, Error> {
    let error = |_| Error::Length { item, set: S::NAME, expected: B::LEN, actual: bytes.len() };
    bytemuck::try_from_bytes(bytes).map_err(error)
}

/// An encapsulated key, to be sent to the owner of the decapsulation key.
#[derive(Clone, PartialEq, Eq)]
pub struct Ciphertext<S: ParameterSet>(pub(crate) S::CiphertextBytes);

impl<S: ParameterSet> Ciphertext<S> {
    /// Copies a ciphertext. Any bytes of the right length are accepted: damaged ones decapsulate
    /// to an unrelated key.
    ///
    /// # Errors
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        sized::<S, _>("ciphertext", bytes).copied().map(Self)
    }

    /// The bytes to send.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }
}

/// All zeros: a placeholder for the output of a batch.
impl<S: ParameterSet> Default for Ciphertext<S> {
    fn default() -> Self {
        Self(Zero::ZERO)
    }
}

impl<S: ParameterSet> TryFrom<&[u8]> for Ciphertext<S> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<S: ParameterSet> AsRef<[u8]> for Ciphertext<S> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<S: ParameterSet> fmt::Debug for Ciphertext<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_public::<S>(f, "Ciphertext", self.as_bytes())
    }
}

/// Prints a public value as its type and its bytes in hex.
pub(super) fn debug_public<S: ParameterSet>(
    f: &mut fmt::Formatter<'_>,
    kind: &str,
    bytes: &[u8],
) -> fmt::Result {
    write!(f, "{kind}<{}>(", S::NAME)?;
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
    f.write_str(")")
}

/// Gives a secret type constant-time `==` from its `ct_eq`, and a `Debug` that hides it.
macro_rules! secret_traits {
    ([$($generics:tt)*] $type:ty, $($label:tt)*) => {
        impl<$($generics)*> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                subtle::ConstantTimeEq::ct_eq(self, other).into()
            }
        }

        impl<$($generics)*> Eq for $type {}

        impl<$($generics)*> core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}(<redacted>)", format_args!($($label)*))
            }
        }
    };
}

/// Gives a type that holds a [`Secret`] its marker, and a `Clone` that leaves no third copy.
macro_rules! owned_secret {
    ([$($generics:tt)*] $type:ty { $($field:tt),* }) => {
        impl<$($generics)*> zeroize::ZeroizeOnDrop for $type {}

        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                crate::wipe::copying::<Self, _>(|| Self { $($field: self.$field.clone()),* })
            }
        }
    };
}

pub(crate) use {owned_secret, secret_traits};

/// The 32-byte secret that both sides agree on. Wiped on drop.
///
/// The default is all zeros: a placeholder for an operation that writes in place.
#[derive(Default)]
pub struct SharedKey(pub(crate) Secret<Key>);

impl SharedKey {
    /// The key. It is uniformly random, so it can serve directly as a symmetric key.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl AsRef<[u8]> for SharedKey {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl ConstantTimeEq for SharedKey {
    fn ct_eq(&self, other: &Self) -> Choice {
        copying::<(), _>(|| ct::equal(self.as_ref(), other.as_ref()))
    }
}

owned_secret!([] SharedKey { 0 });
secret_traits!([] SharedKey, "SharedKey");

/// Secret bytes, such as an exported key. Dereferences to `[u8]`, and is wiped on drop.
pub struct SecretBytes<B: Bytes>(pub(crate) Secret<B>);

impl<B: Bytes> Deref for SecretBytes<B> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        B::as_ref(&self.0)
    }
}

impl<B: Bytes> AsRef<[u8]> for SecretBytes<B> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<B: Bytes> ConstantTimeEq for SecretBytes<B> {
    fn ct_eq(&self, other: &Self) -> Choice {
        copying::<(), _>(|| ct::equal(self, other))
    }
}

owned_secret!([B: Bytes] SecretBytes<B> { 0 });
secret_traits!([B: Bytes] SecretBytes<B>, "SecretBytes");
