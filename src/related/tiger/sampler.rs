//! Sparse ternary elements, by rejection in constant time.
//!
//! The specification draws positions until enough distinct ones have come up. This takes a fixed
//! number of draws and zeroes the sign of those that the loop would skip or never reach. No
//! position is ever used as an index: each is compared with every place that it could go.
//!
//! Masks are hidden from the optimiser with `black_box`. When optimising for size, it otherwise
//! turns them back into branches.

use core::hint::black_box;
use core::iter::zip;

use super::ring::Ring;
use crate::bytes::{Flat, Zero};
use crate::ct::is_less;
use crate::hash::{Jobs, derive};
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};
use crate::simd::Backend;

const MAX_DRAWS: usize = 512;
/// How many values are compared at once. They fit in vector registers, and with fewer the compiler
/// unrolls the loop in place of vectorising it.
const STRIDE: usize = 64;

/// The number of non-zero coefficients, and of the draws spent on finding them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weight {
    pub terms: usize,
    draws: usize,
}

impl Weight {
    pub(crate) const fn new(terms: usize, draws: usize) -> Self {
        let weight = Self { terms, draws };
        assert!(terms <= N && draws <= MAX_DRAWS, "the buffers must hold the draws");
        assert!(weight.first_draws() < draws && draws <= 2 * weight.first_draws());
        weight
    }

    pub(crate) const fn block_len(self) -> usize {
        3 * self.terms
    }

    pub(crate) const fn second_len(self) -> usize {
        2 * (self.draws - self.first_draws())
    }

    /// The draws in the first block, whose last two bytes give none.
    const fn first_draws(self) -> usize {
        self.block_len() / 2 - 1
    }
}

/// The hash output behind one element: a block from the seed, and the start of that block's hash.
pub(crate) trait Blocks: Zero {
    const WEIGHT: Weight;

    fn request(&mut self, seed: &impl Flat) -> impl Jobs;

    fn parts(&self) -> [&[u8]; 2];
}

/// The [`Blocks`] of `TERMS` terms in `DRAWS` draws, which take `FIRST` and `SECOND` bytes.
#[derive(Clone, Copy)]
pub(crate) struct TwoBlocks<
    const TERMS: usize,
    const DRAWS: usize,
    const FIRST: usize,
    const SECOND: usize,
>([u8; FIRST], [u8; SECOND]);

macro_rules! blocks {
    ($terms:literal in $draws:literal) => {
        $crate::related::tiger::sampler::TwoBlocks<
            $terms,
            $draws,
            { Weight::new($terms, $draws).block_len() },
            { Weight::new($terms, $draws).second_len() },
        >
    };
}

pub(super) use blocks;

impl<const T: usize, const D: usize, const FIRST: usize, const SECOND: usize> Zero
    for TwoBlocks<T, D, FIRST, SECOND>
{
    const ZERO: Self = Self(Zero::ZERO, Zero::ZERO);
}

impl<const T: usize, const D: usize, const FIRST: usize, const SECOND: usize> Blocks
    for TwoBlocks<T, D, FIRST, SECOND>
{
    const WEIGHT: Weight = Weight::new(T, D);

    #[inline(always)]
    fn request(&mut self, seed: &impl Flat) -> impl Jobs {
        derive(&[0u8; 0], derive(&[0u8; 0], seed, &mut self.0), &mut self.1)
    }

    fn parts(&self) -> [&[u8]; 2] {
        [&self.0, &self.1]
    }
}

/// A list of signed monomials. Those whose sign is zero do not count.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub positions: [i16; MAX_DRAWS],
    pub signs: [i16; MAX_DRAWS],
    pub len: usize,
}

impl Zero for Terms {
    const ZERO: Self = Self { positions: [0; _], signs: [0; _], len: 0 };
}

impl Terms {
    /// Reads every draw, for a ring of `degree` coefficients.
    #[inline(never)]
    pub(crate) fn draw(
        &mut self,
        backend: Backend,
        blocks: [&[u8]; 2],
        weight: Weight,
        degree: usize,
    ) {
        self.len = weight.draws;
        let (mut draws, first_len) = ([[0; 2]; MAX_DRAWS], 2 * weight.first_draws());
        let (first, second) = draws.as_flattened_mut()[..2 * self.len].split_at_mut(first_len);
        first.copy_from_slice(&blocks[0][..first_len]);
        second.copy_from_slice(blocks[1]);
        backend.vectorised(
            #[inline(always)]
            move || {
                for ((position, sign), bytes) in
                    zip(zip(&mut self.positions, &mut self.signs), draws)
                {
                    let draw = i16::from_be_bytes(bytes);
                    *position = draw >> 2 & (degree - 1) as i16;
                    *sign = (draw & 2).wrapping_sub(1);
                }
            },
        );
    }

