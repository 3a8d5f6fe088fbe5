//! Mistakes in setting up a group.

use core::fmt;

use super::PRIVATE_USE;

/// Why a group could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// This code point is outside [`PRIVATE_USE`].
    CodePoint(u16),
    /// Another group already has this code point.
    CodePointInUse(u16),
    /// The provider has no X25519 group.
    NoX25519,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CodePoint(given) => {
                let (first, last) = PRIVATE_USE.into_inner();
                write!(
                    f,
                    "TLS group {given:#06X} is not for private use: choose from {first:#06X} to {last:#06X}"
                )
            }
            Self::CodePointInUse(given) => {
                write!(f, "two TLS groups have the code point {given:#06X}: give each its own")
            }
            Self::NoX25519 => f.write_str("the provider has no X25519 group to join to"),
        }
    }
}

impl core::error::Error for Error {}
