//! The vector back ends, and the choice among them.
//!
//! Each instruction set supplies a few primitives, listed in `kernels.rs`, and receives the shared
//! kernels from macros. The rest of the crate reaches them through [`Backend`].

#![allow(unsafe_code)]
#![cfg_attr(
    not(all(
        not(smaug_backend = "portable"),
        any(target_feature = "sse2", target_feature = "neon"),
        any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")),
    )),
    allow(dead_code, unused_imports, unused_macros, reason = "no back end takes the kernels")
)]

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(smaug_backend = "portable")))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(smaug_backend = "portable")))]
mod avx512;
mod backend;
// The analysis covers every vector width from one host, but needs a vector build's `Operand`.
#[cfg(all(test, target_arch = "x86_64", not(smaug_backend = "portable")))]
mod bounds;
#[cfg(feature = "ml-kem")]
pub(crate) mod field;
mod kernels;
#[cfg(test)]
mod meanings;
mod modular;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
#[cfg(not(smaug_backend = "portable"))]
mod neon;
mod ntt;
mod pack;
mod product;
#[cfg(feature = "ml-kem")]
mod scalar;
mod scratch;
mod tables;

pub(crate) use self::backend::Backend;
pub use self::backend::backend;
pub(crate) use self::scratch::Scratch;

/// A value that starts on a cache line. A vector that straddles two is slow to store and load again.
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// Aligns the enclosing function's frame to a cache line.
///
/// The compiler does so only for a function with an aligned local. In any other it spills vectors
/// to places that may straddle two lines.
macro_rules! align_frame {
    () => {
        let anchor = $crate::simd::Aligned(core::mem::MaybeUninit::<u8>::uninit());
        zeroize::optimization_barrier(&anchor);
    };
}

pub(crate) use align_frame;
