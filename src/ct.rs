//! Comparisons and products whose time does not depend on their operands.

use core::hint::black_box;

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use crate::poly::for_eight;

/// 1 if `a < b`, otherwise 0. The difference must fit an `i16`.
#[inline(always)]
pub fn is_less(a: i16, b: i16) -> i16 {
    (a.wrapping_sub(b) as u16 >> 15) as i16
}

/// `|x|`, for `x > i16::MIN`.
#[inline(always)]
pub fn magnitude(x: i16) -> i16 {
    let sign = x >> 15;
    (x ^ sign).wrapping_sub(sign)
}

/// Without the M extension, a RISC-V core multiplies in a library loop that branches on each bit.
const HAS_MULTIPLIER: bool = !cfg!(all(target_arch = "riscv32", not(target_feature = "m")));

/// A number of `BITS` bits in two's complement, ready to multiply others.
pub struct Factor<const BITS: usize> {
    value: i32,
    /// Each bit as a mask, for a core with no multiplier.
    masks: [i32; BITS],
}

impl<const BITS: usize> Factor<BITS> {
    #[inline(always)]
    pub fn new(value: i32) -> Self {
        let mut factor = Self { value, masks: [0; BITS] };
        if !HAS_MULTIPLIER {
            for (bit, mask) in factor.masks.iter_mut().enumerate() {
                *mask = value << (31 - bit) >> 31;
            }
            // The barrier keeps the optimiser from turning the masks into branches.
            black_box(&mut factor.masks);
        }
        factor
    }

    /// The product, modulo 2^32.
    #[inline(always)]
    pub fn times(&self, x: i32) -> i32 {
        if HAS_MULTIPLIER {
            return x.wrapping_mul(self.value);
        }
        const { assert!(BITS <= 10) };
        let term = |bit: usize| match self.masks[..BITS - 1].get(bit) {
            Some(mask) => (x & mask) << bit,
            None => 0,
        };
        let mut sum = term(8).wrapping_sub((x & self.masks[BITS - 1]) << (BITS - 1));
        for_eight!(bit => sum = sum.wrapping_add(term(bit)));
        sum
    }
}

/// Zero if and only if two strings of one length are equal.
///
/// `subtle` puts a barrier on every byte of a slice, which would cost more than a polynomial
/// product. This folds first, and the caller puts the barrier on the result.
#[inline(always)]
pub fn difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a ^ b))
}

/// Whether two strings of one length are equal.
pub fn equal(a: &[u8], b: &[u8]) -> Choice {
    black_box(difference(a, b)).ct_eq(&0)
}

/// Writes `if_set` to `out` when `choice` is set, and `otherwise` when it is not.
pub fn select(choice: Choice, if_set: &[u8], otherwise: &[u8], out: &mut [u8]) {
    for ((out, if_set), otherwise) in out.iter_mut().zip(if_set).zip(otherwise) {
        *out = u8::conditional_select(otherwise, if_set, choice);
    }
}
