//! Adapters to other crates, each behind the feature of its name.

#[cfg(feature = "hpke")]
pub mod hpke;
#[cfg(feature = "pkcs8")]
pub mod pkcs8;
#[cfg(feature = "rustls")]
pub mod rustls;
#[cfg(feature = "serde")]
mod serde;

/// Compiles and runs the guides' recipes.
#[cfg(all(doctest, feature = "encrypted-pem", feature = "hpke", feature = "hybrid"))]
#[cfg(all(feature = "ml-kem", feature = "serde"))]
mod guides {
    #[doc = include_str!("../../docs/integration.md")]
    struct Integration;

    #[doc = include_str!("../../docs/key-files.md")]
    struct KeyFiles;

    #[doc = include_str!("../../docs/hpke.md")]
    struct Hpke;
}
