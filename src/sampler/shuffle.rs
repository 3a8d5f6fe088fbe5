//! Random orders of a polynomial's positions, by the Fisher-Yates shuffle.
//!
//! An order indexes memory, so a cache could reveal it. It is independent of every key, and whoever
//! learns it is left with the trace of an unshuffled key generation.

use crate::ct::Factor;
use crate::hash::{Function, Job, Streams, Suffix};
use crate::poly::N;
use crate::taint::declassify;

/// A 16-bit word for each position.
const LEN: usize = 2 * N;

/// The streams of `K` orders.
pub type Orders<const K: usize> = Streams<LEN, K>;

/// Asks for `SHAKE256(seed || i)` for each order `i`.
#[inline(always)]
pub fn request<'a, const K: usize>(
    streams: &'a mut Orders<K>,
    seed: &[u8],
) -> impl Iterator<Item = Job<'a>> + use<'a, K> {
    streams.request(Function::SecretStream, seed, LEN, |_, i| Suffix::one(i))
}

/// Each position once. Scaling a word without rejection biases a choice by at most 1 in 256.
pub fn order(stream: &[u8; LEN]) -> [u8; N] {
    let mut order = [0; N];
    for (position, word) in stream.as_chunks().0.iter().enumerate() {
        let choices = Factor::<10>::new(position as i32 + 1);
        let mut place = (choices.times(u16::from_le_bytes(*word).into()) >> 16) as u8;
        // Public: the order is independent of every key.
        declassify(&mut place);
        order[position] = order[usize::from(place)];
        order[usize::from(place)] = position as u8;
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::{Fips202, run_all};
    use crate::wipe::Zero;

    #[test]
    fn orders_are_permutations_that_move_each_position_everywhere() {
        const TRIALS: usize = 2048;
        // How often each position falls in each eighth of the order.
        let mut counts = [[0usize; 8]; N];
        for trial in 0..TRIALS as u16 / 2 {
            let (mut seed, mut streams) = ([0; 32], Orders::<2>::ZERO);
            seed[..2].copy_from_slice(&trial.to_le_bytes());
            run_all::<Fips202>(request(&mut streams, &seed));
            let orders = [0, 1].map(|i| streams.read::<Fips202, _>(0, i, order));
            assert_ne!(orders[0], orders[1]);
            for (place, &position) in orders.iter().flat_map(|order| order.iter().enumerate()) {
                counts[usize::from(position)][place / (N / 8)] += 1;
            }
        }
        for eighths in counts {
            assert_eq!(eighths.iter().sum::<usize>(), TRIALS);
            // Five standard deviations.
            assert!(eighths.iter().all(|count| count.abs_diff(TRIALS / 8) < 75), "{eighths:?}");
        }
    }
}
