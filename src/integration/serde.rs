//! `Serialize` and `Deserialize`: lower-case hex in readable formats, bytes in binary ones.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::keys::SecretForm;
use crate::params::Bytes;
use crate::wipe::{scrubbed, wipe};
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet};

impl<S: ParameterSet> Serialize for EncapsulationKey<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        write(self.as_bytes(), serializer)
    }
}

impl<'de, S: ParameterSet> Deserialize<'de> for EncapsulationKey<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<S, S::PublicBytes, _, _>(deserializer, "encapsulation key", Self::from_bytes)
    }
}

impl<S: ParameterSet> Serialize for Ciphertext<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        write(self.as_bytes(), serializer)
    }
}

impl<'de, S: ParameterSet> Deserialize<'de> for Ciphertext<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<S, S::CiphertextBytes, _, _>(deserializer, "ciphertext", Self::from_bytes)
    }
}

/// Writes the expanded key. The serializer's buffers then hold the secret: wipe them.
impl<S: ParameterSet> Serialize for DecapsulationKey<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        scrubbed::<S::ExpandedBytes, _>(|| {
            let mut expanded = S::ExpandedBytes::zeros();
            self.export(&mut expanded);
            write(expanded.as_ref(), serializer)
        })
    }
}

/// Runs the checks of [`DecapsulationKey::from_expanded_bytes`]. The deserializer may leave copies
/// of the key in its own buffers and stack frames.
impl<'de, S: ParameterSet> Deserialize<'de> for DecapsulationKey<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scrubbed::<(S::ExpandedBytes, [Self; 2]), _>(|| {
            read::<S, S::ExpandedBytes, _, _>(
                deserializer,
                "decapsulation key",
                Self::from_expanded_bytes,
            )
        })
    }
}

fn write<W: Serializer>(bytes: &[u8], serializer: W) -> Result<W::Ok, W::Error> {
    if serializer.is_human_readable() {
        serializer.collect_str(&Hex(bytes))
    } else {
        serializer.serialize_bytes(bytes)
    }
}

/// `base16ct::HexDisplay` makes a call to the serializer for every byte.
struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = [0; 512];
        let outcome = self.0.chunks(digits.len() / 2).try_for_each(|chunk| {
            f.write_str(base16ct::lower::encode_str(chunk, &mut digits).map_err(|_| fmt::Error)?)
        });
        // The format's frames may have put this below what is erased.
        wipe(&mut digits);
        outcome
    }
}

fn read<'de, S: ParameterSet, B: Bytes, T, D: Deserializer<'de>>(
    deserializer: D,
    item: &'static str,
    parse: fn(&[u8]) -> Result<T, Error>,
) -> Result<T, D::Error> {
    let visitor = HexOrBytes::<B, T> { set: S::NAME, item, parse, bytes: PhantomData };
    if deserializer.is_human_readable() {
        deserializer.deserialize_str(visitor)
    } else {
        deserializer.deserialize_byte_buf(visitor)
    }
}

/// Takes either form, whichever was asked for. Serde's buffer for `tag`, `untagged` and `flatten`
/// always claims to be readable, and its default error for a string would quote the key.
struct HexOrBytes<B, T> {
    set: &'static str,
    item: &'static str,
    parse: fn(&[u8]) -> Result<T, Error>,
    bytes: PhantomData<B>,
}

impl<B: Bytes, T> Visitor<'_> for HexOrBytes<B, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} {} of {} bytes", self.set, self.item, B::LEN)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<T, E> {
        (self.parse)(bytes).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<T, E> {
        let Self { set, item, .. } = self;
        let refusal = |fault| E::custom(format_args!("the {set} {item} {fault}"));
        let actual = base16ct::decoded_len(digits.as_bytes())
            .map_err(|_| refusal("has an odd number of hex digits"))?;
        if actual != B::LEN {
            return Err(E::custom(Error::Length { item, set, expected: B::LEN, actual }));
        }
        let mut bytes = B::zeros();
        let outcome = base16ct::mixed::decode(digits, bytes.as_mut())
            .map_err(|_| refusal("is not hex"))
            .and_then(|bytes| self.visit_bytes(bytes));
        // As in `Hex`.
        wipe(&mut bytes);
        outcome
    }

    // The defaults of these two would free the secret that they are handed without wiping it.
    #[cfg(all(feature = "alloc", not(target_os = "none")))]
    fn visit_byte_buf<E: de::Error>(self, mut bytes: alloc::vec::Vec<u8>) -> Result<T, E> {
        let outcome = self.visit_bytes(&bytes);
        zeroize::zeroize_bytes(&mut bytes);
        outcome
    }

    #[cfg(all(feature = "alloc", not(target_os = "none")))]
    fn visit_string<E: de::Error>(self, digits: alloc::string::String) -> Result<T, E> {
        let outcome = self.visit_str(&digits);
        zeroize::zeroize_bytes(&mut digits.into_bytes());
        outcome
    }
}
