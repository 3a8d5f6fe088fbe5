//! Branch-free comparisons.

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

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
    core::hint::black_box(difference(a, b)).ct_eq(&0)
}

/// Writes `if_set` to `out` when `choice` is set, and `otherwise` when it is not.
pub fn select(choice: Choice, if_set: &[u8], otherwise: &[u8], out: &mut [u8]) {
    for ((out, if_set), otherwise) in out.iter_mut().zip(if_set).zip(otherwise) {
        *out = u8::conditional_select(otherwise, if_set, choice);
    }
}
