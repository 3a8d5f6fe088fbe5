//! A client's configuration and its key shares.

use rustls::client::{KeyShareSelection, KeyShareSelector};
use rustls::{ClientConfig, ConfigBuilder, WantsVersions};

use super::exchange::Group;
use super::group::check_built_on;
use super::negotiated::is_ml_kem;
use super::{KxGroup, PRIVATE_USE};
use crate::ParameterSet;

impl<S: ParameterSet> KxGroup<S> {
    /// A client for TLS or QUIC that offers SMAUG-T first, and then the provider's groups.
    ///
    /// `build` finishes the builder as for any rustls client. This then sets `kx_selector`.
    ///
    /// # Errors
    /// Those of `build`, and one if its result does not come from the builder.
    pub fn client_config(
        &self,
        build: impl FnOnce(
            ConfigBuilder<ClientConfig, WantsVersions>,
        ) -> Result<ClientConfig, rustls::Error>,
    ) -> Result<ClientConfig, rustls::Error> {
        let provider = self.provider_keeping(|_| true);
        let mut config = build(ClientConfig::builder_with_provider(provider.clone()))?;
        check_built_on(&provider, config.crypto_provider())?;
        config.kx_selector = &KeyShares;
        Ok(config)
    }
}

/// Sends our shares on top of those that a stock client would send.
///
/// rustls's own selector would count ours as its one classical share. It would also leave ours out
/// for a server that once chose another group, though that server may have SMAUG-T by now.
#[derive(Debug)]
struct KeyShares;

impl KeyShareSelector for KeyShares {
    fn select_key_shares(&self, remembered: Option<usize>, groups: &[Group]) -> KeyShareSelection {
        let is_private = |group: &Group| PRIVATE_USE.contains(&group.name().into());
        let ours = groups.iter().take_while(|group| is_private(group)).count();
        let first = |ml_kem| (ours..groups.len()).find(|&i| is_ml_kem(groups[i].name()) == ml_kem);
        let stock = match remembered {
            Some(_) => [remembered, None],
            None => [first(true), first(false)],
        };
        let shares = (0..ours).chain(stock.into_iter().flatten());
        shares.fold(KeyShareSelection::new(), KeyShareSelection::with)
    }
}
