//! Other KEMs on the same core, each behind a feature of its own name.

#[cfg(any(feature = "threebears", feature = "tiger"))]
pub mod single_use;
#[cfg(feature = "threebears")]
pub mod threebears;
#[cfg(feature = "tiger")]
pub mod tiger;
