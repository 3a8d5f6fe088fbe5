//! Adapters to other crates, each behind the feature of its name.

#[cfg(feature = "hpke")]
pub mod hpke;
#[cfg(feature = "pkcs8")]
pub mod pkcs8;
#[cfg(feature = "rustls")]
pub mod rustls;
#[cfg(feature = "serde")]
mod serde;
