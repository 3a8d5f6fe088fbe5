//! Other KEMs on the same core, each behind a feature of its own name.

#[cfg(feature = "kyber")]
pub mod kyber;
#[cfg(feature = "ml-kem")]
pub mod ml_kem;
#[cfg(any(feature = "threebears", feature = "tiger"))]
pub mod single_use;
#[cfg(feature = "suite-90s")]
pub mod suite_90s;
#[cfg(feature = "threebears")]
pub mod threebears;
#[cfg(all(feature = "tiger", feature = "hazmat"))]
pub mod tiger;

#[cfg(all(feature = "tiger", not(feature = "hazmat")))]
compile_error!("TiGER is for research only, so the feature `tiger` needs the feature `hazmat` too");
