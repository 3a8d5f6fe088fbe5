//! Why a key file was refused.

#[cfg(feature = "pem")]
use alloc::string::String;
use core::fmt;

use pkcs8::{KeyError, ObjectIdentifier, der, spki};

/// The cause for which a key file was refused. It never holds secret data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The key is of another SMAUG-T set.
    OtherSet {
        /// The name of the set that was asked for.
        expected: &'static str,
        /// The name of the key's set.
        found: &'static str,
    },
    /// The key is not a SMAUG-T key.
    OtherAlgorithm {
        /// The name of the set that was asked for.
        expected: &'static str,
        /// The key's algorithm.
        found: ObjectIdentifier,
    },
    /// A public key was given for a private one.
    PublicForPrivate,
    /// A private key was given for a public one.
    PrivateForPublic,
    /// The algorithm identifier has parameters, and SMAUG-T takes none.
    Parameters,
    /// The DER ends early.
    Truncated,
    /// The DER is malformed in another way.
    Der(der::Error),
    /// The file is well formed, but the key in it fails the import checks.
    Key(crate::Error),
    /// The text is not one PEM block.
    #[cfg(feature = "pem")]
    Pem(der::pem::Error),
    /// The PEM block has this label, such as `CERTIFICATE` or `ENCRYPTED PRIVATE KEY`.
    #[cfg(feature = "pem")]
    Label(String),
    /// The text is longer than 64 KiB.
    #[cfg(feature = "pem")]
    TooLong,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherSet { expected, found } => {
                write!(f, "expected a {expected} key, found a {found} key")
            }
            Self::OtherAlgorithm { expected, found } => {
                write!(f, "expected a {expected} key, found another algorithm (OID {found})")
            }
            Self::PublicForPrivate => f.write_str("expected a private key, found a public key"),
            Self::PrivateForPublic => f.write_str("expected a public key, found a private key"),
            Self::Parameters => f.write_str("the key's algorithm must have no parameters"),
            Self::Truncated => f.write_str("the key is truncated: its DER ends early"),
            Self::Der(cause) => write!(f, "the key is not valid DER: {cause}"),
            Self::Key(cause) => cause.fmt(f),
            #[cfg(feature = "pem")]
            Self::Pem(cause) => write!(f, "the key is not valid PEM: {}", super::pem::fault(cause)),
            #[cfg(feature = "pem")]
            Self::Label(label) => {
                write!(
                    f,
                    "expected PEM of a PUBLIC KEY or an unencrypted PRIVATE KEY, found {label}"
                )
            }
            #[cfg(feature = "pem")]
            Self::TooLong => {
                write!(f, "the text is too long for a key: over {} KiB", super::pem::MAX_LEN >> 10)
            }
        }
    }
}

impl core::error::Error for Error {}

impl From<crate::Error> for Error {
    fn from(cause: crate::Error) -> Self {
        Self::Key(cause)
    }
}

impl From<Error> for spki::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::OtherAlgorithm { found: oid, .. } => Self::OidUnknown { oid },
            Error::OtherSet { found, .. } => super::SETS
                .iter()
                .find(|(_, name)| *name == found)
                .map_or(Self::KeyMalformed, |&(oid, _)| Self::OidUnknown { oid }),
            Error::Der(cause) => Self::Asn1(cause),
            #[cfg(feature = "pem")]
            Error::Pem(cause) => cause.into(),
            _ => Self::KeyMalformed,
        }
    }
}

impl From<Error> for pkcs8::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Parameters => Self::ParametersMalformed,
            Error::Truncated => KeyError::TooShort.into(),
            other => match other.into() {
                spki::Error::Asn1(cause) => Self::Asn1(cause),
                spki::Error::KeyMalformed => KeyError::Invalid.into(),
                cause => Self::PublicKey(cause),
            },
        }
    }
}
