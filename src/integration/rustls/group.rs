//! The user's choice of groups, and the providers that follow from it.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use rustls::NamedGroup;
use rustls::crypto::CryptoProvider;

use super::Error;
use super::exchange::{self, Group};
use crate::ParameterSet;

/// The code points that RFC 8446 leaves for private use, other than those for finite fields.
pub const PRIVATE_USE: RangeInclusive<u16> = 0xFE00..=0xFEFF;

/// The set `S` as a key-exchange group, with a provider's groups for peers that lack it.
///
/// **No TLS code point is assigned to SMAUG-T.** Both sides must give the same group the same
/// one, from [`PRIVATE_USE`].
///
/// rustls wants `'static` groups, so each constructor takes a few bytes that are never freed. Call
/// it at start-up and not for each connection.
// Not a `SupportedKxGroup`: in a server's `kx_groups` it would lose to P-384 in silence.
#[derive(Clone, Debug)]
pub struct KxGroup<S> {
    ours: Vec<Group>,
    pub(super) stock: CryptoProvider,
    pub(super) is_required: bool,
    set: PhantomData<S>,
}

impl<S: ParameterSet> KxGroup<S> {
    /// `S` joined to the provider's X25519: secret as long as either of the two holds.
    ///
    /// # Errors
    /// [`Error::CodePoint`], [`Error::CodePointInUse`] or [`Error::NoX25519`].
    pub fn with_x25519(code_point: u16, provider: &CryptoProvider) -> Result<Self, Error> {
        let name = free_name(code_point, provider)?;
        Ok(Self::new(exchange::with_x25519::<S>(name, provider)?, provider))
    }

    /// `S` alone. It takes its randomness from the provider.
    ///
    /// # Errors
    /// [`Error::CodePoint`] or [`Error::CodePointInUse`].
    pub fn pure(code_point: u16, provider: &CryptoProvider) -> Result<Self, Error> {
        Ok(Self::new(exchange::pure::<S>(free_name(code_point, provider)?, provider), provider))
    }

    fn new(group: Group, provider: &CryptoProvider) -> Self {
        Self { ours: vec![group], stock: provider.clone(), is_required: false, set: PhantomData }
    }

    /// Refuses every peer that lacks SMAUG-T.
    #[must_use]
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Also takes `other`, to move to another set or code point. A client prefers `self`, and a
    /// server follows the client.
    ///
    /// The provider stays that of `self`. SMAUG-T is required if either of the two requires it.
    ///
    /// # Errors
    /// [`Error::CodePointInUse`].
    pub fn or<T: ParameterSet>(mut self, other: KxGroup<T>) -> Result<Self, Error> {
        for group in other.ours {
            check_unused(group.name(), &self.ours)?;
            check_unused(group.name(), &self.stock.kx_groups)?;
            self.ours.push(group);
        }
        self.is_required |= other.is_required;
        Ok(self)
    }

    pub(super) fn is_ours(&self, name: NamedGroup) -> bool {
        has(&self.ours, name)
    }

    /// A provider that can negotiate nothing but our groups.
    pub(super) fn exclusive_provider(&self) -> Arc<CryptoProvider> {
        let mut provider = CryptoProvider { kx_groups: self.ours.clone(), ..self.stock.clone() };
        // TLS 1.2 could resume a session with no key exchange at all.
        provider.cipher_suites.retain(|suite| suite.tls13().is_some());
        provider.into()
    }

    /// Our groups and then, unless they are required, the stock groups that pass `keep`.
    pub(super) fn provider_keeping(&self, keep: fn(NamedGroup) -> bool) -> Arc<CryptoProvider> {
        if self.is_required {
            return self.exclusive_provider();
        }
        let others = self.stock.kx_groups.iter().filter(|group| keep(group.name()));
        let kx_groups = self.ours.iter().chain(others).copied().collect();
        CryptoProvider { kx_groups, ..self.stock.clone() }.into()
    }
}

pub(super) fn has(groups: &[Group], name: NamedGroup) -> bool {
    groups.iter().any(|group| group.name() == name)
}

/// Catches a closure that set its builder aside, and so would leave SMAUG-T out in silence.
pub(super) fn check_built_on(
    given: &Arc<CryptoProvider>,
    used: &Arc<CryptoProvider>,
) -> Result<(), rustls::Error> {
    if Arc::ptr_eq(given, used) {
        return Ok(());
    }
    let message = "the configuration must come from the builder that `KxGroup` passed in";
    Err(rustls::Error::General(message.into()))
}

fn free_name(code_point: u16, provider: &CryptoProvider) -> Result<NamedGroup, Error> {
    if !PRIVATE_USE.contains(&code_point) {
        return Err(Error::CodePoint(code_point));
    }
    check_unused(code_point.into(), &provider.kx_groups)?;
    Ok(code_point.into())
}

fn check_unused(name: NamedGroup, groups: &[Group]) -> Result<(), Error> {
    if has(groups, name) { Err(Error::CodePointInUse(name.into())) } else { Ok(()) }
}
