//! `dGaussian` (figure 5), for the key noise: within `[-3, 3]`, from ten bits for each coefficient.
//!
//! The stream is bit-sliced: ten bytes serve eight coefficients, and byte `j` holds bit `j` of
//! each. Nine bits form a number `u`, whose magnitude is the count of [`THRESHOLDS`] that it
//! reaches. The tenth is the sign.

use core::hint::black_box;
use core::iter::zip;

use crate::bytes::Flat;
use crate::ct::for_eight;
use crate::hash::{Family, Function, Streams};
use crate::params::NOISE_THRESHOLDS as THRESHOLDS;
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};
use crate::simd::{Aligned, Backend};
use crate::target::COMPACT;

/// The largest magnitude of a noise coefficient.
pub(crate) const MAX_NOISE: i16 = THRESHOLDS.len() as i16;

const DRAW_BITS: usize = 10;

/// The bytes that one polynomial uses.
pub(crate) const LEN: usize = Bits::<DRAW_BITS>::LEN;

/// The streams of the `K` polynomials.
pub(crate) type DGaussian<const K: usize> = Streams<Noise<K>, K>;

/// `SHAKE256(seed || i * K)` for polynomial `i`.
pub struct Noise<const K: usize>;

impl<const K: usize> Family for Noise<K> {
    const FUNCTION: Function = Function::SecretStream;

    type Stream = [u8; LEN];

    #[inline(always)]
    fn suffix(_: usize, i: usize) -> impl Flat {
        (i * K) as u8
    }
}

/// For eight numbers at once, whether each reaches `threshold`. Compares from the lowest bit up;
/// with the threshold a constant, that is one gate for each bit.
#[inline(always)]
fn reaches(draws: &[u8; DRAW_BITS], threshold: u16) -> u8 {
    let gate = |j: usize, lower: u8| match threshold >> j & 1 {
        1 => draws[j] & lower,
        _ => draws[j] | lower,
    };
    let mut so_far = gate(0, u8::MAX);
    for_eight!(j => so_far = gate(j + 1, so_far));
    so_far
}

/// The three bits of eight coefficients in two's complement, lowest first.
#[inline(always)]
pub(crate) fn circuit(draws: &[u8; DRAW_BITS]) -> [u8; 3] {
    let one = reaches(draws, THRESHOLDS[0]);
    let two = reaches(draws, THRESHOLDS[1]);
    let three = reaches(draws, THRESHOLDS[2]);
    let (odd, negative) = (one ^ two ^ three, one & draws[DRAW_BITS - 1]);
    [odd, two ^ (odd & negative), negative]
}

/// A coefficient from its three bits in the [`circuit`]'s result, each 0 or 1.
#[inline(always)]
fn coefficient(bit: impl Fn(usize) -> i16) -> i16 {
    (bit(0) | bit(1) << 1).wrapping_sub(bit(2) << 2)
}

/// Subtracts `sum` from the polynomial that `stream` stands for, in place.
#[inline(always)]
pub(crate) fn subtract(backend: Backend, stream: &[u8; LEN], sum: &mut Poly) {
    if COMPACT { subtract_by_eights(stream, sum) } else { subtract_by_planes(backend, stream, sum) }
}

#[inline(never)]
pub(crate) fn subtract_by_eights(stream: &[u8; LEN], sum: &mut Poly) {
    for (draws, sums) in stream.as_chunks().0.iter().zip(sum.as_chunks_mut::<8>().0) {
        let bits = black_box(circuit(draws));
        for (at, c) in sums.iter_mut().enumerate() {
            *c = coefficient(|j| i16::from(bits[j]) >> at & 1).wrapping_sub(*c);
        }
    }
}

/// For each bit of a word, the factor that lifts it to the top. Lanes cannot shift by unequal amounts.
const LIFTS: [u16; 16] = {
    let (mut lifts, mut bit) = ([0; 16], 0);
    while bit < 16 {
        lifts[bit] = 0x8000 >> bit;
        bit += 1;
    }
    lifts
};

#[inline(never)]
fn subtract_by_planes(backend: Backend, stream: &[u8; LEN], sum: &mut Poly) {
    backend.vectorised(
        #[inline(always)]
        || {
            let (planes, lifts) = (run_circuit(stream), black_box(LIFTS));
            for (row, sums) in sum.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                // The barrier keeps the vectors along the rows.
                let planes = black_box(&planes);
                let word = |j: usize| u16::from_le_bytes(planes[j].as_chunks().0[row]);
                let (words, mut differences) = ([word(0), word(1), word(2)], *sums);
                for (c, lift) in zip(&mut differences, lifts) {
                    *c = coefficient(|j| (words[j].wrapping_mul(lift) >> 15) as i16)
                        .wrapping_sub(*c);
                }
                *sums = differences;
            }
        },
    );
}

/// [`subtract`], one coefficient at a time. Nothing is computed for a position before its turn.
#[cfg(feature = "hiding")]
#[inline(never)]
pub(crate) fn subtract_in_order(stream: &[u8; LEN], order: &[u8; N], sum: &mut Poly) {
    for position in order.iter().map(|&position| usize::from(position)) {
        let mut draws = stream.as_chunks::<DRAW_BITS>().0[position / 8];
        draws.iter_mut().for_each(|bits| *bits = *bits >> (position % 8) & 1);
        // The barriers keep the optimiser from seeing single bits that it could branch on.
        let bits = black_box(circuit(black_box(&draws)));
        sum[position] = coefficient(|j| i16::from(bits[j] & 1)).wrapping_sub(sum[position]);
    }
}

/// Regroups the stream first, two bytes at a time, so that the circuit runs across vectors.
#[inline(always)]
fn run_circuit(stream: &[u8; LEN]) -> [[u8; N / 8]; 3] {
    let Aligned(columns) = &mut Aligned([[0; N / 8]; DRAW_BITS / 2]);
    for (i, draws) in stream.as_chunks::<DRAW_BITS>().0.iter().enumerate() {
        for (column, pair) in columns.iter_mut().zip(draws.as_chunks().0) {
            column[i] = u16::from_le_bytes(*pair);
        }
    }
    let columns = black_box(&*columns);
    let mut result = [[0; N / 8]; 3];
    for i in 0..N / 8 {
        let mut draws = [0; DRAW_BITS];
        for (column, pair) in columns.iter().zip(draws.as_chunks_mut().0) {
            *pair = column[i].to_le_bytes();
        }
        [result[0][i], result[1][i], result[2][i]] = circuit(&draws);
    }
    result
}
