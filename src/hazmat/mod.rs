//! Sharp tools, for tests and research. **None of them belongs in an ordinary protocol.**
//!
//! The feature also adds [`encapsulate_deterministic`](crate::EncapsulationKey::encapsulate_deterministic)
//! and [`from_expanded_bytes_unchecked`](crate::DecapsulationKey::from_expanded_bytes_unchecked).

pub mod cpa;
mod kernels;
mod limited;

/// Not part of the API: any release may change it.
#[doc(hidden)]
pub use self::kernels::for_each_kernel;
pub use self::limited::{Limited, Portable, UpToAvx2};
#[doc(inline)]
pub use crate::__custom_set as custom_set;
#[doc(hidden)]
pub use crate::sets::row;

/// Defines a parameter set from an unpublished `Smaug<K, Q, P, P2, HS, R>` combination.
///
/// **Nothing vouches for such a set's security or failure rate.** The name after the comma is
/// an [`Encoding`](crate::params::Encoding).
///
/// ```
/// use smaug_t::{DecapsulationKey, Smaug};
///
/// smaug_t::hazmat::custom_set!(pub Toy = Smaug<1, 1024, 256, 32, 64, 2>, Plain);
///
/// let key = DecapsulationKey::<Toy>::from_seed(&[1; 64]);
/// let (ciphertext, shared) = key.encapsulation_key().encapsulate_deterministic(&[2; 32]);
/// assert_eq!(key.decapsulate(&ciphertext), shared);
/// ```
///
/// The constraints are checked at compile time: `1 <= K <= 4`; `Q`, `P` and `P2` powers of two with
/// `2 <= P2 <= P <= Q`, `4 <= P` and `16 <= Q <= 2048`; `HS / K` a whole number from 1 to 256;
/// and `R` one of 2, 3 and 4.
///
/// ```compile_fail,E0080
/// // error: Q, P and P2 must be powers of two
/// smaug_t::hazmat::custom_set!(Odd = smaug_t::Smaug<2, 1000, 256, 32, 140, 2>, Plain);
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __custom_set {
    ($(#[$attribute:meta])* $visibility:vis $name:ident = $combination:ty, $encoding:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        $visibility struct $name;

        const _: () = {
            use $crate::hazmat::row;
            $crate::__smaug_row!(
                row;
                $name,
                stringify!($name),
                <$combination>::params($crate::params::Encoding::$encoding),
                row::Fips202
            );
        };
    };
}