    /// Keeps the first draw at each position, up to `weight` of them.
    #[inline(never)]
    pub(crate) fn select(&mut self, backend: Backend, weight: usize) {
        backend.vectorised(
            #[inline(always)]
            || self.drop_repeats(),
        );
        // Draws before the `weight`th cannot be surplus.
        let (early, late) = self.signs[..self.len].split_at_mut(weight);
        let mut missing = early.iter().fold(weight as i16, |n, sign| n.wrapping_sub(sign & 1));
        let mut wanted = [0; MAX_DRAWS];
        for (wanted, sign) in zip(&mut wanted, &*late) {
            (*wanted, missing) = (missing, missing.wrapping_sub(sign & 1));
        }
        keep_where(late, &mut wanted, |missing| is_less(0, missing));
    }

    #[inline(always)]
    fn drop_repeats(&mut self) {
        for (index, signs) in self.signs[..self.len].rchunks_mut(STRIDE).enumerate() {
            let end = self.len - index * STRIDE;
            let (before, here) = self.positions[..end].split_at(end - signs.len());
            // The stride's own positions slide past it. No position equals the -1s.
            let mut padded = [-1; 2 * STRIDE];
            padded[STRIDE..][..here.len()].copy_from_slice(here);
            let (here, mut repeats) = (&padded[STRIDE..], [0i16; STRIDE]);
            for earlier in padded[STRIDE - signs.len()..2 * STRIDE - 1].windows(STRIDE) {
                for i in 0..STRIDE {
                    repeats[i] = repeats[i].wrapping_add((here[i] == earlier[i]).into());
                }
            }
            for &earlier in before {
                for i in 0..STRIDE {
                    repeats[i] = repeats[i].wrapping_add((here[i] == earlier).into());
                }
            }
            keep_where(signs, &mut repeats, |count| is_less(count, 1));
        }
    }

    /// Adds the terms to `ring`. Terms that share a position count as one.
    #[inline(never)]
    pub(crate) fn add_to<const K: usize>(&self, backend: Backend, ring: &mut Ring<K>) {
        let mut packed = [[0; Bits::<2>::LEN]; K];
        scatter::<2>(backend, &self.positions[..self.len], &self.signs, packed.as_flattened_mut());
        for (run, packed) in zip(ring, &packed) {
            backend
                .combine_packed::<Bits<2>>(run, packed, |c, term| c.wrapping_add(term << 14 >> 14));
        }
    }

    /// Lists the `weight` positions as a secret key does: the positive terms in order, and then the
    /// negative ones backwards. Returns the number of positive ones.
    #[inline(never)]
    pub(crate) fn list(&self, backend: Backend, weight: usize, list: &mut Poly) -> u8 {
        let (mut places, mut front, mut back) = ([0; MAX_DRAWS], 0i16, weight as i16);
        for (place, &sign) in zip(&mut places, &self.signs[..self.len]) {
            let (if_positive, if_negative) = (sign.wrapping_neg() >> 1, sign >> 1);
            back = back.wrapping_add(if_negative);
            // A term that does not count gets the place -1.
            *place = (front | !if_positive) & (back | !if_negative);
            front = front.wrapping_sub(if_positive);
        }
        let mut packed = [[0; 2]; N];
        let bytes = packed[..weight].as_flattened_mut();
        scatter::<16>(backend, &places[..self.len], &self.positions, bytes);
        list.0 = packed.map(i16::from_le_bytes);
        front as u8
    }

    /// Undoes [`list`](Self::list), up to the order of the terms.
    pub(crate) fn set_listed(&mut self, list: &Poly, weight: usize, positives: u8) {
        self.len = weight;
        self.positions[..N].copy_from_slice(&list.0);
        for (i, sign) in zip(0.., &mut self.signs[..weight]) {
            *sign = (is_less(i, positives.into()) << 1).wrapping_sub(1);
        }
    }
}

/// Zeroes each sign for whose count `keep` gives 0 and not 1. Overwrites the counts.
#[inline(always)]
fn keep_where(signs: &mut [i16], counts: &mut [i16], keep: impl Fn(i16) -> i16) {
    let masks = &mut counts[..signs.len()];
    masks.iter_mut().for_each(|count| *count = keep(*count).wrapping_neg());
    zip(signs, black_box(masks)).for_each(|(sign, mask)| *sign &= *mask);
}

