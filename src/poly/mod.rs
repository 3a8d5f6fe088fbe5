//! The ring `Z[x]/(x^256 + 1)`: its elements, their byte form and their products.
//!
//! Every SMAUG-T modulus divides 2^16, so coefficients wrap freely and are reduced only when
//! they are packed.

pub mod karatsuba;
pub mod pack;

use core::ops::{Deref, DerefMut};

use crate::simd::WIDE;
use crate::wipe::Zero;

/// The number of coefficients in a polynomial.
pub const N: usize = 256;

/// The most products that one inner product may sum.
pub const MAX_RANK: usize = 4;

/// The largest magnitude of a public operand's centred coefficients.
pub const MAX_COEFFICIENT: i16 = 1024;

/// A polynomial, lowest coefficient first.
#[derive(Clone)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), repr(align(4)))]
pub struct Poly(pub [i16; N]);

impl Poly {
    /// Replaces each coefficient `c` by `f(c)`.
    #[inline(always)]
    pub fn apply(&mut self, f: impl Fn(i16) -> i16) {
        for c in &mut self.0 {
            *c = f(*c);
        }
    }

    /// Replaces each coefficient `c` by `f(c, d)`, where `d` is its partner in `other`.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, f: impl Fn(i16, i16) -> i16) {
        for (c, &d) in self.0.iter_mut().zip(&other.0) {
            *c = f(*c, d);
        }
    }
}

impl Zero for Poly {
    const ZERO: Self = Self([0; N]);
}

impl Deref for Poly {
    type Target = [i16; N];

    #[inline(always)]
    fn deref(&self) -> &[i16; N] {
        &self.0
    }
}

impl DerefMut for Poly {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i16; N] {
        &mut self.0
    }
}

/// A public polynomial, ready to be multiplied by the back end that made it.
///
/// A vector back end keeps a transform for each of its two primes. The portable one keeps the
/// coefficients in the first place.
pub type Operand = [Poly; if WIDE { 2 } else { 1 }];

/// A ternary polynomial, ready to multiply any number of [`Operand`]s.
#[derive(Clone)]
pub struct Multiplier {
    /// For the portable back end: two bits for each coefficient, in two's complement.
    pub packed: [u8; N / 4],
    /// For a vector back end: two twisted copies of the transform for each prime.
    pub twisted: [[Poly; 2]; if WIDE { 2 } else { 0 }],
}

impl Zero for Multiplier {
    const ZERO: Self = Self { packed: Zero::ZERO, twisted: Zero::ZERO };
}

/// Maps a coefficient modulo `2^from` to the nearest one modulo `2^to`. Ties go up.
#[inline(always)]
pub fn round(c: i16, from: usize, to: usize) -> i16 {
    let dropped = from - to;
    c.wrapping_add((1 << dropped) >> 1) >> dropped
}
