//! TLS 1.3 key-exchange groups for any [`rustls`] provider.
//!
//! ```
//! use rustls::crypto::ring::{default_provider, kx_group::X25519};
//! use smaug_t::{Smaug192, rustls::KxGroup};
//!
//! let mut provider = default_provider();
//! let group = KxGroup::<Smaug192>::with_x25519(0xFE31, &provider)?;
//! // X25519 serves peers without SMAUG-T.
//! provider.kx_groups = vec![group.leak(), X25519];
//! # Ok::<(), smaug_t::rustls::Error>(())
//! ```
//!
//! **Replace the provider's list; do not add to it.** Whatever the order, a rustls server prefers
//! ML-KEM, P-384, P-521 and X448 to any group that it does not know. Only against X25519, P-256
//! and the finite fields does the client's order decide. `docs/integration.md` shows how a server
//! can keep all of its groups for other clients.
//!
//! The client's share is an encapsulation key and the server's is a ciphertext. A hybrid group
//! appends X25519's bytes to each share and to the secret, as X25519MLKEM768 does. TLS hashes the
//! shares itself, so these groups need no combiner and no `hybrid` feature.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use rand_core::utils::next_word_via_fill;
use rand_core::{TryCryptoRng, TryRng};
use rustls::client::{KeyShareSelection, KeyShareSelector};
use rustls::crypto::{
    ActiveKeyExchange, CompletedKeyExchange, CryptoProvider, SecureRandom, SharedSecret,
    SupportedKxGroup,
};
use rustls::ffdhe_groups::FfdheGroup;
use rustls::{NamedGroup, PeerMisbehaved, ProtocolVersion};

use crate::params::Bytes;
use crate::wipe::scrubbed;
use crate::{DecapsulationKey, EncapsulationKeyRef, ParameterSet, SharedKey};

/// The code points that RFC 8446 leaves for private use, other than those for finite fields.
pub const PRIVATE_USE: RangeInclusive<u16> = 0xFE00..=0xFEFF;

const X25519_LEN: usize = 32;
const INVALID_SHARE: rustls::Error = rustls::Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

/// The set `S` as a key-exchange group, alone or joined to X25519.
///
/// **No TLS code point is assigned to SMAUG-T.** Both sides must give the same group the same
/// one, from [`PRIVATE_USE`].
#[derive(Clone, Copy, Debug)]
pub struct KxGroup<S> {
    name: NamedGroup,
    random: Random,
    x25519: Option<&'static dyn SupportedKxGroup>,
    set: PhantomData<S>,
}

impl<S: ParameterSet> KxGroup<S> {
    /// `S` joined to the provider's X25519: secret as long as either of the two holds.
    ///
    /// # Errors
    /// [`Error::CodePoint`] or [`Error::NoX25519`].
    pub fn with_x25519(code_point: u16, provider: &CryptoProvider) -> Result<Self, Error> {
        let x25519 = provider.kx_groups.iter().find(|group| group.name() == NamedGroup::X25519);
        let x25519 = *x25519.ok_or(Error::NoX25519)?;
        Ok(Self { x25519: Some(x25519), ..Self::pure(code_point, provider)? })
    }

    /// `S` alone. It takes only its randomness from the provider.
    ///
    /// # Errors
    /// [`Error::CodePoint`].
    pub fn pure(code_point: u16, provider: &CryptoProvider) -> Result<Self, Error> {
        if !PRIVATE_USE.contains(&code_point) {
            return Err(Error::CodePoint(code_point));
        }
        let random = Random(provider.secure_random);
        Ok(Self { name: code_point.into(), random, x25519: None, set: PhantomData })
    }

    /// The reference that [`CryptoProvider::kx_groups`] takes. Its few bytes are never freed, so
    /// call this at start-up and not for each connection.
    ///
    /// See the [module](self) for which groups may share that list.
    pub fn leak(self) -> &'static dyn SupportedKxGroup {
        Box::leak(Box::new(self))
    }
}

