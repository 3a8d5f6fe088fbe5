//! Serde's derives ask their traits of every type parameter, so a set serializes, as its name.
//!
//! Only `Serialize` can be a supertrait. A derived `Deserialize<'de>` would find two bounds that
//! fit, its own and the supertrait, and the compiler refuses to choose.

use core::fmt;

use serde::de::{Error, Visitor};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Accepts this name and no other.
pub struct Expected(pub &'static str);

impl Visitor<'_> for Expected {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name {}", self.0)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<(), E> {
        // What was found is not quoted: in a record of another layout it could be a key.
        let refusal = || E::custom(format_args!("wrong parameter set: expected {}", self.0));
        (name == self.0).then_some(()).ok_or_else(refusal)
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __serde_by_name {
    ([$($generics:tt)*] $set:ty) => {
        const _: () = {
            use ::core::{default::Default, result::Result};
            use $crate::{__by_name as serde, ParameterSet};

            /// Writes the set's name.
            impl<$($generics)*> serde::Serialize for $set where Self: ParameterSet {
                fn serialize<W: serde::Serializer>(&self, to: W) -> Result<W::Ok, W::Error> {
                    to.serialize_str(<Self as ParameterSet>::NAME)
                }
            }

            /// Reads the set's name, and refuses any other.
            impl<'de, $($generics)*> serde::Deserialize<'de> for $set where Self: ParameterSet {
                fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    from.deserialize_str(serde::Expected(<Self as ParameterSet>::NAME))?;
                    Result::Ok(Default::default())
                }
            }
        };
    };
}
