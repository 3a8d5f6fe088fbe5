//! The `hpke` crate's serialization of this crate's keys and ciphertexts.

use hpke::{Deserializable, HpkeError, Serializable};
use hybrid_array::typenum::Unsigned;

use super::{identifiers, scrubbing};
use crate::params::Bytes;
use crate::scheme::Sizes;
use crate::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, PreparedDecapsulationKey,
    PreparedEncapsulationKey,
};

/// Stops the build for a set whose lengths the `hpke` crate cannot express.
pub(super) const fn require_sizes<S: ParameterSet>() {
    assert!(
        <S::ArraySizes as Sizes>::Public::USIZE == S::ENCAPSULATION_KEY_LEN,
        "this set cannot be used with HPKE: `hybrid-array` has no sizes for its lengths"
    );
}

macro_rules! public_values {
    ($($type:ident, $size:ident, $parse:expr;)*) => {$(
        impl<S: ParameterSet> Serializable for $type<S> {
            type OutputSize = <S::ArraySizes as Sizes>::$size;

            fn write_exact(&self, out: &mut [u8]) {
                const { require_sizes::<S>() };
                out.copy_from_slice(self.as_bytes());
            }
        }

        impl<S: ParameterSet> Deserializable for $type<S> {
            fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
                $parse(bytes).map_err(refusal)
            }
        }
    )*};
}

public_values! {
    Ciphertext, Ciphertext, Ciphertext::from_bytes;
    EncapsulationKey, Public, EncapsulationKey::from_bytes;
    PreparedEncapsulationKey, Public, |bytes| EncapsulationKey::from_bytes(bytes).map(|key| key.prepare());
}

macro_rules! private_keys {
    ($($type:ident),*) => {$(
        impl<S: ParameterSet> Serializable for $type<S> {
            type OutputSize = <S::ArraySizes as Sizes>::Expanded;

            fn write_exact(&self, out: &mut [u8]) {
                const { require_sizes::<S>() };
                scrubbing(|| out.copy_from_slice(&self.to_expanded_bytes()));
            }
        }

        /// Runs the checks of [`DecapsulationKey::from_expanded_bytes`]. For ML-KEM it takes the
        /// seed too.
        impl<S: ParameterSet> Deserializable for $type<S> {
            fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
                let is_seed = identifiers::assigned_to::<S>().is_some() && bytes.len() == S::Seed::LEN;
                let parse = if is_seed { Self::from_seed_bytes } else { Self::from_expanded_bytes };
                scrubbing(|| parse(bytes).map_err(refusal))
            }
        }
    )*};
}

private_keys! {
    DecapsulationKey, PreparedDecapsulationKey
}

fn refusal(cause: Error) -> HpkeError {
    match cause {
        Error::Length { expected, actual, .. } => HpkeError::IncorrectInputLength(expected, actual),
        _ => HpkeError::ValidationError,
    }
}
