//! The table of sets under test.

/// Calls a generic check on each set's [`Subject`](crate::subject::Subject), and gives whether all
/// passed.
macro_rules! for_each_set {
    ($($check:ident)::+) => {{
        use smaug_t::*;

        use crate::fixture::Fixture;

        let mut passed = $($check)::+::<crate::extras::Extras>();
        macro_rules! check {
            ($subject:ident<$set:ty>) => {
                passed &= $($check)::+::<$subject<$set>>();
                // A vector build also holds a portable back end, for processors without AVX2. That
                // is not the code of a portable build, which streams its hashes.
                #[cfg(not(any(smaug_backend = "portable", smaug_taint = "msan")))]
                {
                    passed &= $($check)::+::<$subject<hazmat::Portable<$set>>>();
                }
            };
        }
        check!(Fixture<Timer>);
        check!(Fixture<Smaug128>);
        check!(Fixture<Smaug192>);
        check!(Fixture<Smaug256>);
        #[cfg(feature = "related")]
        {
            use crate::single_use::SingleUse;

            check!(Fixture<hybrid::Hybrid<Smaug192>>);
            check!(Fixture<related::ml_kem::MlKem1024>);
            // MemorySanitizer reports every AES instruction that is given a secret.
            #[cfg(not(smaug_taint = "msan"))]
            {
                check!(Fixture<related::suite_90s::Smaug256Nineties>);
                check!(Fixture<related::kyber::Kyber768Nineties>);
            }
            check!(Fixture<related::threebears::PapaBear>);
            check!(SingleUse<related::threebears::BabyBearEphem>);
            check!(SingleUse<related::tiger::Tiger128>);
            check!(SingleUse<related::tiger::Tiger256>);
        }
        passed
    }};
}

pub(crate) use for_each_set;
