//! The `hpke` crate's serialization of this crate's keys and ciphertexts.

use hpke::{Deserializable, HpkeError, Serializable};
use hybrid_array::AssocArraySize;

use super::{identifiers, scrubbing};
use crate::params::Bytes;
use crate::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, KemSet, PreparedDecapsulationKey,
    PreparedEncapsulationKey,
};

macro_rules! public_values {
    ($($type:ident, $size:ident, $parse:expr;)*) => {$(
        impl<S: KemSet> Serializable for $type<S> {
            type OutputSize = S::$size;

            fn write_exact(&self, out: &mut [u8]) {
                out.copy_from_slice(self.as_bytes());
            }
        }

        impl<S: KemSet> Deserializable for $type<S> {
            fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
                $parse(bytes).map_err(refusal)
            }
        }
    )*};
}

public_values! {
    Ciphertext, CiphertextSize, Ciphertext::from_bytes;
    EncapsulationKey, PublicSize, EncapsulationKey::from_bytes;
    PreparedEncapsulationKey, PublicSize, |bytes| EncapsulationKey::from_bytes(bytes).map(|key| key.prepare());
}

macro_rules! private_keys {
    ($($type:ident),*) => {$(
        impl<S: KemSet<ExpandedBytes: AssocArraySize>> Serializable for $type<S> {
            type OutputSize = <S::ExpandedBytes as AssocArraySize>::Size;

            fn write_exact(&self, out: &mut [u8]) {
                scrubbing(|| out.copy_from_slice(&self.to_expanded_bytes()));
            }
        }

        /// Runs the checks of [`DecapsulationKey::from_expanded_bytes`]. For ML-KEM it takes the
        /// seed too.
        impl<S: KemSet<ExpandedBytes: AssocArraySize>> Deserializable for $type<S> {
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
