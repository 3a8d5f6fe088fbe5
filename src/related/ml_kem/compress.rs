//! Reduction and compression modulo 3329, with no division and in 16-bit lanes.

use crate::simd::field::Q;

/// `round(2^26 / Q)`.
const RECIPROCAL: i16 = (((1 << 26) + Q as i32 / 2) / Q as i32) as i16;

#[inline(always)]
fn mul_high(a: i16, b: i16) -> i16 {
    (i32::from(a).wrapping_mul(b.into()) >> 16) as i16
}

/// Estimates `x * 2^bits / Q`, for `bits <= 11` and, if it is 11, `|x| < 2^14`. Returns the estimate and
/// its remainder, which is in `(-Q / 2, 3 Q / 2)`.
#[inline(always)]
fn divide(x: i16, bits: usize) -> (i16, i16) {
    let quotient =
        mul_high(x << bits.saturating_sub(10), RECIPROCAL) >> 10usize.saturating_sub(bits);
    (quotient, (x << bits).wrapping_sub(quotient.wrapping_mul(Q)))
}

/// `x * 2^bits mod Q`, in `[0, Q)`.
#[inline(always)]
pub(super) fn reduce_shifted(x: i16, bits: usize) -> i16 {
    let add_q_if_negative = |r: i16| r.wrapping_add(Q & (r >> 15));
    add_q_if_negative(add_q_if_negative(divide(x, bits).1).wrapping_sub(Q))
}

/// FIPS 203's `Compress`, modulo `2^bits`, of any representative that [`divide`] takes.
#[inline(always)]
pub(super) fn compress(x: i16, bits: usize) -> i16 {
    let (quotient, remainder) = divide(x, bits);
    quotient.wrapping_sub((Q / 2).wrapping_sub(remainder) >> 15)
}

/// FIPS 203's `Decompress`, for `0 <= y < 2^bits`.
#[inline(always)]
pub(super) fn decompress(y: i16, bits: usize) -> i16 {
    mul_high(y << (15 - bits), 4 * Q).wrapping_add(1) >> 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_matches_the_definitions() {
        let q = i32::from(Q);
        for bits in 0..=11 {
            let halving = bits / 11;
            for x in i16::MIN >> halving..=i16::MAX >> halving {
                let scaled = i32::from(x).rem_euclid(q) << bits;
                assert_eq!(i32::from(reduce_shifted(x, bits)), scaled % q);
                let mask = (1 << bits) - 1;
                assert_eq!(
                    i32::from(compress(x, bits)) & mask,
                    ((2 * scaled + q) / (2 * q)) & mask
                );
            }
            for y in 0..1 << bits {
                let rounded = (2 * i32::from(y) * q + (1 << bits)) >> (bits + 1);
                assert_eq!(i32::from(decompress(y, bits)), rounded);
            }
        }
    }
}
