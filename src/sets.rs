//! The table of published sets, and the macro that makes a row of it.

use crate::hash::Fips202;
use crate::keys::kem_set;
use crate::params::{Encoding, Smaug128, Smaug192, Smaug256, Timer};

/// What a row names. A row may be written in another crate, by `hazmat::custom_set!`.
#[allow(unreachable_pub, reason = "only `hazmat` exports it")]
pub mod row {
    #[cfg(feature = "hazmat")]
    pub use crate::hash::Fips202;
    pub use crate::kem::{Instance, Kem};
    pub use crate::poly::pack::Bits;
    pub use crate::scheme::Sealed;
}

/// Makes `$set` a SMAUG-T parameter set. `$row` is the path to [`row`].
#[doc(hidden)]
#[macro_export]
macro_rules! __smaug_row {
    ($($row:ident)::+; $set:ty, $name:expr, $params:expr, $suite:ty) => {
        const _: () = {
            use $($row)::+::{Bits, Instance, Kem, Sealed};

            const PARAMS: $crate::params::Params = $params;

            impl $crate::params::SmaugSet for $set {
                const PARAMS: $crate::params::Params = PARAMS;
            }

            impl Instance for $set {
                type Q = Bits<{ PARAMS.q.ilog2() as usize }>;
                type P = Bits<{ PARAMS.p.ilog2() as usize }>;
                type P2 = Bits<{ PARAMS.p2.ilog2() as usize }>;
                type Draw = Bits<{ PARAMS.draw_bits() }>;
                type Suite = $suite;
            }

            $crate::__parameter_set! {
                $set: Sealed;
                sizes: Self,
                name: $name,
                scheme: Kem<Self, { PARAMS.k }>,
                seed: 64,
                message: PARAMS.message_len(),
                public: PARAMS.public_len(),
                expanded: PARAMS.secret_len() + 32 + PARAMS.public_len(),
                ciphertext: PARAMS.ciphertext_len(),
            }
        };
    };
}

macro_rules! published {
    ($($set:ident = $name:literal, $encoding:ident;)*) => {$(
        crate::__smaug_row!(row; $set, $name, $set::params(Encoding::$encoding), Fips202);
        kem_set!($set);
    )*};
}

published! {
    Timer = "TiMER", D2;
    Smaug128 = "SMAUG-T128", Plain;
    Smaug192 = "SMAUG-T192", Plain;
    Smaug256 = "SMAUG-T256", Plain;
}
