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
//! [`Error::HashMismatch`](crate::Error::HashMismatch) for a decapsulation key.
//!
//! This implementation has no FIPS validation.

mod compress;
pub(crate) mod pke;
mod sampler;

use crate::hash::{Fips202, Function, Job};
use crate::kem::rules::Rules;

/// The rules of FIPS 203 at rank `K`.
#[doc(hidden)]
pub struct Fips203<const K: usize>;

impl<const K: usize> Rules for Fips203<K> {
    const SEED_DRAWS: &'static [usize] = &[64];
    const SEED_SUFFIX: &'static [u8] = &[K as u8];
    const KYBER_LAYOUT: bool = true;
    const G: Function = Function::WideDigest;
    const COINS_HALF: usize = 1;

    #[inline(always)]
    fn rejection_job<'a>(z: &'a [u8], ciphertext: &'a [u8], hash: &'a mut [u8; 64]) -> Job<'a> {
        Job::new(Function::Derive, [z, ciphertext], &mut hash[32..])
    }
}

/// Declares sets of the Kyber family from their rank, rules and suite.
macro_rules! kyber_family {
    ($($(#[$doc:meta])* $set:ident = $name:literal, $k:literal, $rules:ty, $suite:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set;

        const _: () = {
            use $crate::poly::pack::Width;
            use $crate::related::ml_kem::pke::{Key, KyberPke, Level, Rank};

            impl $crate::ParameterSet for $set {
                $crate::__set_items! {
                    name: $name,
                    scheme: $crate::kem::fo::Fo<KyberPke<$rules, $suite, $k>>,
                    seed: 64,
                    message: 32,
                    public: $k * Key::LEN + 32,
                    private: $k * Key::LEN + 32,
                    ciphertext: $k * <Rank<$k> as Level>::U::LEN + <Rank<$k> as Level>::V::LEN,
                    digest: 32,
                }
            }
        };

        $crate::kem::traits::kem_set!($set);
    )*};
}

#[cfg(feature = "kyber")]
pub(crate) use kyber_family;

kyber_family! {
    /// ML-KEM-512: NIST level 1.
    MlKem512 = "ML-KEM-512", 2, Fips203<2>, Fips202;
    /// ML-KEM-768: NIST level 3.
    MlKem768 = "ML-KEM-768", 3, Fips203<3>, Fips202;
    /// ML-KEM-1024: NIST level 5.
    MlKem1024 = "ML-KEM-1024", 4, Fips203<4>, Fips202;
}
