//! ML-KEM, as FIPS 203 defines it, behind the same key types as SMAUG-T.
//!
//! ```
//! use smaug_t::related::ml_kem::MlKem768;
//! use smaug_t::{DecapsulationKey, rand_core::UnwrapErr};
//!
//! let mut rng = UnwrapErr(getrandom::SysRng);
//! let dk = DecapsulationKey::<MlKem768>::generate_from_rng(&mut rng);
//! let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng);
//! assert_eq!(dk.decapsulate(&ciphertext), key);
//! ```
//!
//! The seed is `d || z`, and the expanded key is the standard's `dk`. Imports make the standard's
//! checks: [`Error::CoefficientRange`](crate::Error::CoefficientRange) for an encapsulation key,
//! also when it is inside a decapsulation key, and
//! [`Error::HashMismatch`](crate::Error::HashMismatch) for a decapsulation key. They also refuse a
//! secret that does not fit its public key, as [`Error::ForeignPublicKey`](crate::Error::ForeignPublicKey).
//!
//! This implementation has no FIPS validation.

mod compress;
pub(crate) mod fo;
mod pke;
mod sampler;

use crate::hash::{Fips202, Suite};
use crate::poly::pack::Width;
use crate::scheme::ParameterSet;

mod member {
    use super::*;

    /// A set of the Kyber family, besides its rank.
    pub trait Member: ParameterSet {
        /// Whether it hashes as Kyber does, and not as ML-KEM.
        const IS_ROUND_3: bool;

        /// `2 eta_1`.
        type Eta1: Width;
        /// `d_u`.
        type U: Width;
        /// `d_v`.
        type V: Width;
        type Suite: Suite;
    }
}

pub(crate) use self::member::Member;

/// Declares sets of the Kyber family. The other parameters follow from the rank.
macro_rules! kyber_family {
    (is_round_3: $round_3:literal; $($(#[$doc:meta])* $set:ident = $name:literal, $k:literal, $suite:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set;

        const _: () = {
            use $crate::poly::pack::Bits;
            use $crate::related::ml_kem::{Member, fo::Kyber};

            const D_U: usize = if $k == 4 { 11 } else { 10 };
            const D_V: usize = if $k == 4 { 5 } else { 4 };

            impl Member for $set {
                const IS_ROUND_3: bool = $round_3;

                type Eta1 = Bits<{ if $k == 2 { 6 } else { 4 } }>;
                type U = Bits<D_U>;
                type V = Bits<D_V>;
                type Suite = $suite;
            }

            $crate::__parameter_set! {
                $set: $crate::scheme::Sealed;
                sizes: Self,
                name: $name,
                scheme: Kyber<Self, $k>,
                seed: 64,
                message: 32,
                public: 384 * $k + 32,
                expanded: 768 * $k + 96,
                ciphertext: 32 * ($k * D_U + D_V),
            }
        };

        $crate::keys::kem_set!($set);
    )*};
}

#[cfg(feature = "kyber")]
pub(crate) use kyber_family;

kyber_family! {
    is_round_3: false;
    /// ML-KEM-512: NIST level 1.
    MlKem512 = "ML-KEM-512", 2, Fips202;
    /// ML-KEM-768: NIST level 3.
    MlKem768 = "ML-KEM-768", 3, Fips202;
    /// ML-KEM-1024: NIST level 5.
    MlKem1024 = "ML-KEM-1024", 4, Fips202;
}
