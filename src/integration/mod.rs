//! Adapters to other crates, each behind the feature of its name.

#[cfg(feature = "hpke")]
pub mod hpke;
#[cfg(feature = "pkcs8")]
pub mod pkcs8;
#[cfg(feature = "rustls")]
pub mod rustls;
#[cfg(feature = "serde")]
mod serde;

/// Compiles and runs the guide's recipes.
#[cfg(all(doctest, feature = "getrandom", feature = "hybrid", feature = "rustls"))]
#[cfg(all(feature = "hpke", feature = "pem", feature = "serde"))]
#[doc = include_str!("../../docs/integration.md")]
struct Guide;
