//! The key types. They put lengths, randomness and wiping around any [`Scheme`](crate::scheme).

mod batch;
mod decapsulation;
mod encapsulation;
mod generation;
#[cfg(feature = "hiding")]
mod hiding;
mod operations;
mod traits;
mod values;

pub use self::decapsulation::{DecapsulationKey, DecapsulationKeyRef, PreparedDecapsulationKey};
pub use self::encapsulation::{EncapsulationKey, EncapsulationKeyRef, PreparedEncapsulationKey};
#[cfg(feature = "hiding")]
pub use self::hiding::HidingSet;
pub(crate) use self::operations::PublicForm;
#[cfg(any(feature = "hazmat", feature = "pkcs8", feature = "serde"))]
pub(crate) use self::operations::SecretForm;
pub use self::traits::KemSet;
pub(crate) use self::traits::kem_set;
pub use self::values::{Ciphertext, SecretBytes, SharedKey};
