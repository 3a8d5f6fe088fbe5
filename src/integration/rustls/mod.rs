//! SMAUG-T in TLS 1.3 and QUIC, on any [`rustls`] provider.
//!
//! A [`KxGroup`] builds configurations that give each peer the best group that both sides have:
//!
//! | peer | result |
//! |---|---|
//! | has the same SMAUG-T group | SMAUG-T, without a retry |
//! | has ML-KEM but not SMAUG-T | ML-KEM, if the provider has it |
//! | classical only, TLS 1.2 included | what the provider alone would choose |
//! | any but the first, after [`KxGroup::required`] | a refused handshake |
//!
//! ```
//! use smaug_t::{Smaug192, rustls::KxGroup};
//!
//! # let identity = rcgen::generate_simple_self_signed(["localhost".into()])?;
//! # let chain = vec![identity.cert.der().clone()];
//! # let key = rustls::pki_types::PrivateKeyDer::from(identity.signing_key);
//! # let roots = rustls::RootCertStore::empty();
//! let provider = rustls::crypto::ring::default_provider();
//! let group = KxGroup::<Smaug192>::with_x25519(0xFED3, &provider)?;
//!
//! let client = group.client_config(|builder| {
//!     let builder = builder.with_safe_default_protocol_versions()?;
//!     Ok(builder.with_root_certificates(roots).with_no_client_auth())
//! })?;
//! let server = group.server_configs(|builder| {
//!     let builder = builder.with_safe_default_protocol_versions()?;
//!     builder.with_no_client_auth().with_single_cert(chain.clone(), key.clone_key())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the `ml-kem` feature, `with_ml_kem` adds the standard ML-KEM groups to a provider that
//! lacks them. The guide is `docs/tls.md`.

mod client;
mod error;
mod exchange;
mod group;
#[cfg(feature = "ml-kem")]
mod ml_kem;
mod negotiated;
mod server;
mod single_server;

pub use self::error::Error;
pub use self::group::{KxGroup, PRIVATE_USE};
#[cfg(feature = "ml-kem")]
pub use self::ml_kem::{MlKemGroup, with_ml_kem};
pub use self::negotiated::Negotiated;
pub use self::server::ServerConfigs;

/// Compiles and runs the guide's recipes.
#[cfg(all(doctest, feature = "ml-kem"))]
#[doc = include_str!("../../../docs/tls.md")]
struct Guide;
