//! Uses SMAUG-T, and each scheme whose `use-` feature is on.

#![no_std]

use smaug_t::{DecapsulationKey, ParameterSet, Smaug128};

fn make_key<S: ParameterSet>(seed: &[u8]) -> bool {
    DecapsulationKey::<S>::from_seed_bytes(seed).is_ok()
}

/// The optimiser leaves a generic function alone until something exported needs it.
#[used]
pub static USES: &[fn(&[u8]) -> bool] = &[
    make_key::<Smaug128>,
    #[cfg(feature = "use-hybrid")]
    make_key::<smaug_t::hybrid::Hybrid<Smaug128>>,
    #[cfg(feature = "use-ml-kem")]
    make_key::<smaug_t::related::ml_kem::MlKem512>,
    #[cfg(feature = "use-threebears")]
    make_key::<smaug_t::related::threebears::BabyBear>,
];
