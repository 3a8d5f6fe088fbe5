//! What the tests, examples and benchmarks share.

#![allow(dead_code, unused_macros, unused_imports, reason = "each user takes a part")]

pub mod drbg;
pub mod known;
pub mod laws;

use std::io;

use shake::{ExtendableOutput, Shake128, Shake128Reader, Update, XofReader};
use smaug_t::params::Bytes;
use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};
use smaug_t::{DecapsulationKey, ParameterSet};

/// Implements the `rand_core` traits for a type with a `fill` method.
macro_rules! rng_from_fill {
    ($type:ty) => {
        impl smaug_t::rand_core::TryRng for $type {
            type Error = core::convert::Infallible;

            fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
                smaug_t::rand_core::utils::next_word_via_fill(self)
            }

            fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
                smaug_t::rand_core::utils::next_word_via_fill(self)
            }

            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
                self.fill(bytes);
                Ok(())
            }
        }

        impl smaug_t::rand_core::TryCryptoRng for $type {}
    };
}

pub(crate) use rng_from_fill;

/// A repeatable generator: the SHAKE128 stream of a label.
#[derive(Clone)]
pub struct Stream(Shake128Reader);

impl Stream {
    pub fn new(label: impl AsRef<[u8]>) -> Self {
        Self(Shake128::default().chain(label).finalize_xof())
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        self.0.read(bytes);
    }

    pub fn array<B: Bytes>(&mut self) -> B {
        let mut bytes = B::zeros();
        self.fill(bytes.as_mut());
        bytes
    }

    pub fn key<S: ParameterSet>(&mut self) -> DecapsulationKey<S> {
        DecapsulationKey::generate_from_rng(self)
    }
}

rng_from_fill!(Stream);

/// A generator that fails when its function returns `None`.
pub struct Fallible<F>(pub F);

impl<F: FnMut(&mut [u8]) -> Option<()>> TryRng for Fallible<F> {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        self.0(bytes).ok_or(io::Error::other("no entropy"))
    }
}

impl<F: FnMut(&mut [u8]) -> Option<()>> TryCryptoRng for Fallible<F> {}

/// Makes a `#[test]` of each generic function for each SMAUG-T set, or for each set listed.
macro_rules! test_each_set {
    ($($(#[$attribute:meta])* $test:ident),* $(,)?) => {
        $crate::common::test_each_set! {
            [timer: smaug_t::Timer, t128: smaug_t::Smaug128, t192: smaug_t::Smaug192, t256: smaug_t::Smaug256]
            $($(#[$attribute])* $test),*
        }
    };
    ($sets:tt $($(#[$attribute:meta])* $test:ident),* $(,)?) => {$(
        $crate::common::test_each_set!(@one $sets [$(#[$attribute])*] $test);
    )*};
    (@one [$($name:ident: $set:ty),* $(,)?] $attributes:tt $test:ident) => {
        mod $test {
            #[allow(unused_imports)]
            use super::*;
            $($crate::common::test_each_set!(@function $attributes $name $test $set);)*
        }
    };
    (@function [$($attribute:tt)*] $name:ident $test:ident $set:ty) => {
        #[test]
        $($attribute)*
        fn $name() {
            $test::<$set>();
        }
    };
}

pub(crate) use test_each_set;

/// Calls a generic function once for each back end that the processor has.
macro_rules! on_each_backend {
    ($function:ident::<$set:ty>($($argument:expr),*)) => {{
        use smaug_t::hazmat::{Portable, UpToAvx2};

        $function::<Portable<$set>>($($argument),*);
        if smaug_t::backend() == "avx512" {
            $function::<UpToAvx2<$set>>($($argument),*);
        }
        if smaug_t::backend() != "portable" {
            $function::<$set>($($argument),*);
        }
    }};
}

pub(crate) use on_each_backend;

/// The `width`-bit field number `index` of a little-endian bit string.
pub fn field(bytes: &[u8], width: usize, index: usize) -> i32 {
    let bit = |t: usize| i32::from(bytes[t / 8] >> (t % 8) & 1);
    (0..width).map(|t| bit(width * index + t) << t).sum()
}

/// Sets that field to `value` modulo `2^width`.
pub fn set_field(bytes: &mut [u8], width: usize, index: usize, value: i32) {
    for t in 0..width {
        let (byte, bit) = ((width * index + t) / 8, (width * index + t) % 8);
        bytes[byte] = bytes[byte] & !(1 << bit) | ((value >> t & 1) as u8) << bit;
    }
}
