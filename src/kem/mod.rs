//! The KEM, from the inside out: [`cpa`] encrypts, [`fo`] makes that a KEM over byte strings, and
//! the key types put lengths, randomness and wiping around any [`scheme`].

pub mod cpa;
mod decapsulation;
pub mod encapsulation;
pub mod encoding;
pub mod fo;
mod generation;
#[cfg(feature = "hiding")]
mod hiding;
mod key_check;
pub mod pke;
pub mod rules;
pub mod scheme;
pub mod traits;
mod values;

pub use self::decapsulation::{DecapsulationKey, DecapsulationKeyRef, PreparedDecapsulationKey};
pub use self::encapsulation::{EncapsulationKey, EncapsulationKeyRef, PreparedEncapsulationKey};
#[cfg(feature = "hiding")]
pub use self::hiding::HidingSet;
pub use self::traits::KemSet;
pub use self::values::{Ciphertext, SecretBytes, SharedKey};
