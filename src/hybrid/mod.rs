//! X25519 and a SMAUG-T set as one KEM, which stays secret as long as either of the two holds.
//!
//! [`Hybrid<S>`] is a [`ParameterSet`], so it has every key type and method that `S` has.
//!
//! ```
//! use smaug_t::{DecapsulationKey, Smaug192, hybrid::Hybrid, rand_core::UnwrapErr};
//!
//! let mut rng = UnwrapErr(getrandom::SysRng);
//! let key = DecapsulationKey::<Hybrid<Smaug192>>::generate_from_rng(&mut rng);
//! let (ciphertext, shared) = key.encapsulation_key().encapsulate_with_rng(&mut rng);
//! assert_eq!(key.decapsulate(&ciphertext), shared);
//! ```
//!
//! **The construction is this crate's own**, not a standard. `docs/integration.md` specifies it.

mod scheme;
mod x25519;

use core::marker::PhantomData;

use self::scheme::{Combined, Joined};
use crate::keys::kem_set;
use crate::params::{Bytes, ParameterSet, Smaug128, Smaug192, Smaug256, Timer};

const X25519_LEN: usize = size_of::<x25519::Element>();

/// The set `S` joined to X25519. Its seed has 64 bytes. Its encapsulation key and its ciphertext
/// are 32 bytes longer than those of `S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hybrid<S>(PhantomData<S>);

macro_rules! hybrids {
    ($($set:ty = $name:literal,)*) => {$(
        crate::__parameter_set! {
            Hybrid<$set>: crate::scheme::Sealed;
            sizes: Self,
            name: $name,
            scheme: Combined<Self>,
            seed: 64,
            message: <$set as ParameterSet>::Message::LEN + X25519_LEN,
            public: <$set>::ENCAPSULATION_KEY_LEN + X25519_LEN,
            expanded: <$set>::DECAPSULATION_KEY_LEN + 2 * X25519_LEN,
            ciphertext: <$set>::CIPHERTEXT_LEN + X25519_LEN,
        }

        impl Joined for Hybrid<$set> {
            type Inner = <$set as ParameterSet>::Scheme;
            type InnerSecret = [u8; <$set>::DECAPSULATION_KEY_LEN - <$set>::ENCAPSULATION_KEY_LEN];
            type Label = [u8; $name.len()];

            const LABEL: &Self::Label = $name.as_bytes().first_chunk().unwrap();
        }

        kem_set!(Hybrid<$set>);
    )*};
}

// The name is also the label that the combiner hashes.
hybrids! {
    Timer = "TiMER+X25519",
    Smaug128 = "SMAUG-T128+X25519",
    Smaug192 = "SMAUG-T192+X25519",
    Smaug256 = "SMAUG-T256+X25519",
}
