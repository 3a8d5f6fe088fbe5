//! serde, with its own minimal formats. A real format's buffers are not this crate's to wipe.

use std::fmt::{self, Display, Write};

use serde::de::value::{BytesDeserializer, Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use smaug_t::DecapsulationKey;
use zeroize::Zeroizing;

use super::{Glue, GlueSet};
use crate::fixture::Fixture;
use crate::subject::{Named, keep};

pub struct Inputs {
    hex: Zeroizing<String>,
}

impl Inputs {
    pub fn new<S: GlueSet>(f: &Fixture<S>) -> Self {
        Self { hex: to_hex(f.key()) }
    }
}

fn to_hex<S: GlueSet>(key: &DecapsulationKey<S>) -> Zeroizing<String> {
    struct Serialized<'a, T>(&'a T);

    impl<T: Serialize> Display for Serialized<'_, T> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            self.0.serialize(f)
        }
    }

    let mut hex = Zeroizing::new(String::with_capacity(2 * S::DECAPSULATION_KEY_LEN));
    write!(hex, "{}", Serialized(key)).unwrap();
    hex
}

pub fn operations<S: GlueSet>() -> Vec<Named<Glue<S>>> {
    vec![
        ("serialize", |g| keep(&to_hex(g.fixture.key()))),
        ("deserialize hex", |g| {
            let hex = StrDeserializer::<Error>::new(&g.serde.hex);
            keep_key!(DecapsulationKey::<S>::deserialize(hex));
        }),
        #[cfg(feature = "alloc")]
        ("deserialize owned hex", |g| {
            let hex =
                serde::de::value::StringDeserializer::<Error>::new(String::clone(&g.serde.hex));
            keep_key!(DecapsulationKey::<S>::deserialize(hex));
        }),
        ("deserialize bytes", |g| {
            let bytes = BytesDeserializer::<Error>::new(&g.fixture.expanded);
            keep_key!(DecapsulationKey::<S>::deserialize(bytes));
        }),
    ]
}
