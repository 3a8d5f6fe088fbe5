//! Ciphertexts, shared keys and exported secrets.

use core::fmt;
use core::ops::Deref;

use subtle::{Choice, ConstantTimeEq};
use zeroize::{ZeroizeOnDrop, zeroize_bytes};

use super::scheme::KEY_LEN;
use crate::ct;
use crate::error::Error;
use crate::params::set::check_len;
use crate::params::{Bytes, ParameterSet};
use crate::wipe::{Zero, wipe};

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
        check_len::<S, S::CiphertextBytes>("ciphertext", bytes)?;
        let mut ciphertext = Self::default();
        ciphertext.0.as_mut().copy_from_slice(bytes);
        Ok(ciphertext)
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
pub fn debug_public<S: ParameterSet>(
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

pub(crate) use secret_traits;

/// The 32-byte secret that both sides agree on. Wiped on drop.
///
/// The default is all zeros: a placeholder for the output of a batch.
#[derive(Clone, Default)]
pub struct SharedKey(pub(crate) [u8; KEY_LEN]);

impl SharedKey {
    /// The key. It is uniformly random, so it can serve directly as a symmetric key.
    pub fn as_bytes(&self) -> &[u8; KEY_LEN] {
        &self.0
    }
}

impl AsRef<[u8]> for SharedKey {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl ConstantTimeEq for SharedKey {
    fn ct_eq(&self, other: &Self) -> Choice {
        ct::equal(&self.0, &other.0)
    }
}

impl Drop for SharedKey {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

impl ZeroizeOnDrop for SharedKey {}
secret_traits!([] SharedKey, "SharedKey");

/// Secret bytes, such as an exported key. Dereferences to `[u8]`, and is wiped on drop.
#[derive(Clone)]
pub struct SecretBytes<B: Bytes>(pub(crate) B);

impl<B: Bytes> SecretBytes<B> {
    pub(crate) const ZERO: Self = Self(B::ZERO);
}

impl<B: Bytes> Deref for SecretBytes<B> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl<B: Bytes> AsRef<[u8]> for SecretBytes<B> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<B: Bytes> ConstantTimeEq for SecretBytes<B> {
    fn ct_eq(&self, other: &Self) -> Choice {
        ct::equal(self, other)
    }
}

impl<B: Bytes> Drop for SecretBytes<B> {
    fn drop(&mut self) {
        zeroize_bytes(self.0.as_mut());
    }
}

impl<B: Bytes> ZeroizeOnDrop for SecretBytes<B> {}
secret_traits!([B: Bytes] SecretBytes<B>, "SecretBytes");
