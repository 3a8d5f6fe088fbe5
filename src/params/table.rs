//! The table of published sets, and the macro that makes a row of it.

use super::{Encoding, Smaug};
use crate::hash::{Fips202, Suite};
use crate::kem::traits::kem_set;
use crate::poly::pack::Width;

/// The parameters that choose code, as types.
pub trait Instance: 'static {
    /// The bits of the modulus `Q`.
    type Q: Width;
    /// The bits of the modulus `P`.
    type P: Width;
    /// The bits of the modulus `P2`.
    type P2: Width;
    /// The hash functions.
    type Suite: Suite;
}

/// What a row names. A row may be written in another crate, by `hazmat::custom_set!`.
pub mod row {
    pub use super::Instance;
    #[cfg(feature = "hazmat")]
    pub use crate::hash::Fips202;
    pub use crate::kem::{cpa::Cpa, fo::Fo};
    pub use crate::poly::pack::Bits;
}

/// Makes `$set` a SMAUG-T parameter set. `$row` is the path to [`row`].
#[doc(hidden)]
#[macro_export]
macro_rules! __smaug_row {
    ($($row:ident)::+; $set:ty, $name:expr, $params:expr, $suite:ty) => {
        const _: () = {
            use $($row)::+::{Bits, Cpa, Fo, Instance};

            const PARAMS: $crate::params::Params = $params;

            impl $crate::params::SmaugSet for $set {
                const PARAMS: $crate::params::Params = PARAMS;
            }

            impl Instance for $set {
                type Q = Bits<{ PARAMS.q.ilog2() as usize }>;
                type P = Bits<{ PARAMS.p.ilog2() as usize }>;
                type P2 = Bits<{ PARAMS.p2.ilog2() as usize }>;
                type Suite = $suite;
            }

            impl $crate::ParameterSet for $set {
                $crate::__set_items! {
                    name: $name,
                    scheme: Fo<Cpa<Self, { PARAMS.k }>>,
                    seed: 64,
                    message: PARAMS.message_len(),
                    public: PARAMS.public_len(),
                    private: PARAMS.secret_len() + 32,
                    ciphertext: PARAMS.ciphertext_len(),
                }
            }
        };
    };
}

macro_rules! published {
    ($($(#[$doc:meta])* $alias:ident = $set:ty, $name:literal, $encoding:ident;)*) => {$(
        $(#[$doc])*
        pub type $alias = $set;
        crate::__smaug_row!(row; $alias, $name, <$set>::params(Encoding::$encoding), Fips202);
        kem_set!($alias);
    )*};
}

published! {
    /// TiMER: NIST level 1 with the shortest ciphertext. Its message is only 128 bits.
    Timer = Smaug<2, 1024, 256, 8, 140, 2>, "TiMER", D2;
    /// SMAUG-T128: NIST level 1.
    Smaug128 = Smaug<2, 1024, 256, 32, 140, 2>, "SMAUG-T128", Plain;
    /// SMAUG-T192: NIST level 3. Choose this one unless you have a reason not to.
    Smaug192 = Smaug<3, 2048, 512, 16, 264, 4>, "SMAUG-T192", Plain;
    /// SMAUG-T256: NIST level 5.
    Smaug256 = Smaug<4, 2048, 512, 128, 348, 3>, "SMAUG-T256", Plain;
}
