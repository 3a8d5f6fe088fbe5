//! Every way to read a key file, for keys of a fixed set and of any set alike.

use pkcs8::der::referenced::OwnedToRef;
use pkcs8::spki::{self, SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use pkcs8::{AssociatedOid, DecodePrivateKey, DecodePublicKey};

#[cfg(feature = "encrypted-pem")]
use super::encrypted;
#[cfg(any(unix, windows))]
use super::file;
#[cfg(feature = "pem")]
use super::pem;
use super::{Error, der, moving};
use crate::wipe::scrubbed;
use crate::{
    AnyDecapsulationKey, AnyEncapsulationKey, DecapsulationKey, EncapsulationKey, ParameterSet,
};

/// The copies of a key that passing it up from a reader may leave on the stack.
type Copies<K> = [K; 4];

/// Runs a reader that handles the bytes of a private key.
#[inline(always)]
fn scrubbing<K, E>(read: impl FnOnce() -> Result<K, E>) -> Result<K, E> {
    scrubbed::<Copies<K>, _>(read)
}

macro_rules! readers {
    ($([$($generics:tt)*] $private:ty, $public:ty;)*) => {$(
        impl<$($generics)*> $private {
            /// Reads PKCS#8 in DER, with the checks of [`DecapsulationKey::from_expanded_bytes`].
            ///
            /// # Errors
            /// An [`Error`] that names the cause.
            pub fn from_pkcs8_der(der: &[u8]) -> Result<Self, Error> {
                scrubbing(|| Self::from_info(&der::parse(der)?))
            }

            /// [`from_pkcs8_der`](Self::from_pkcs8_der) for PEM, as text or as the bytes of a file.
            ///
            /// It takes the `PRIVATE KEY` block, whatever other blocks and text surround it. Line
            /// endings, line width, spaces around lines, blank lines and a byte-order mark make no
            /// difference.
            ///
            /// # Errors
            /// An [`Error`] that names the cause, such as [`Error::Ambiguous`] for two keys.
            #[cfg(feature = "pem")]
            pub fn from_pkcs8_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
                scrubbing(|| Self::from_info(&der::parse(&pem::decode(text.as_ref(), pem::PRIVATE)?.0)?))
            }

            /// [`from_pkcs8_der`](Self::from_pkcs8_der) for a key under a password: PBES2 with AES,
            /// and scrypt or PBKDF2 with SHA-2.
            ///
            /// # Errors
            /// An [`Error`] that names the cause, such as [`Error::WrongPassword`].
            #[cfg(feature = "encrypted-pem")]
            pub fn from_pkcs8_encrypted_der(der: &[u8], password: impl AsRef<[u8]>) -> Result<Self, Error> {
                scrubbed::<(encrypted::Stack, Copies<Self>), _>(|| encrypted::decrypt(der, password.as_ref(), Self::from_info))
            }

            /// [`from_pkcs8_encrypted_der`](Self::from_pkcs8_encrypted_der) for PEM, which is read
            /// as in [`from_pkcs8_pem`](Self::from_pkcs8_pem).
            ///
            /// # Errors
            /// An [`Error`] that names the cause.
            #[cfg(feature = "encrypted-pem")]
            pub fn from_pkcs8_encrypted_pem(text: impl AsRef<[u8]>, password: impl AsRef<[u8]>) -> Result<Self, Error> {
                Self::from_pkcs8_encrypted_der(&pem::decode(text.as_ref(), pem::ENCRYPTED)?.0, password)
            }
        }

        impl<$($generics)*> DecodePrivateKey for $private {
            fn from_pkcs8_der(der: &[u8]) -> pkcs8::Result<Self> {
                moving::<Copies<Self>, _>(|| Ok(Self::from_pkcs8_der(der)?))
            }

            #[cfg(feature = "pem")]
            fn from_pkcs8_pem(text: &str) -> pkcs8::Result<Self> {
                moving::<Copies<Self>, _>(|| Ok(Self::from_pkcs8_pem(text)?))
            }

            #[cfg(feature = "encrypted-pem")]
            fn from_pkcs8_encrypted_der(der: &[u8], password: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
                moving::<Copies<Self>, _>(|| Ok(Self::from_pkcs8_encrypted_der(der, password)?))
            }

            #[cfg(feature = "encrypted-pem")]
            fn from_pkcs8_encrypted_pem(text: &str, password: impl AsRef<[u8]>) -> pkcs8::Result<Self> {
                moving::<Copies<Self>, _>(|| Ok(Self::from_pkcs8_encrypted_pem(text, password)?))
            }

            #[cfg(any(unix, windows))]
            fn read_pkcs8_der_file(path: impl AsRef<file::Path>) -> pkcs8::Result<Self> {
                scrubbing(|| Ok(Self::from_pkcs8_der(&file::read(path.as_ref())?.0)?))
            }

            #[cfg(all(feature = "pem", any(unix, windows)))]
            fn read_pkcs8_pem_file(path: impl AsRef<file::Path>) -> pkcs8::Result<Self> {
                scrubbing(|| Ok(Self::from_pkcs8_pem(&file::read(path.as_ref())?.0)?))
            }
        }

        impl<$($generics)*> $public {
            /// Reads a SubjectPublicKeyInfo in DER.
            ///
            /// # Errors
            /// An [`Error`] that names the cause.
            pub fn from_public_key_der(der: &[u8]) -> Result<Self, Error> {
                Self::from_info(&der::parse(der)?)
            }

            /// [`from_public_key_der`](Self::from_public_key_der) for the `PUBLIC KEY` block of
            /// PEM, which is read as in [`DecapsulationKey::from_pkcs8_pem`].
            ///
            /// # Errors
            /// An [`Error`] that names the cause.
            #[cfg(feature = "pem")]
            pub fn from_public_key_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
                // The text may hold a private key too.
                let der = scrubbed::<(), _>(|| pem::decode(text.as_ref(), pem::PUBLIC))?;
                Self::from_public_key_der(&der.0)
            }
        }

        impl<$($generics)*> DecodePublicKey for $public {
            fn from_public_key_der(der: &[u8]) -> spki::Result<Self> {
                Ok(Self::from_public_key_der(der)?)
            }

            #[cfg(feature = "pem")]
            fn from_public_key_pem(text: &str) -> spki::Result<Self> {
                Ok(Self::from_public_key_pem(text)?)
            }

            #[cfg(any(unix, windows))]
            fn read_public_key_der_file(path: impl AsRef<file::Path>) -> spki::Result<Self> {
                Ok(Self::from_public_key_der(&file::read(path.as_ref())?.0)?)
            }

            #[cfg(all(feature = "pem", any(unix, windows)))]
            fn read_public_key_pem_file(path: impl AsRef<file::Path>) -> spki::Result<Self> {
                Ok(Self::from_public_key_pem(&file::read(path.as_ref())?.0)?)
            }
        }

        impl<$($generics)*> TryFrom<SubjectPublicKeyInfoRef<'_>> for $public {
            type Error = Error;

            fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
                Self::from_info(&info)
            }
        }

        /// Takes the key of a certificate that `x509-cert` has parsed.
        impl<$($generics)*> TryFrom<&SubjectPublicKeyInfoOwned> for $public {
            type Error = Error;

            fn try_from(info: &SubjectPublicKeyInfoOwned) -> Result<Self, Error> {
                Self::from_info(&info.owned_to_ref())
            }
        }
    )*};
}

readers! {
    [S: ParameterSet + AssociatedOid] DecapsulationKey<S>, EncapsulationKey<S>;
    [] AnyDecapsulationKey, AnyEncapsulationKey;
}
