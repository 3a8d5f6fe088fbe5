#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(any(feature = "pkcs8", feature = "rustls"))]
extern crate alloc;
#[cfg(test)]
extern crate std;

mod backend;
mod ct;
mod error;
mod hash;
#[cfg(feature = "hazmat")]
pub mod hazmat;
#[cfg(feature = "hybrid")]
pub mod hybrid;
mod integration;
mod kem;
pub mod params;
mod poly;
pub mod related;
mod sampler;
#[allow(unsafe_code)]
mod simd;
mod taint;
#[cfg(test)]
mod tests;
mod wipe;

pub use crate::backend::backend;
pub use crate::error::Error;
#[cfg(feature = "hpke")]
pub use crate::integration::hpke;
#[cfg(feature = "pkcs8")]
pub use crate::integration::pkcs8;
#[cfg(feature = "rustls")]
pub use crate::integration::rustls;
pub use crate::kem::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, EncapsulationKeyRef,
    KemSet, PreparedDecapsulationKey, PreparedEncapsulationKey, SecretBytes, SharedKey,
};
pub use crate::params::{ParameterSet, Smaug, Smaug128, Smaug192, Smaug256, Timer};
pub use rand_core;
