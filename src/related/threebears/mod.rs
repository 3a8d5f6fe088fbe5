//! ThreeBears, as submitted to round 2 of NIST's process: Module-LWE over the integers modulo
//! `2^3120 - 2^1560 - 1`. It did not advance to round 3, so it is here for research.
//!
//! | reusable key | single-use key | claimed level | encapsulation key | ciphertext |
//! |---|---|---|---|---|
//! | [`BabyBear`] | [`BabyBearEphem`] | 1 | 804 | 917 |
//! | [`MamaBear`] | [`MamaBearEphem`] | 3 | 1194 | 1307 |
//! | [`PapaBear`] | [`PapaBearEphem`] | 5 | 1584 | 1697 |
//!
//! The author's 40-byte secret key is the seed here. The expanded key is that seed followed by the
//! public key, which saves decapsulation from deriving it again. `hybrid-array` lacks these
//! lengths, so the sets do not implement the traits of the `kem` crate.
//!
//! The arithmetic needs a constant-time 32 by 32 to 64-bit product, which a Cortex-M3 lacks.
//! Using a set on such a core is a compile error.
//!
//! ```
//! use smaug_t::DecapsulationKey;
//! use smaug_t::related::single_use::SingleUseKey;
//! use smaug_t::related::threebears::{MamaBear, MamaBearEphem};
//!
//! let mut rng = getrandom::SysRng;
//! let key = DecapsulationKey::<MamaBear>::try_generate_from_rng(&mut rng)?;
//! let (ciphertext, shared) = key.encapsulation_key().try_encapsulate_with_rng(&mut rng)?;
//! assert_eq!(key.decapsulate(&ciphertext), shared);
//!
//! let once = SingleUseKey::<MamaBearEphem>::try_generate_from_rng(&mut rng)?;
//! let (ciphertext, shared) = once.encapsulation_key().try_encapsulate_with_rng(&mut rng)?;
//! assert_eq!(once.decapsulate(&ciphertext), shared);
//! # Ok::<(), getrandom::Error>(())
//! ```
//!
//! The `Ephem` sets do not check ciphertexts, so they have no reusable key:
//!
//! ```compile_fail,E0277
//! use smaug_t::related::threebears::MamaBearEphem;
//!
//! let key: smaug_t::DecapsulationKey<MamaBearEphem>;
//! ```

mod hash;
mod kem;
mod melas;
mod ring;

use self::kem::{Bears, MESSAGE_LEN, SECRET_LEN, Variant};
use super::single_use::single_use_set;

macro_rules! reusable_set {
    ($set:ty; $($items:tt)*) => {
        crate::__parameter_set! {
            $set: crate::scheme::Sealed; sizes: crate::scheme::NoSizes, $($items)*
        }
    };
}

macro_rules! bears {
    ($kind:ident, $is_cca:literal; $($(#[$doc:meta])* $set:ident = $rank:literal, $variance:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set;

        impl Variant for $set {
            const VARIANCE: u8 = $variance;
            const IS_CCA: bool = $is_cca;

            type Public = [u8; kem::public_len($rank)];
            type Ciphertext = [u8; kem::ciphertext_len($rank)];
        }

        $kind! {
            $set;
            name: stringify!($set),
            scheme: Bears<$set, $rank>,
            seed: SECRET_LEN,
            message: MESSAGE_LEN,
            public: kem::public_len($rank),
            expanded: SECRET_LEN + kem::public_len($rank),
            ciphertext: kem::ciphertext_len($rank),
        }
    )*};
}

bears! {
    reusable_set, true;
    /// BabyBear: claimed NIST level 1.
    BabyBear = 2, 72;
    /// MamaBear: claimed NIST level 3.
    MamaBear = 3, 52;
    /// PapaBear: claimed NIST level 5.
    PapaBear = 4, 40;
}

bears! {
    single_use_set, false;
    /// BabyBear with more noise and no ciphertext check, for one decapsulation.
    BabyBearEphem = 2, 128;
    /// MamaBear with more noise and no ciphertext check, for one decapsulation.
    MamaBearEphem = 3, 112;
    /// PapaBear with more noise and no ciphertext check, for one decapsulation.
    PapaBearEphem = 4, 96;
}
