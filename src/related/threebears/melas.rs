//! The Melas code, which corrects two errors in a word of 274 bits.
//!
//! Bit `p` of a word is the coefficient of `t^p`. The check bits and the syndromes are linear in
//! the word, so each of their bits is the parity of a fixed selection of it.

use core::iter::zip;

pub(super) const CHECK_BITS: usize = 18;
const MESSAGE_BITS: usize = 256;
pub(super) const WORD_BITS: usize = MESSAGE_BITS + CHECK_BITS;

/// The message and then the check bits, lowest bit first.
pub(super) type Word = [u32; WORD_BITS.div_ceil(32)];

/// `t^9 + t^4 + 1`, which defines GF(512).
const FIELD: u32 = 0x211;
/// That polynomial times its reverse.
const GENERATOR: u32 = 0x46231;

const fn times_t(x: u32, modulus: u32) -> u32 {
    if (x << 1) >> modulus.ilog2() == 1 { (x << 1) ^ modulus } else { x << 1 }
}

const fn over_t(x: u32, modulus: u32) -> u32 {
    (if x & 1 == 1 { x ^ modulus } else { x }) >> 1
}

/// Bit `p` of row `k` is bit `k` of `t^(start + p)`, or of `t^(start - p)` if `downwards`, where
/// `start` is `-shift`.
const fn powers<const ROWS: usize>(modulus: u32, shift: usize, downwards: bool) -> [Word; ROWS] {
    let (mut rows, mut power) = ([[0; _]; ROWS], 1);
    let mut p = 0;
    while p < shift {
        (power, p) = (over_t(power, modulus), p + 1);
    }
    p = 0;
    while p < WORD_BITS {
        let mut k = 0;
        while k < ROWS {
            rows[k][p / 32] |= (power >> k & 1) << (p % 32);
            k += 1;
        }
        power = if downwards { over_t(power, modulus) } else { times_t(power, modulus) };
        p += 1;
    }
    rows
}

static CHECKS: [Word; CHECK_BITS] = powers(GENERATOR, MESSAGE_BITS, false);
static POWERS: [Word; 9] = powers(FIELD, 0, false);
static INVERSE_POWERS: [Word; 9] = powers(FIELD, 0, true);

/// The sum of the powers in `rows` that the bits of `word` select.
fn evaluate(word: &Word, rows: &[Word]) -> u32 {
    rows.iter().rev().fold(0, |value, row| {
        let selected = zip(word, row).fold(0, |sum, (word, row)| sum ^ (word & row));
        // `count_ones` may multiply or use a table.
        let parity = [16, 8, 4, 2, 1].iter().fold(selected, |bits, half| bits ^ bits >> half);
        value << 1 | parity & 1
    })
}

/// The product in GF(512). With only every third bit set, integer products cannot carry into a
/// bit that is kept. Masks made from single bits would invite the compiler to branch.
fn multiply(a: u32, b: u32) -> u32 {
    const THIRDS: u32 = 0o111_111;
    let mut product = 0;
    for i in 0..3 {
        for j in 0..3 {
            product ^= (a & THIRDS << i).wrapping_mul(b & THIRDS << j) & THIRDS << (i + j);
        }
    }
    let fold = |x: u32| (x & 0x1FF) ^ (x >> 9) ^ (x >> 9 << 4);
    fold(fold(product))
}

pub(super) fn encode(message: &[u8]) -> Word {
    let mut word = [0; _];
    for (word, bytes) in zip(&mut word, message.as_chunks().0) {
        *word = u32::from_le_bytes(*bytes);
    }
    word[MESSAGE_BITS / 32] = evaluate(&word, &CHECKS);
    word
}

/// With more than two errors the result is wrong, in the way that the specification prescribes.
pub(super) fn decode(word: &Word) -> [u8; MESSAGE_BITS / 8] {
    let square = |x| multiply(x, x);
    let syndrome = evaluate(word, &POWERS);
    let norm = multiply(syndrome, evaluate(word, &INVERSE_POWERS));
    // `u = norm^510` is the inverse, and its half-trace `y` solves `y^2 + y = u`.
    let u = square((1..8).fold(norm, |power, _| multiply(square(power), norm)));
    let y = (0..4).fold(u, |y, _| square(square(y)) ^ u);
    let locator = multiply(syndrome, y);
    let errors = [locator, locator ^ syndrome].map(positions_of);

    let mut message = [0; _];
    for (i, bytes) in message.as_chunks_mut().0.iter_mut().enumerate() {
        *bytes = (word[i] ^ (errors[0][i] | errors[1][i])).to_le_bytes();
    }
    message
}

/// Sets bit `p` if `t^p` is `locator`.
fn positions_of(locator: u32) -> Word {
    let mut matches = [u32::MAX; _];
    for (k, row) in POWERS.iter().enumerate() {
        let unless_set = (locator >> k & 1).wrapping_sub(1);
        zip(&mut matches, row).for_each(|(matches, row)| *matches &= row ^ unless_set);
    }
    matches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrects_every_error_of_one_or_two_bits() {
        for message in [[0; 32], core::array::from_fn(|i| (i * i * 37 + 11) as u8)] {
            let word = encode(&message);
            assert_eq!(decode(&word), message);
            for first in 0..WORD_BITS {
                for second in first..WORD_BITS {
                    let mut errors: Word = [0; _];
                    [first, second].iter().for_each(|p| errors[p / 32] |= 1 << (p % 32));
                    let damaged = core::array::from_fn(|i| word[i] ^ errors[i]);
                    assert_eq!(decode(&damaged), message, "bits {first} and {second}");
                }
            }
        }
    }
}