impl<S: ParameterSet> SupportedKxGroup for KxGroup<S> {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        let x25519 = self.x25519.map(|group| group.start()).transpose()?;
        // The key passes through the stack on its way to the heap.
        scrubbed(2 * size_of::<Offer<S>>(), || {
            let mut seed = S::Seed::zeros();
            self.random.0.fill(seed.as_mut())?;
            let key = DecapsulationKey::<S>::from_seed(&seed);
            let x25519_share = x25519.as_ref().map_or(&[][..], |x25519| x25519.pub_key());
            let share = [key.encapsulation_key().as_bytes(), x25519_share].concat();
            Ok(Box::new(Offer { name: self.name, key, x25519, share }) as Box<_>)
        })
    }

    fn start_and_complete(&self, share: &[u8]) -> Result<CompletedKeyExchange, rustls::Error> {
        let (public, rest) = split(share, S::ENCAPSULATION_KEY_LEN, self.x25519.is_some())?;
        let public = EncapsulationKeyRef::<S>::from_bytes(public).map_err(|_| INVALID_SHARE)?;
        let x25519 = self.x25519.map(|group| group.start_and_complete(rest)).transpose()?;
        let x25519_share = x25519.as_ref().map_or(&[][..], |x25519| &x25519.pub_key);

        let mut ciphertext = S::CiphertextBytes::zeros();
        let secret = scrubbed(0, || {
            let key = public.encapsulate_into(&mut { self.random }, &mut ciphertext);
            key.map(|key| join(&key, x25519.as_ref().map(|x25519| &x25519.secret)))
        })?;
        let pub_key = [ciphertext.as_ref(), x25519_share].concat();
        Ok(CompletedKeyExchange { group: self.name, pub_key, secret })
    }

    fn name(&self) -> NamedGroup {
        self.name
    }

    /// TLS 1.2 takes only Diffie-Hellman groups, where neither share depends on the other.
    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}

/// A [`kx_selector`](rustls::ClientConfig::kx_selector) that saves a round trip to servers
/// without SMAUG-T.
///
/// By default a client sends one post-quantum share and one classical share, and counts a
/// private-use group as the classical one. This sends a share for the first group of each of the
/// three kinds. Like the default, it sends only one to a server whose choice it remembers.
#[derive(Clone, Copy, Debug)]
pub struct KeyShares;

impl KeyShareSelector for KeyShares {
    fn select_key_shares(
        &self,
        remembered: Option<usize>,
        groups: &[&'static dyn SupportedKxGroup],
    ) -> KeyShareSelection {
        let kind = |index: usize| {
            let name = groups[index].name();
            (PRIVATE_USE.contains(&name.into()), name.post_quantum_secure())
        };
        let is_first_of_kind = |&index: &usize| (0..index).all(|other| kind(other) != kind(index));
        let none = KeyShareSelection::new();
        match remembered {
            Some(index) => none.with(index),
            None => (0..groups.len()).filter(is_first_of_kind).fold(none, KeyShareSelection::with),
        }
    }
}

/// A client's half of an exchange, waiting for the server's share.
struct Offer<S: ParameterSet> {
    name: NamedGroup,
    key: DecapsulationKey<S>,
    x25519: Option<Box<dyn ActiveKeyExchange>>,
    share: Vec<u8>,
}

impl<S: ParameterSet> ActiveKeyExchange for Offer<S> {
    fn complete(mut self: Box<Self>, share: &[u8]) -> Result<SharedSecret, rustls::Error> {
        let (ciphertext, rest) = split(share, S::CIPHERTEXT_LEN, self.x25519.is_some())?;
        let x25519 = self.x25519.take().map(|x25519| x25519.complete(rest)).transpose()?;
        scrubbed(0, || {
            let key = self.key.decapsulate_bytes(ciphertext).map_err(|_| INVALID_SHARE)?;
            Ok(join(&key, x25519.as_ref()))
        })
    }

    /// Lets [`KeyShares`] offer the X25519 share by itself too, at no cost.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        self.x25519.as_ref().map(|x25519| (x25519.group(), x25519.pub_key()))
    }

    fn complete_hybrid_component(
        mut self: Box<Self>,
        share: &[u8],
    ) -> Result<SharedSecret, rustls::Error> {
        self.x25519.take().ok_or(INVALID_SHARE)?.complete(share)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        self.name
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}

/// The KEM's part of a share, and X25519's part if the group has one.
fn split(share: &[u8], kem_len: usize, is_hybrid: bool) -> Result<(&[u8], &[u8]), rustls::Error> {
    let x25519_len = if is_hybrid { X25519_LEN } else { 0 };
    let parts = share.split_at_checked(kem_len);
    parts.filter(|(_, rest)| rest.len() == x25519_len).ok_or(INVALID_SHARE)
}

fn join(key: &SharedKey, x25519: Option<&SharedSecret>) -> SharedSecret {
    [key.as_ref(), x25519.map_or(&[], SharedSecret::secret_bytes)].concat().into()
}

/// The provider's generator.
#[derive(Clone, Copy, Debug)]
struct Random(&'static dyn SecureRandom);

impl TryRng for Random {
    type Error = rustls::Error;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        Ok(self.0.fill(bytes)?)
    }
}

impl TryCryptoRng for Random {}

/// Why a [`KxGroup`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// This code point is outside [`PRIVATE_USE`].
    CodePoint(u16),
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
            Self::NoX25519 => f.write_str("the provider has no X25519 group to join to"),
        }
    }
}

impl core::error::Error for Error {}
