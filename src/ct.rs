//! Comparisons and products whose time does not depend on their operands.

use core::hint::black_box;

use subtle::{Choice, ConstantTimeEq};

use crate::error::Error;
use crate::taint::declassify;
use crate::target::CAN_MULTIPLY;

/// Repeats `$body` with each value of `$i`. A loop would survive `opt-level = "s"`, and in the
/// hottest code take several times the instructions.
macro_rules! for_each_of {
    ($i:ident in [$($index:literal)*] => $body:expr) => {$({
        let $i: usize = $index;
        $body;
    })*};
}

/// The same from 0 to 7.
macro_rules! for_eight {
    ($i:ident => $body:expr) => {
        $crate::ct::for_each_of!($i in [0 1 2 3 4 5 6 7] => $body)
    };
}

pub(crate) use {for_each_of, for_eight};

/// 1 if `a < b`, otherwise 0. The difference must fit an `i16`.
#[inline(always)]
pub(crate) fn is_less(a: i16, b: i16) -> i16 {
    (a.wrapping_sub(b) as u16 >> 15) as i16
}

/// `|x|`, for `x > i16::MIN`.
#[inline(always)]
pub(crate) fn magnitude(x: i16) -> i16 {
    let sign = x >> 15;
    (x ^ sign).wrapping_sub(sign)
}

/// A number of `WIDTH` bits in two's complement, ready to multiply others.
pub(crate) struct SmallInt<const WIDTH: usize, const MULTIPLIES: bool = CAN_MULTIPLY> {
    value: i32,
    /// Each bit as a mask, for a core with no multiplier.
    masks: [i32; WIDTH],
}

impl<const WIDTH: usize, const MULTIPLIES: bool> SmallInt<WIDTH, MULTIPLIES> {
    #[inline(always)]
    pub(crate) fn new(value: i32) -> Self {
        let mut number = Self { value, masks: [0; WIDTH] };
        if !MULTIPLIES {
            for (bit, mask) in number.masks.iter_mut().enumerate() {
                *mask = value << (31 - bit) >> 31;
            }
            // The barrier keeps the optimiser from turning the masks into branches.
            black_box(&mut number.masks);
        }
        number
    }

    /// The product, modulo 2^32.
    #[inline(always)]
    pub(crate) fn times(&self, x: i32) -> i32 {
        if MULTIPLIES {
            return x.wrapping_mul(self.value);
        }
        const { assert!(WIDTH <= 10) };
        let term = |bit: usize| match self.masks[..WIDTH - 1].get(bit) {
            Some(mask) => (x & mask) << bit,
            None => 0,
        };
        let mut sum = term(8).wrapping_sub((x & self.masks[WIDTH - 1]) << (WIDTH - 1));
        for_eight!(bit => sum = sum.wrapping_add(term(bit)));
        sum
    }
}

/// Zero if and only if two strings of one length are equal.
///
/// `subtle` puts a barrier on every byte of a slice, which would cost more than a polynomial
/// product. This folds first, and the caller puts the barrier on the result.
#[inline(always)]
pub(crate) fn difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a ^ b))
}

/// Whether two strings of one length are equal.
pub(crate) fn equal(a: &[u8], b: &[u8]) -> Choice {
    black_box(difference(a, b)).ct_eq(&0)
}

/// Replaces `value` by `other` if `choice` is set.
#[inline(always)]
pub(crate) fn assign_if(choice: Choice, value: &mut [u8], other: &[u8]) {
    // `subtle`'s own negation would branch on the choice in a build with overflow checks.
    let mask = choice.unwrap_u8().wrapping_neg();
    for (value, other) in value.iter_mut().zip(other) {
        *value ^= mask & (*value ^ other);
    }
}

/// Turns a check on an imported key into its result.
#[allow(dead_code, reason = "only the hybrid and the related schemes call it")]
pub(crate) fn require(
    mut holds: Choice,
    otherwise: &'static Result<(), Error>,
) -> Result<(), Error> {
    // Public: the caller receives the verdict.
    declassify(&mut holds);
    // A result built on the stack, even `Ok`, could carry stale secrets out in its unused bytes.
    *core::hint::black_box(if holds.into() { &Ok(()) } else { otherwise })
}
