//! `Serialize` and `Deserialize`: lower-case hex in readable formats, bytes in binary ones.

use serdect::array::{deserialize_hex_or_bin, serialize_hex_lower_or_bin};
use serdect::serde::de::Error as _;
use serdect::serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::params::Bytes;
use crate::wipe::scrubbed;
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, SecretBytes};

impl<S: ParameterSet> Serialize for EncapsulationKey<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de, S: ParameterSet> Deserialize<'de> for EncapsulationKey<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        import::<S::PublicBytes, _, _>(deserializer, Self::from_bytes)
    }
}

impl<S: ParameterSet> Serialize for Ciphertext<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de, S: ParameterSet> Deserialize<'de> for Ciphertext<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        import::<S::CiphertextBytes, _, _>(deserializer, Self::from_bytes)
    }
}

/// Writes the expanded key. The serializer's buffers then hold the secret: wipe them.
impl<S: ParameterSet> Serialize for DecapsulationKey<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serialize_hex_lower_or_bin(&self.to_expanded_bytes(), serializer)
    }
}

/// Runs the checks of [`DecapsulationKey::from_expanded_bytes`]. The deserializer may leave copies
/// of the key in its own stack frames.
impl<'de, S: ParameterSet> Deserialize<'de> for DecapsulationKey<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scrubbed(S::DECAPSULATION_KEY_LEN + size_of::<Self>(), || {
            import::<S::ExpandedBytes, _, _>(deserializer, Self::from_expanded_bytes)
        })
    }
}

/// Reads at most a `B` and passes it to `parse`. `serdect` lets hex that is too short through,
/// so `parse` must check the length.
fn import<'de, B: Bytes, T, D: Deserializer<'de>>(
    deserializer: D,
    parse: fn(&[u8]) -> Result<T, Error>,
) -> Result<T, D::Error> {
    let is_hex = deserializer.is_human_readable();
    let mut buffer = SecretBytes::<B>::ZERO;
    match deserialize_hex_or_bin(buffer.0.as_mut(), deserializer) {
        Ok(bytes) => parse(bytes).map_err(D::Error::custom),
        // `serdect` reports hex that is too long as having an odd length.
        Err(cause) if is_hex => {
            Err(D::Error::custom(format_args!("expected {} hex digits: {cause}", 2 * B::LEN)))
        }
        Err(cause) => Err(cause),
    }
}
