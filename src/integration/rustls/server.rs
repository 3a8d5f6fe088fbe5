//! A server that picks its configuration from the client's hello.
//!
//! rustls ranks groups by a fixed table, in which ML-KEM, P-384, P-521 and X448 beat any
//! private-use group. So SMAUG-T is sure to win only in a configuration that has nothing else.

use alloc::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::server::ClientHello;
use rustls::{ConfigBuilder, ServerConfig, WantsVersions};

use super::KxGroup;
use super::group::{check_built_on, has};
use crate::ParameterSet;

pub(super) type Builder = ConfigBuilder<ServerConfig, WantsVersions>;

impl<S: ParameterSet> KxGroup<S> {
    /// A server that gives SMAUG-T to every client that has it, and treats the others as the
    /// provider alone would.
    ///
    /// `build` finishes the builder as for any rustls server. It runs once for each of the two
    /// configurations, so set ALPN, tickets and the like inside it.
    ///
    /// # Errors
    /// Those of `build`, and one if its result does not come from the builder.
    pub fn server_configs(
        &self,
        mut build: impl FnMut(Builder) -> Result<ServerConfig, rustls::Error>,
    ) -> Result<ServerConfigs, rustls::Error> {
        let smaug = Arc::new(build_on(self.exclusive_provider(), &mut build)?);
        let others = if self.is_required {
            smaug.clone()
        } else {
            Arc::new(build_on(self.stock.clone().into(), build)?)
        };
        Ok(ServerConfigs { smaug, others })
    }
}

/// A server's configurations for clients with and without SMAUG-T. Clones share them.
#[derive(Clone, Debug)]
pub struct ServerConfigs {
    smaug: Arc<ServerConfig>,
    others: Arc<ServerConfig>,
}

impl ServerConfigs {
    /// The configuration for a hello that [`rustls::server::Acceptor`] or `tokio-rustls`'s
    /// `LazyConfigAcceptor` has read.
    pub fn choose(&self, hello: &ClientHello<'_>) -> Arc<ServerConfig> {
        let has_smaug = can_serve(self.smaug.crypto_provider(), hello);
        Arc::clone(if has_smaug { &self.smaug } else { &self.others })
    }
}

/// Whether the hello has a group and a cipher suite of `provider`. The suites tell a TLS 1.2
/// client, since rustls does not show the versions.
pub(super) fn can_serve(provider: &CryptoProvider, hello: &ClientHello<'_>) -> bool {
    let groups = hello.named_groups().unwrap_or_default();
    groups.iter().any(|&name| has(&provider.kx_groups, name))
        && provider.cipher_suites.iter().any(|suite| hello.cipher_suites().contains(&suite.suite()))
}

pub(super) fn build_on(
    provider: Arc<CryptoProvider>,
    build: impl FnOnce(Builder) -> Result<ServerConfig, rustls::Error>,
) -> Result<ServerConfig, rustls::Error> {
    let config = build(ServerConfig::builder_with_provider(provider.clone()))?;
    check_built_on(&provider, config.crypto_provider())?;
    Ok(config)
}
