//! A server that must make do with one configuration, as in QUIC.

use alloc::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{NamedGroup, ServerConfig};

use super::KxGroup;
use super::group::has;
use super::negotiated::is_ml_kem;
use super::server::{Builder, build_on, can_serve};
use crate::ParameterSet;

impl<S: ParameterSet> KxGroup<S> {
    /// One configuration, for QUIC or any other server that cannot choose after the hello. A client
    /// with SMAUG-T never ends on a classical group.
    ///
    /// Prefer [`server_configs`](Self::server_configs), because rustls's ranking sets three limits:
    ///
    /// - ML-KEM wins over SMAUG-T if both sides have both.
    /// - P-384, P-521 and X448 are left out.
    /// - Without ML-KEM in common, a client that lists SMAUG-T after one of this server's classical
    ///   groups is refused. [`client_config`](Self::client_config) lists it first. The check wraps
    ///   `cert_resolver`, so set that inside `build`.
    ///
    /// # Errors
    /// Those of `build`, and one if its result does not come from the builder.
    pub fn single_server_config(
        &self,
        build: impl FnOnce(Builder) -> Result<ServerConfig, rustls::Error>,
    ) -> Result<ServerConfig, rustls::Error> {
        let served = self.provider_keeping(|name| !is_classical_and_outranks_ours(name));
        let mut config = build_on(served.clone(), build)?;
        let (certificates, smaug) = (config.cert_resolver, self.exclusive_provider());
        config.cert_resolver = Arc::new(RefuseDowngrade { certificates, smaug, served });
        Ok(config)
    }
}

fn is_classical_and_outranks_ours(name: NamedGroup) -> bool {
    matches!(name, NamedGroup::secp384r1 | NamedGroup::secp521r1 | NamedGroup::X448)
}

/// The certificate resolver is the only part of a configuration that sees the hello.
#[derive(Debug)]
struct RefuseDowngrade {
    certificates: Arc<dyn ResolvesServerCert>,
    smaug: Arc<CryptoProvider>,
    served: Arc<CryptoProvider>,
}

impl RefuseDowngrade {
    /// Of the groups in common, rustls takes ML-KEM or else the client's first.
    fn ends_post_quantum(&self, hello: &ClientHello<'_>) -> bool {
        let offered = hello.named_groups().unwrap_or_default().iter().copied();
        let mut common = offered.filter(|&name| has(&self.served.kx_groups, name));
        common.clone().any(is_ml_kem)
            || common.next().is_some_and(|first| has(&self.smaug.kx_groups, first))
    }
}

impl ResolvesServerCert for RefuseDowngrade {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        if can_serve(&self.smaug, &hello) && !self.ends_post_quantum(&hello) {
            return None;
        }
        self.certificates.resolve(hello)
    }

    fn only_raw_public_keys(&self) -> bool {
        self.certificates.only_raw_public_keys()
    }
}
