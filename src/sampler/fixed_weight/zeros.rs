//! Which positions are zero: those whose draw is less than the number of zeros still to place.

use core::hint::black_box;
use core::iter::zip;

use super::Draft;
use crate::poly::N;
use crate::simd::Backend;
use crate::target::WIDE;

/// Replaces each draw by 0xFF for a zero, and otherwise by 0.
#[inline(always)]
pub(super) fn place<const K: usize>(backend: Backend, drafts: &mut [Draft; K], zeros: u8) {
    if WIDE {
        backend.vectorised(
            #[inline(always)]
            || by_blocks(drafts, zeros),
        );
    } else {
        one_by_one(drafts, zeros);
    }
}

/// Each count is a serial chain, so the `K` chains run side by side.
fn one_by_one<const K: usize>(drafts: &mut [Draft; K], zeros: u8) {
    // Hiding the starting value keeps the optimiser from seeing a comparison it could branch on.
    let mut zeros = [black_box(i32::from(zeros)); K];
    // Eight steps at a turn: stores that hop between the polynomials would be the bottleneck.
    for turn in 0..N / 8 {
        for (draft, zeros) in drafts.iter_mut().zip(&mut zeros) {
            for cell in &mut draft.cells.as_chunks_mut::<8>().0[turn] {
                let is_zero = i32::from(*cell).wrapping_sub(*zeros) >> 31;
                *cell = is_zero as u8;
                *zeros = zeros.wrapping_add(is_zero);
            }
        }
    }
}

/// How many positions vector code decides at once.
const BLOCK: usize = 16;

/// A draw picks one item from a list whose first `zeros` items are zeros, and removes it. Once each
/// draw is an index into the list as its block found it, the block needs only that one count.
#[inline(always)]
fn by_blocks<const K: usize>(drafts: &mut [Draft; K], zeros: u8) {
    put_earlier_picks_back(drafts);
    let mut zeros = [zeros; K];
    for block in 0..N / BLOCK {
        // Unrolled, two or three counts would be shuffled into one vector, at twice the cost.
        for (draft, zeros) in zip(&mut *drafts, &mut zeros).take(black_box(K)) {
            let cells = &mut draft.cells.as_chunks_mut::<BLOCK>().0[block];
            let (limit, mut marks, mut count) = (*zeros, *cells, 0u8);
            for mark in &mut marks {
                count = count.wrapping_add((*mark < limit).into());
                *mark = u8::from(*mark < limit).wrapping_neg();
            }
            *cells = marks;
            *zeros = zeros.wrapping_sub(count);
        }
    }
}

/// Undoes, latest first, the removals before each draw in its block. Each moves the items from its
/// index on up by one.
#[inline(always)]
fn put_earlier_picks_back<const K: usize>(drafts: &mut [Draft; K]) {
    const WIDTH: usize = 4 * BLOCK;
    // AVX2 has only the signed `>`. So `next` holds each index plus one, less 128.
    let (mut draws, mut next) = ([[0; BLOCK + N]; K], [[0; N]; K]);
    for (draft, (draws, next)) in zip(&*drafts, zip(&mut draws, &mut next)) {
        draws[BLOCK..].copy_from_slice(&draft.cells);
        zip(next, &draft.cells).for_each(|(next, cell)| *next = cell.wrapping_add(0x81) as i8);
    }
    for back in 1..BLOCK {
        for (draws, next) in zip(&draws, &mut next) {
            let earlier = draws[BLOCK - back..].as_chunks::<WIDTH>().0;
            for (next, earlier) in zip(next.as_chunks_mut::<WIDTH>().0, earlier) {
                for c in 0..WIDTH {
                    // Masking the verdict instead would compile to a branch at opt-levels 1, s and z.
                    let pick = ((earlier[c] | OUTSIDE[back][c]) ^ 0x80) as i8;
                    next[c] = next[c].wrapping_add((next[c] > pick).into());
                }
            }
        }
    }
    for (draft, next) in zip(drafts, &next) {
        zip(&mut draft.cells, next).for_each(|(cell, next)| *cell = next.wrapping_add(0x7F) as u8);
    }
}

/// For each distance and position: 0xFF, which moves no index, if that distance leaves the block.
static OUTSIDE: [[u8; 4 * BLOCK]; BLOCK] = {
    let (mut masks, mut i) = ([[0; 4 * BLOCK]; BLOCK], 0);
    while i < 4 * BLOCK * BLOCK {
        let (c, back) = (i / BLOCK, i % BLOCK);
        masks[back][c] = if c % BLOCK < back { u8::MAX } else { 0 };
        i += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::super::scale;
    use super::*;
    use crate::bytes::Zero;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// Most draws are at an end of their range, where a byte would wrap.
        #[test]
        fn blocks_place_the_same_zeros(words in vec(prop_oneof![Just(0), Just(u16::MAX), any::<u16>()], N)) {
            let cells = core::array::from_fn(|c| scale::<false>(words[c].to_le_bytes(), c).0);
            for zeros in [0, 1, 127, 128, 186, 254, 255] {
                let [mut serial, mut blocks] = [[Draft { cells, ..Draft::ZERO }]; 2];
                one_by_one(&mut serial, zeros);
                by_blocks(&mut blocks, zeros);
                prop_assert_eq!(blocks[0].cells, serial[0].cells);
            }
        }
    }
}
