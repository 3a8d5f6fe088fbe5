//! Random orders of a polynomial's positions, by the Fisher-Yates shuffle.
//!
//! An order indexes memory, so a cache could reveal it. It is independent of every key, and whoever
//! learns it is left with the trace of an unshuffled operation.

use crate::bytes::Zero;
use crate::ct::SmallInt;
use crate::hash::{self, Function, Seed, Suite};
use crate::poly::N;
use crate::simd::Backend;
use crate::taint::declassify;
use crate::target::{IfWide, USES_NTT};

/// A 16-bit word for each position.
type Stream = [[u8; 2]; N];

/// How much deeper than a product an order and its stream reach. The NTT's scratch space holds both.
pub(crate) type Stack = (IfWide<Stream>, [u8; if USES_NTT { 0 } else { N }]);

/// Each position once, in the order that `SHAKE256(seed || number)` chooses. Scaling a word without
/// rejection biases a choice by at most 1 in 256.
#[inline(never)]
pub(crate) fn order<H: Suite>(backend: Backend, seed: &Seed, number: u8, order: &mut [u8; N]) {
    let mut stream = Stream::ZERO;
    hash::run::<H>(
        backend,
        hash::stream::<{ Function::SecretStream as u8 }, _>(seed, &number, &mut stream),
    );
    for (position, word) in stream.iter().enumerate() {
        let choices = SmallInt::<10>::new(position as i32 + 1);
        let mut place = (choices.times(u16::from_le_bytes(*word).into()) >> 16) as u8;
        // Public: the order is independent of every key.
        declassify(&mut place);
        order[position] = order[usize::from(place)];
        order[usize::from(place)] = position as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::Fips202;

    #[test]
    fn orders_are_permutations_that_move_each_position_everywhere() {
        const TRIALS: usize = 2048;
        // How often each position falls in each eighth of the order.
        let mut counts = [[0usize; 8]; N];
        for trial in 0..TRIALS as u16 / 2 {
            let (mut seed, mut orders) = ([0; 32], [[0; N]; 2]);
            seed[..2].copy_from_slice(&trial.to_le_bytes());
            for (number, out) in (0..).zip(&mut orders) {
                order::<Fips202>(Backend::widest(0), &seed, number, out);
            }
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
