//! The table of sets under test.

use smaug_t::*;

use crate::fixture::Fixture;
use crate::modes::Mode;

/// Whether a tracker needs the portable back end of a vector build, which is not the code of a
/// portable build. The other checks reach it on an emulated processor.
const LIMITS_THE_BACK_END: bool =
    cfg!(all(smaug_taint = "valgrind", not(smaug_backend = "portable")));

/// Gives whether all passed.
pub fn check_each(mode: Mode) -> bool {
    let mut passed = mode.check::<Fixture<Smaug256>>() & mode.check::<crate::extras::Extras>();
    if LIMITS_THE_BACK_END {
        passed &= mode.check::<Fixture<hazmat::Portable<Smaug256>>>();
    }
    #[cfg(feature = "alloc")]
    {
        passed &= mode.check::<crate::usage::Usage>();
    }
    #[cfg(feature = "smaller-sets")]
    {
        passed &= mode.check::<Fixture<Timer>>();
        passed &= mode.check::<Fixture<Smaug128>>();
        passed &= mode.check::<Fixture<Smaug192>>();
        if LIMITS_THE_BACK_END {
            passed &= mode.check::<Fixture<hazmat::Portable<Timer>>>();
        }
    }
    #[cfg(feature = "hybrid")]
    {
        passed &= mode.check::<Fixture<hybrid::Hybrid<Smaug192>>>();
        // This takes the other X25519.
        if LIMITS_THE_BACK_END {
            passed &= mode.check::<Fixture<hazmat::Portable<hybrid::Hybrid<Smaug192>>>>();
        }
    }
    #[cfg(feature = "glue")]
    {
        passed &= mode.check::<crate::glue::Glue<Smaug256>>();
    }
    // The rest sample by rejection from public seeds, so no two traces are alike.
    if !matches!(mode, Mode::Trace(_)) {
        #[cfg(feature = "glue")]
        {
            passed &= mode.check::<crate::glue::Glue<related::ml_kem::MlKem1024>>();
        }
        #[cfg(feature = "related")]
        {
            use crate::single_use::SingleUse;

            passed &= mode.check::<Fixture<related::ml_kem::MlKem1024>>();
            // MemorySanitizer reports every AES instruction that is given a secret.
            if !cfg!(smaug_taint = "msan") {
                passed &= mode.check::<Fixture<related::suite_90s::Smaug256Nineties>>();
                passed &= mode.check::<Fixture<related::kyber::Kyber768Nineties>>();
            }
            passed &= mode.check::<Fixture<related::threebears::PapaBear>>();
            passed &= mode.check::<SingleUse<related::threebears::BabyBearEphem>>();
            passed &= mode.check::<SingleUse<related::tiger::Tiger128>>();
            passed &= mode.check::<SingleUse<related::tiger::Tiger256>>();
        }
    }
    passed
}
