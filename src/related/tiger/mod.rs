//! TiGER v3.0, the ring-based scheme that merged with SMAUG to make SMAUG-T. **For research only.**
//!
//! **It is not claimed to be secure against chosen ciphertexts.** Wrong bits come in bursts, which
//! the paper's failure rate does not allow for. A sender can search for ciphertexts that are
//! likelier to fail, and failures leak the key. So its keys are [`SingleUseKey`]s.
//!
//! This is the scheme of the paper, in constant time. It does not interoperate with the authors'
//! code, whose sampler repeats positions and drops most of the noise.
//!
//! ```
//! use smaug_t::related::{single_use::SingleUseKey, tiger::Tiger128};
//!
//! let mut rng = getrandom::SysRng;
//! let key = SingleUseKey::<Tiger128>::try_generate_from_rng(&mut rng)?;
//! let (ciphertext, shared) = key.encapsulation_key().try_encapsulate_with_rng(&mut rng)?;
//! assert_eq!(key.decapsulate(&ciphertext), shared);
//! # Ok::<(), getrandom::Error>(())
//! ```
//!
//! A key cannot decapsulate twice:
//!
//! ```compile_fail,E0382
//! # use smaug_t::related::{single_use::*, tiger::Tiger128};
//! fn twice(key: SingleUseKey<Tiger128>, ciphertext: &SingleUseCiphertext<Tiger128>) {
//!     key.decapsulate(ciphertext);
//!     key.decapsulate(ciphertext);
//! }
//! ```
//!
//! Nor can it be cloned:
//!
//! ```compile_fail,E0599
//! # use smaug_t::related::{single_use::*, tiger::Tiger128};
//! fn copy(key: SingleUseKey<Tiger128>) {
//!     let _ = key.clone();
//! }
//! ```
//!
//! And there is no reusable key, whether asked for directly or through the set that does the work:
//!
//! ```compile_fail,E0277
//! let key: smaug_t::DecapsulationKey<smaug_t::related::tiger::Tiger128>;
//! ```
//!
//! ```compile_fail,E0624
//! fn reusable<S: smaug_t::related::single_use::SingleUseSet>() {
//!     let key: smaug_t::DecapsulationKey<S::Inner>;
//! }
//! ```
//!
//! [`SingleUseKey`]: super::single_use::SingleUseKey

#[cfg(test)]
mod authors;
mod kem;
mod pke;
mod ring;
mod sampler;
mod xef;

use self::kem::Tiger;
use self::pke::{Instance, Paper, SEED_LEN};
use self::sampler::{Weight, blocks};
use self::xef::Code;
use super::single_use::single_use_set;
use crate::poly::N;
use crate::poly::pack::{Bits, Width};

/// `degree` is `256 K`. Each weight comes with the draws that reach it, except with a chance
/// below `2^-128`, `2^-192` or `2^-256` according to the set.
macro_rules! tigers {
    ($(
        $(#[$doc:meta])* $set:ident = $name:literal, degree $n:literal, c1 $kappa:literal bits, $code:ident,
        secret $h:literal in $draws:literal, e1 $h1:literal in $draws1:literal, e2 $h2:literal in $draws2:literal;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set;

        impl Instance for $set {
            type Position = Bits<{ usize::ilog2($n) as usize }>;
            type C1 = Bits<$kappa>;
            const CODE: Code = Code::$code;
            type Secret = blocks!($h in $draws);
            type E1 = blocks!($h1 in $draws1);
            type E2 = blocks!($h2 in $draws2);
            type PackedSecret = [u8; <$set as Instance>::SECRET_LEN];
            type Seed = [u8; 2 * SEED_LEN + Code::$code.message_len];
            type Message = [u8; Code::$code.message_len];
            type Public = [u8; SEED_LEN + $n / N * pke::B::LEN];
            type Ciphertext = [u8; $n / N * (Bits::<$kappa>::LEN + pke::C2::LEN)];
        }

        single_use_set! {
            $set;
            name: $name,
            scheme: Tiger<$set, Paper, { $n / N }>,
            seed: size_of::<<$set as Instance>::Seed>(),
            message: size_of::<<$set as Instance>::Message>(),
            public: size_of::<<$set as Instance>::Public>(),
            expanded: <$set as Instance>::SECRET_LEN + size_of::<(<$set as Instance>::Message, <$set as Instance>::Public)>(),
            ciphertext: size_of::<<$set as Instance>::Ciphertext>(),
        }
    )*};
}

tigers! {
    /// TiGER128. Its message is only 128 bits.
    Tiger128 = "TiGER128", degree 512, c1 7 bits, XE3, secret 104 in 202, e1 32 in 72, e2 32 in 72;
    /// TiGER192.
    Tiger192 = "TiGER192", degree 1024, c1 7 bits, XE5, secret 116 in 213, e1 32 in 77, e2 32 in 77;
    /// TiGER256.
    Tiger256 = "TiGER256", degree 1024, c1 8 bits, XE5, secret 184 in 361, e1 256 in 506, e2 32 in 90;
}