/// Fills `packed` with fields of `BITS` bits. Each is the OR of the values that have it as their
/// place. A negative place is nowhere.
#[inline(never)]
fn scatter<const BITS: u32>(backend: Backend, places: &[i16], values: &[i16], packed: &mut [u8]) {
    backend.vectorised(
        #[inline(always)]
        move || {
            let mut indices = [0; MAX_DRAWS];
            let mut fields = [0; MAX_DRAWS];
            for ((index, field), (&place, &value)) in
                zip(zip(&mut indices, &mut fields), zip(places, values))
            {
                let bit = place << BITS.ilog2();
                (*index, *field) =
                    (bit >> 4, (value & (u16::MAX >> (16 - BITS)) as i16) << (bit & 15));
            }
            // A barrier on each mask would cost far more than mixing this in.
            let opaque_zero = black_box(0);
            for (stride, packed) in packed.chunks_mut(2 * STRIDE).enumerate() {
                let here: [i16; STRIDE] = core::array::from_fn(|i| (stride * STRIDE + i) as i16);
                let mut words = [0; STRIDE];
                for (&index, &field) in zip(&indices[..places.len()], &fields) {
                    for i in 0..STRIDE {
                        let mask = i16::from(index == here[i]).wrapping_neg() ^ opaque_zero;
                        words[i] |= field & mask;
                    }
                }
                packed.copy_from_slice(&words.map(i16::to_le_bytes).as_flattened()[..packed.len()]);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use proptest::prelude::*;
    use shake::{ExtendableOutput, Shake256, Update, XofReader};

    use super::super::pke::Instance;
    use super::super::{Tiger128, Tiger192, Tiger256};
    use super::*;
    use crate::hash::{self, Fips202};

    /// The specification's loop over two blocks: the positive and the negative positions.
    fn specified(seed: &[u8], weight: Weight, degree: usize) -> [Vec<i16>; 2] {
        let (mut block, mut draws) = (seed.to_vec(), Vec::new());
        for _ in 0..2 {
            let mut reader = Shake256::default().chain(&block).finalize_xof();
            block.resize(3 * weight.terms, 0);
            reader.read(&mut block);
            let pairs = block[..block.len() - 2].chunks(2);
            draws.extend(pairs.map(|pair| 256 * usize::from(pair[0]) + usize::from(pair[1])));
        }
        let mut lists = [Vec::new(), Vec::new()];
        for x in &draws[..weight.draws] {
            let (position, taken) = ((x / 4 % degree) as i16, lists.concat());
            if taken.len() < weight.terms && !taken.contains(&position) {
                lists[1 - x / 2 % 2].push(position);
            }
        }
        lists
    }

    fn follows_the_loop<B: Blocks>(seed: &[u8; 32], degree: usize) {
        let backend = Backend::widest(usize::MAX);
        let (mut blocks, mut terms, mut ring) = (B::ZERO, Terms::ZERO, Ring::<4>::ZERO);
        hash::run::<Fips202>(backend, blocks.request(seed));
        terms.draw(backend, blocks.parts(), B::WEIGHT, degree);
        terms.select(backend, B::WEIGHT.terms);
        terms.add_to(backend, &mut ring);

        let [plus, minus] = specified(seed, B::WEIGHT, degree);
        for (i, &c) in zip(0.., ring.iter().flat_map(|run| run.iter())) {
            assert_eq!(c, i16::from(plus.contains(&i)) - i16::from(minus.contains(&i)));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        /// Real seeds almost never reach the second block. In a small ring they do.
        #[test]
        fn matches_the_specified_loop(seed: [u8; 32], log_degree in 5..=10) {
            follows_the_loop::<<Tiger128 as Instance>::Secret>(&seed, 1usize << log_degree);
            follows_the_loop::<<Tiger192 as Instance>::E1>(&seed, 1usize << log_degree);
            follows_the_loop::<<Tiger256 as Instance>::Secret>(&seed, 1usize << log_degree);
            follows_the_loop::<<Tiger256 as Instance>::E1>(&seed, 1usize << log_degree);
        }
    }

    #[test]
    fn the_draws_suffice() {
        fn check<S: Instance>(degree: usize, log_chance: i32) {
            for weight in [S::SECRET, S::E1::WEIGHT, S::E2::WEIGHT] {
                // `chances[k]` is that of having exactly `k` distinct positions.
                let mut chances = std::vec![0.0; weight.terms];
                chances[0] = 1.0;
                for _ in 0..weight.draws {
                    for k in (0..weight.terms).rev() {
                        let grown =
                            if k > 0 { chances[k - 1] * (degree - k + 1) as f64 } else { 0.0 };
                        chances[k] = (chances[k] * k as f64 + grown) / degree as f64;
                    }
                }
                assert!(chances.iter().sum::<f64>() < 2f64.powi(log_chance));
            }
        }
        check::<Tiger128>(512, -128);
        check::<Tiger192>(1024, -192);
        check::<Tiger256>(1024, -256);
    }
}
