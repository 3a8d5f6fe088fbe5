//! Why a key file was refused.

use alloc::string::String;
use core::fmt;

use pkcs8::{KeyError, ObjectIdentifier, der, spki};

use crate::AnySet;

/// The cause for which a key file was refused. It never holds secret data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The key is of another set.
    OtherSet {
        /// The name of the set that was asked for.
        expected: &'static str,
        /// The name of the key's set.
        found: &'static str,
    },
    /// The key is of no set that this build knows.
    OtherAlgorithm {
        /// The name of the set that was asked for.
        expected: &'static str,
        /// The key's algorithm.
        found: ObjectIdentifier,
    },
    /// Any set would do, but the key is of none that this build knows.
    UnknownAlgorithm(ObjectIdentifier),
    /// A public key was given for a private one.
    PublicForPrivate,
    /// A private key was given for a public one.
    PrivateForPublic,
    /// The algorithm identifier has parameters, and no set takes any.
    Parameters,
    /// The DER ends early.
    Truncated,
    /// More bytes follow the DER.
    TrailingData,
    /// The DER is malformed in another way.
    Der(der::Error),
    /// The file is well formed, but the key in it fails the import checks.
    Key(crate::Error),
    /// An ML-KEM file holds a seed and an expanded key that the seed does not give.
    SeedMismatch,
    /// The DER is that of a key under a password. PEM gives `Label` instead.
    Encrypted,
    /// A password was given for a key that has none.
    NotEncrypted,
    /// The password is wrong, or the encrypted key is damaged.
    WrongPassword,
    /// The key is not under PBES2 with AES, and scrypt or PBKDF2 with SHA-2.
    UnsupportedEncryption,
    /// The file asks for over ten million rounds of PBKDF2, or over 1 GiB of scrypt.
    CostlyEncryption,
    /// The text is empty or blank.
    Empty,
    /// The text holds different blocks with the wanted label.
    Ambiguous,
    /// The text has no PEM block, or a malformed one.
    #[cfg(feature = "pem")]
    Pem(der::pem::Error),
    /// No block has the wanted label. One has this, such as `CERTIFICATE` or `ENCRYPTED PRIVATE KEY`.
    Label(String),
    /// The PEM or the encrypted key is longer than 1 MiB.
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
            Self::UnknownAlgorithm(oid) => match super::sets::missing_feature(*oid) {
                Some(feature) => {
                    write!(f, "the key needs the feature `{feature}` of smaug-t (OID {oid})")
                }
                None => write!(f, "the key is of an unknown algorithm (OID {oid})"),
            },
            Self::PublicForPrivate => f.write_str("expected a private key, found a public key"),
            Self::PrivateForPublic => f.write_str("expected a public key, found a private key"),
            Self::Parameters => f.write_str("the key's algorithm must have no parameters"),
            Self::Truncated => f.write_str("the key is truncated: its DER ends early"),
            Self::TrailingData => f.write_str("the key is not valid DER: it has trailing data"),
            Self::Der(cause) => write!(f, "the key is not valid DER: {cause}"),
            Self::Key(cause) => cause.fmt(f),
            Self::SeedMismatch => {
                f.write_str("the file's expanded key is not the one that its seed gives")
            }
            Self::Encrypted => f.write_str("found a private key that is encrypted with a password"),
            Self::NotEncrypted => {
                f.write_str("expected an encrypted private key, found one with no password")
            }
            Self::WrongPassword => f.write_str("the password is wrong, or the key is damaged"),
            Self::UnsupportedEncryption => f.write_str(
                "the key's encryption is not PBES2 with AES, and scrypt or PBKDF2 with SHA-2",
            ),
            Self::CostlyEncryption => {
                f.write_str("the key's password hashing asks for too much time or memory")
            }
            Self::Empty => f.write_str("the key file is empty"),
            Self::Ambiguous => f.write_str(
                "the key file is ambiguous: it holds different keys of the same kind; keep one",
            ),
            #[cfg(feature = "pem")]
            Self::Pem(cause) => write!(f, "the key is not valid PEM: {}", super::pem::fault(cause)),
            Self::Label(label) => {
                let a = if label.starts_with("ENCRYPTED") { "an unencrypted" } else { "a" };
                write!(f, "expected PEM of a PUBLIC KEY or {a} PRIVATE KEY, found {label}")
            }
            Self::TooLong => {
                write!(f, "the input is too long for a key: over {} MiB", super::MAX_LEN >> 20)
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
            Error::OtherAlgorithm { found: oid, .. } | Error::UnknownAlgorithm(oid) => {
                Self::OidUnknown { oid }
            }
            Error::OtherSet { found, .. } => found
                .parse::<AnySet>()
                .map_or(Self::KeyMalformed, |set| Self::OidUnknown { oid: set.oid() }),
            Error::Der(cause) => Self::Asn1(cause),
            #[cfg(feature = "pem")]
            Error::Pem(cause) => cause.into(),
            #[cfg(feature = "pem")]
            Error::Empty => der::pem::Error::Preamble.into(),
            Error::TooLong => Self::Asn1(der::ErrorKind::Overlength.into()),
            _ => Self::KeyMalformed,
        }
    }
}

impl From<Error> for pkcs8::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Parameters => Self::ParametersMalformed,
            Error::Truncated => KeyError::TooShort.into(),
            Error::TrailingData => KeyError::TooLong.into(),
            #[cfg(feature = "encrypted-pem")]
            Error::WrongPassword => pkcs8::pkcs5::Error::DecryptFailed.into(),
            other => match other.into() {
                spki::Error::Asn1(cause) => Self::Asn1(cause),
                spki::Error::KeyMalformed => KeyError::Invalid.into(),
                cause => Self::PublicKey(cause),
            },
        }
    }
}
