//! The key noise: a discrete Gaussian on `[-3, 3]`, from ten random bits for each coefficient.
//!
//! The stream is bit-sliced: ten bytes serve eight coefficients, and byte `j` holds bit `j` of
//! each. Nine bits form a number `u`, whose magnitude is the count of [`THRESHOLDS`] that it
//! reaches. The tenth is the sign.

use core::hint::black_box;

use crate::backend::{Backend, COMPACT};
use crate::hash::{Function, Job, Streams, Suffix};
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly, for_eight};
use crate::wipe::Zero;

/// The least `u` that gives magnitude 1, 2 and 3.
pub const THRESHOLDS: [u16; 3] = [191, 438, 505];

/// The largest magnitude of a noise coefficient.
pub const MAX_NOISE: i16 = THRESHOLDS.len() as i16;

const DRAW_BITS: usize = 10;

/// The bytes that one polynomial uses.
pub const LEN: usize = Bits::<DRAW_BITS>::LEN;

/// The streams of the `K` polynomials.
pub type Noise<const K: usize> = Streams<LEN, K>;

/// Asks for `SHAKE256(sigma || i * K)` for each polynomial `i`.
#[inline(always)]
pub fn request<'a, const K: usize>(
    streams: &'a mut Noise<K>,
    sigma: &[u8],
) -> impl Iterator<Item = Job<'a>> + use<'a, K> {
    streams.request(Function::SecretStream, sigma, LEN, |_, i| Suffix::one(i * K))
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
pub fn circuit(draws: &[u8; DRAW_BITS]) -> [u8; 3] {
    let one = reaches(draws, THRESHOLDS[0]);
    let two = reaches(draws, THRESHOLDS[1]);
    let three = reaches(draws, THRESHOLDS[2]);
    let (odd, negative) = (one ^ two ^ three, one & draws[DRAW_BITS - 1]);
    [odd, two ^ (odd & negative), negative]
}

/// The coefficient in one lane of the [`circuit`]'s result.
#[inline(always)]
fn coefficient(bits: [u8; 3], lane: usize) -> i16 {
    let bit = |j: usize| i16::from(bits[j]) >> lane & 1;
    (bit(0) | bit(1) << 1).wrapping_sub(bit(2) << 2)
}

/// Adds the polynomial that `stream` stands for to `sum`.
#[inline(never)]
pub fn add_to(backend: Backend, stream: &[u8; LEN], sum: &mut Poly) {
    if COMPACT {
        for (draws, sums) in stream.as_chunks().0.iter().zip(sum.as_chunks_mut::<8>().0) {
            let bits = black_box(circuit(draws));
            for (lane, c) in sums.iter_mut().enumerate() {
                *c = c.wrapping_add(coefficient(bits, lane));
            }
        }
        return;
    }
    let mut planes = [[0; N / 8]; 3];
    backend.vectorised(
        #[inline(always)]
        || run_circuit(stream, &mut planes),
    );
    let mut bits = Poly::ZERO;
    backend.unpack::<Bits<1>>(&planes[0], &mut bits);
    backend.combine(sum, &bits, |c, bit| c.wrapping_add(bit));
    backend.unpack::<Bits<1>>(&planes[1], &mut bits);
    backend.combine(sum, &bits, |c, bit| c.wrapping_add(bit << 1));
    backend.unpack::<Bits<1>>(&planes[2], &mut bits);
    backend.combine(sum, &bits, |c, bit| c.wrapping_sub(bit << 2));
}

/// [`add_to`], one coefficient at a time. Nothing is computed for a position before its turn.
#[cfg(feature = "hiding")]
#[inline(never)]
pub fn add_in_order(stream: &[u8; LEN], order: &[u8; N], sum: &mut Poly) {
    for position in order.iter().map(|&position| usize::from(position)) {
        let mut draws = stream.as_chunks::<DRAW_BITS>().0[position / 8];
        draws.iter_mut().for_each(|bits| *bits = *bits >> (position % 8) & 1);
        // The barriers keep the optimiser from seeing single bits that it could branch on.
        let bits = black_box(circuit(black_box(&draws)));
        sum[position] = sum[position].wrapping_add(coefficient(bits, 0));
    }
}

/// Regroups the stream first, two bytes at a time, so that the circuit runs across vectors.
#[inline(always)]
fn run_circuit(stream: &[u8; LEN], planes: &mut [[u8; N / 8]; 3]) {
    let mut columns = [[0; N / 8]; DRAW_BITS / 2];
    for (i, draws) in stream.as_chunks::<DRAW_BITS>().0.iter().enumerate() {
        for (column, pair) in columns.iter_mut().zip(draws.as_chunks().0) {
            column[i] = u16::from_le_bytes(*pair);
        }
    }
    let columns = black_box(&columns);
    let mut result = [[0; N / 8]; 3];
    for i in 0..N / 8 {
        let mut draws = [0; DRAW_BITS];
        for (column, pair) in columns.iter().zip(draws.as_chunks_mut().0) {
            *pair = column[i].to_le_bytes();
        }
        [result[0][i], result[1][i], result[2][i]] = circuit(&draws);
    }
    *planes = result;
}
