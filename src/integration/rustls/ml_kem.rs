//! ML-KEM under its assigned code points.

use rustls::NamedGroup;
use rustls::crypto::CryptoProvider;

use super::Error;
use super::exchange::{Group, pure, with_x25519};
use crate::related::ml_kem::{MlKem512, MlKem768, MlKem1024};

/// A standard ML-KEM group, for [`with_ml_kem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MlKemGroup {
    /// X25519MLKEM768, code point 0x11EC. Take this one unless a peer needs another.
    X25519MlKem768,
    /// ML-KEM-512 alone, code point 0x0200.
    MlKem512,
    /// ML-KEM-768 alone, code point 0x0201.
    MlKem768,
    /// ML-KEM-1024 alone, code point 0x0202.
    MlKem1024,
}

impl MlKemGroup {
    fn on(self, provider: &CryptoProvider) -> Result<Group, Error> {
        Ok(match self {
            Self::X25519MlKem768 => with_x25519::<MlKem768>(NamedGroup::X25519MLKEM768, provider)?,
            Self::MlKem512 => pure::<MlKem512>(NamedGroup::MLKEM512, provider),
            Self::MlKem768 => pure::<MlKem768>(NamedGroup::MLKEM768, provider),
            Self::MlKem1024 => pure::<MlKem1024>(NamedGroup::MLKEM1024, provider),
        })
    }
}

/// Puts this crate's ML-KEM `groups` at the head of a provider's list, in place of any of the same
/// name. The result serves clients and servers, with or without a [`KxGroup`](super::KxGroup).
///
/// Each group takes a few bytes that are never freed, so call this at start-up.
///
/// ```
/// use smaug_t::rustls::{MlKemGroup, with_ml_kem};
///
/// let ring = rustls::crypto::ring::default_provider();
/// let provider = with_ml_kem(ring, &[MlKemGroup::X25519MlKem768])?;
/// assert_eq!(provider.kx_groups[0].name(), rustls::NamedGroup::X25519MLKEM768);
/// # Ok::<(), smaug_t::rustls::Error>(())
/// ```
///
/// # Errors
/// [`Error::NoX25519`], for the hybrid.
pub fn with_ml_kem(
    mut provider: CryptoProvider,
    groups: &[MlKemGroup],
) -> Result<CryptoProvider, Error> {
    for group in groups.iter().rev() {
        let group = group.on(&provider)?;
        provider.kx_groups.retain(|other| other.name() != group.name());
        provider.kx_groups.insert(0, group);
    }
    Ok(provider)
}
