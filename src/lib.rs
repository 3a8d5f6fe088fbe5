//! SMAUG-T, the lattice key-encapsulation mechanism chosen in Korea's KpqC competition,
//! byte-exact with its authors' v1.2.0.
//!
//! The crate is `no_std`. On a host it keeps secrets on the heap, where a move leaves no copy. On
//! bare metal, or with `default-features = false`, it needs no allocator.
//!
//! ```
//! use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, Smaug192};
//!
//! let mut rng = getrandom::SysRng;
//!
//! // The receiver makes a key pair and publishes one half.
//! let dk = DecapsulationKey::<Smaug192>::try_generate_from_rng(&mut rng)?;
//! let published = dk.encapsulation_key().as_bytes();
//!
//! // The sender gets a shared key, and a ciphertext to send back.
//! let ek = EncapsulationKey::<Smaug192>::from_bytes(published)?;
//! let (ciphertext, key) = ek.try_encapsulate_with_rng(&mut rng)?;
//!
//! // The receiver recovers the same key.
//! assert_eq!(dk.decapsulate(&Ciphertext::from_bytes(ciphertext.as_bytes())?), key);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Keys
//!
//! Each key comes in three forms, which encapsulate and decapsulate with the same results. They
//! differ in how they are made, and in what they keep.
//!
//! | form | types | for |
//! |---|---|---|
//! | owned | [`EncapsulationKey`], [`DecapsulationKey`] | storing a key, or using it once |
//! | prepared | [`PreparedEncapsulationKey`], [`PreparedDecapsulationKey`] | a key that is used often, or made and then used |
//! | borrowed | [`EncapsulationKeyRef`], [`DecapsulationKeyRef`] | firmware, with keys in flash |
//!
//! A prepared key and a batch give the most throughput:
//!
//! ```
//! use smaug_t::{Ciphertext, PreparedDecapsulationKey, SharedKey, Smaug192, rand_core::UnwrapErr};
//!
//! let mut rng = UnwrapErr(getrandom::SysRng);
//! let dk = PreparedDecapsulationKey::<Smaug192>::generate_from_rng(&mut rng);
//!
//! let mut ciphertexts = vec![Ciphertext::default(); 64];
//! let mut sent = vec![SharedKey::default(); 64];
//! dk.encapsulation_key().encapsulate_batch(&mut rng, &mut ciphertexts, &mut sent)?;
//!
//! let mut received = vec![SharedKey::default(); 64];
//! dk.decapsulate_batch(&ciphertexts, &mut received)?;
//! assert_eq!(received, sent);
//! # Ok::<(), smaug_t::Error>(())
//! ```
//!
//! The keys of different [`params`] are different types:
//!
//! ```compile_fail,E0308
//! # use smaug_t::{Ciphertext, DecapsulationKey, Smaug128, Timer};
//! DecapsulationKey::<Timer>::from_seed(&[0; 64]).decapsulate(&Ciphertext::<Smaug128>::default());
//! ```
//!
//! The README lists the features. The crate has had no outside audit.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(unreachable_pub)]
#![allow(clippy::declare_interior_mutable_const, reason = "each `NEW` is meant as a new buffer")]

#[cfg(any(feature = "pkcs8", feature = "rustls", all(feature = "alloc", not(target_os = "none"))))]
extern crate alloc;
#[cfg(test)]
extern crate std;

mod bytes;
mod ct;
mod error;
mod hash;
#[cfg(feature = "hazmat")]
pub mod hazmat;
#[cfg(feature = "hybrid")]
pub mod hybrid;
mod integration;
mod kem;
mod keys;
mod owned;
pub mod params;
mod poly;
pub mod related;
mod sampler;
mod scheme;
mod self_test;
mod sets;
mod simd;
mod stack;
mod taint;
mod target;
#[cfg(test)]
mod tests;
mod wipe;

pub use crate::error::{BatchError, Error, SelfTestError};
#[cfg(feature = "hpke")]
pub use crate::integration::hpke;
#[cfg(feature = "pkcs8")]
pub use crate::integration::pkcs8;
#[cfg(feature = "pkcs8")]
pub use crate::integration::pkcs8::any::{AnyDecapsulationKey, AnyEncapsulationKey, AnySet};
#[cfg(feature = "rustls")]
pub use crate::integration::rustls;
#[cfg(feature = "hiding")]
pub use crate::keys::HidingSet;
pub use crate::keys::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, EncapsulationKeyRef,
    KemSet, PreparedDecapsulationKey, PreparedEncapsulationKey, SecretBytes, SharedKey,
};
pub use crate::params::{ParameterSet, Smaug, Smaug128, Smaug192, Smaug256, Timer};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use crate::scheme::by_name as __by_name;
pub use crate::self_test::self_test;
pub use crate::simd::backend;
pub use rand_core;

#[cfg(all(doctest, feature = "getrandom"))]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

#[cfg(all(doctest, feature = "getrandom", feature = "threebears"))]
#[doc = include_str!("../docs/schemes.md")]
struct SchemesExamples;
