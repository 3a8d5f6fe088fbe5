//! A KEM as a TLS 1.3 key exchange, alone or joined to X25519.
//!
//! The client's share is an encapsulation key and the server's is a ciphertext. A hybrid appends
//! X25519's bytes to each share and to the secret. TLS hashes the shares, so no combiner is needed.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;

use rustls::crypto::{
    ActiveKeyExchange, CompletedKeyExchange, CryptoProvider, SecureRandom, SharedSecret,
    SupportedKxGroup,
};
use rustls::ffdhe_groups::FfdheGroup;
use rustls::{NamedGroup, PeerMisbehaved, ProtocolVersion};

use super::Error;
use crate::keys::PublicForm;
use crate::params::Bytes;
use crate::scheme::Key;
use crate::wipe::scrubbed;
use crate::{EncapsulationKeyRef, ParameterSet, PreparedDecapsulationKey};

/// A group as rustls holds it. Ours are leaked to get this lifetime.
pub(super) type Group = &'static dyn SupportedKxGroup;

const X25519_LEN: usize = 32;
const INVALID_SHARE: rustls::Error = rustls::Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

/// `S` alone, on the provider's generator.
pub(super) fn pure<S: ParameterSet>(name: NamedGroup, provider: &CryptoProvider) -> Group {
    Exchange::<S>::leaked(name, provider, None)
}

/// `S` joined to the provider's X25519.
pub(super) fn with_x25519<S: ParameterSet>(
    name: NamedGroup,
    provider: &CryptoProvider,
) -> Result<Group, Error> {
    let x25519 = provider.kx_groups.iter().find(|group| group.name() == NamedGroup::X25519);
    Ok(Exchange::<S>::leaked(name, provider, Some(*x25519.ok_or(Error::NoX25519)?)))
}

#[derive(Debug)]
struct Exchange<S> {
    name: NamedGroup,
    random: &'static dyn SecureRandom,
    x25519: Option<Group>,
    set: PhantomData<S>,
}

impl<S: ParameterSet> Exchange<S> {
    fn leaked(name: NamedGroup, provider: &CryptoProvider, x25519: Option<Group>) -> Group {
        Box::leak(Box::new(Self { name, random: provider.secure_random, x25519, set: PhantomData }))
    }
}

impl<S: ParameterSet> SupportedKxGroup for Exchange<S> {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, rustls::Error> {
        let x25519 = self.x25519.map(|group| group.start()).transpose()?;
        scrubbed::<Offer<S>, _>(|| {
            // One draw, as each may be a system call.
            let mut seed = S::Seed::zeros();
            self.random.fill(seed.as_mut())?;
            let key = PreparedDecapsulationKey::<S>::from_seed(&seed);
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
        let secret = public.scrubbed(|| {
            let mut key = Key::default();
            let sent = public.send(|message| self.random.fill(message), &mut ciphertext, &mut key);
            sent.map(|()| join(&key, x25519.as_ref().map(|x25519| &x25519.secret)))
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

/// A client's half of an exchange, waiting for the server's share.
struct Offer<S: ParameterSet> {
    name: NamedGroup,
    key: PreparedDecapsulationKey<S>,
    x25519: Option<Box<dyn ActiveKeyExchange>>,
    share: Vec<u8>,
}

impl<S: ParameterSet> ActiveKeyExchange for Offer<S> {
    fn complete(mut self: Box<Self>, share: &[u8]) -> Result<SharedSecret, rustls::Error> {
        let (ciphertext, rest) = split(share, S::CIPHERTEXT_LEN, self.x25519.is_some())?;
        let x25519 = self.x25519.take().map(|x25519| x25519.complete(rest)).transpose()?;
        scrubbed::<(), _>(|| {
            let key = self.key.decapsulate_bytes(ciphertext).map_err(|_| INVALID_SHARE)?;
            Ok(join(key.as_bytes(), x25519.as_ref()))
        })
    }

    /// Lets a client offer the X25519 share by itself too, at no cost.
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

/// `concat` allocates once, and `SharedSecret` takes over that buffer and wipes it.
fn join(key: &Key, x25519: Option<&SharedSecret>) -> SharedSecret {
    [&key[..], x25519.map_or(&[], SharedSecret::secret_bytes)].concat().into()
}
