//! The vector back ends: the only `unsafe` code in a user's build.
//!
//! Each instruction set supplies a few primitives, listed in `kernels.rs`, and receives the shared
//! kernels from macros. A token proves that the processor has the instructions.
//!
//! The gates name `sse2` and `neon` because soft-float targets lack them, and would turn the
//! intrinsics into slow scalar code.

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
// The analysis covers every vector width from one host, but needs a vector build's `Operand`.
#[cfg(all(test, target_arch = "x86_64", not(smaug_backend = "portable")))]
mod bounds;
#[cfg(feature = "ml-kem")]
pub mod field;
mod kernels;
mod modular;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
#[cfg(not(smaug_backend = "portable"))]
mod neon;
mod ntt;
mod pack;
mod product;
#[cfg(feature = "ml-kem")]
mod scalar;
mod tables;

use crate::poly::pack::Width;
use crate::poly::{Multiplier, Operand, Poly};

/// Aligns the enclosing function's frame to a cache line.
///
/// The compiler does so only for a function with an aligned local. In any other it spills vectors
/// to slots that may straddle two lines.
macro_rules! align_frame {
    () => {
        #[repr(align(64))]
        struct Anchor(#[allow(dead_code)] core::mem::MaybeUninit<u8>);
        let anchor = Anchor(core::mem::MaybeUninit::uninit());
        zeroize::optimization_barrier(&anchor);
    };
}

pub(crate) use align_frame;

/// Declares the instruction sets, widest first: `Token(module, name, vector bits)`.
macro_rules! instruction_sets {
    ($(#[cfg($gate:meta)] $token:ident($module:ident, $name:literal, $bits:literal),)*) => {
        /// Whether this build has a vector back end. Such builds spend stack on speed; the others
        /// hash on demand and keep secrets packed.
        pub const WIDE: bool = cfg!(all(any($($gate),*), not(smaug_backend = "portable")));

        /// A vector back end that this processor can run. Has no values unless [`WIDE`].
        #[derive(Clone, Copy)]
        pub enum Simd {
            $(#[cfg(all($gate, not(smaug_backend = "portable")))] $token($module::$token),)*
        }

        #[allow(unused_variables, reason = "without a back end, every match is empty")]
        impl Simd {
            /// The widest available back end whose vectors have at most `max_bits`.
            #[inline]
            pub fn detect(max_bits: usize) -> Option<Self> {
                $(#[cfg(all($gate, not(smaug_backend = "portable")))]
                if $bits <= max_bits && let Some(token) = $module::$token::detect() {
                    return Some(Self::$token(token));
                })*
                None
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(#[cfg(all($gate, not(smaug_backend = "portable")))] Self::$token(_) => $name,)*
                }
            }
        }

        macro_rules! dispatch {
            ($simd:expr, |$isa:pat_param| $call:expr) => {
                match $simd {
                    $(#[cfg(all($gate, not(smaug_backend = "portable")))] Simd::$token($isa) => $call,)*
                }
            };
        }
    };
}

instruction_sets! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx512(avx512, "avx512", 512),
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2(avx2, "avx2", 256),
    #[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"))]
    Neon(neon, "neon", 128),
}

/// [`Backend`](crate::backend::Backend) documents these.
#[allow(unused_variables, reason = "without a back end, every match is empty")]
#[allow(clippy::extra_unused_type_parameters, reason = "likewise")]
impl Simd {
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, |isa| isa.vectorised(work))
    }

    #[inline]
    pub fn unpack<W: Width, const CENTRED: bool>(self, bytes: &[u8], poly: &mut Poly) {
        dispatch!(self, |isa| isa.unpack::<W, CENTRED>(bytes, poly))
    }

    #[inline]
    pub fn pack<W: Width>(self, poly: &Poly, bytes: &mut [u8]) {
        dispatch!(self, |isa| isa.pack::<W>(poly, bytes))
    }

    #[inline]
    pub fn operand(self, poly: &Poly, out: &mut Operand) {
        dispatch!(self, |isa| isa.operand(poly, out))
    }

    #[inline]
    pub fn multiplier(self, poly: &Poly, out: &mut Multiplier) {
        dispatch!(self, |isa| isa.multiplier(poly, out))
    }

    #[inline]
    pub fn dot<const K: usize>(
        self,
        public: &[Operand; K],
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        dispatch!(self, |isa| isa.dot(public, secret, out))
    }
}

/// The arithmetic modulo 3329 of a vector back end, or failing that the scalar one.
#[cfg(feature = "ml-kem")]
#[allow(unused_variables, unreachable_code, reason = "without a back end, the match is empty")]
#[inline]
pub fn field(simd: &Option<Simd>) -> &dyn field::Field {
    let Some(simd) = simd else { return &scalar::Scalar };
    dispatch!(*simd, |ref isa| isa)
}
