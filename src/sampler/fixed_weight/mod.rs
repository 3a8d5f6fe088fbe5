//! `HWT_h` (figure 3), for the long-term secret: ternary, with `h` non-zero coefficients.
//!
//! Position `c` draws a uniform number below `256 - c`, and is zero if that is less than the
//! number of zeros still to place.

mod zeros;

use core::iter::zip;

use crate::bytes::{Flat, Zero, split};
use crate::ct::SmallInt;
use crate::hash::{self, Family, Function, Seed, Streams, Suite};
use crate::poly::{N, Poly};
use crate::simd::{Backend, Scratch};
use crate::taint::declassify;
use crate::target::COMPACT;

const SPARES: usize = 52;
const SIGNS_LEN: usize = N / 8;

/// The bytes of one attempt: a 16-bit word for each position, the spare words, and the signs.
pub(crate) const LEN: usize = 2 * (N + SPARES) + SIGNS_LEN;

/// The first attempt's streams for the `K` polynomials.
pub(crate) type Hwt<const K: usize> = Streams<FirstAttempt<K>, K>;

/// `SHAKE256(seed || i * K || 0)` for polynomial `i`.
pub struct FirstAttempt<const K: usize>;

impl<const K: usize> Family for FirstAttempt<K> {
    const FUNCTION: Function = Function::SecretStream;

    type Stream = [u8; LEN];

    #[inline(always)]
    fn suffix(_: usize, i: usize) -> impl Flat {
        [(i * K) as u8, 0]
    }
}

/// `2^16 mod (256 - c)`: discarding this many words makes position `c`'s draw uniform.
const EXCESS: [u8; N] = {
    let mut excess = [0; N];
    let mut c = 0;
    while c < N {
        excess[c] = ((1u32 << 16) % (N - c) as u32) as u8;
        c += 1;
    }
    excess
};

/// `256 - c`. As a table, it keeps the vectorised multiplications 16 bits wide.
const LEFT: [u16; N] = {
    let mut left = [0; N];
    let mut c = 0;
    while c < N {
        left[c] = (N - c) as u16;
        c += 1;
    }
    left
};

/// One polynomial in the making.
#[derive(Clone, Copy)]
struct Draft {
    /// First each position's draw; after [`zeros::place`], 0xFF for a zero and 0 otherwise.
    cells: [u8; N],
    signs: [u8; SIGNS_LEN],
}

impl Zero for Draft {
    const ZERO: Self = Self { cells: Zero::ZERO, signs: Zero::ZERO };
}

/// Samples `K` polynomials of the given weight and passes each to the next of `takers`, which may
/// change it.
#[inline(never)]
pub(crate) fn sample<H: Suite, const K: usize>(
    backend: Backend,
    streams: (&Seed, &Hwt<K>),
    weight: usize,
    mut takers: impl Iterator<Item: FnOnce(&mut Poly)>,
) {
    if COMPACT {
        for i in 0..K {
            sample_group::<H, K, 1>(backend, streams, i, weight, &mut takers);
        }
    } else {
        sample_group::<H, K, K>(backend, streams, 0, weight, &mut takers);
    }
}

/// Samples `COUNT` polynomials side by side, from number `first` on.
#[inline(always)]
fn sample_group<H: Suite, const K: usize, const COUNT: usize>(
    backend: Backend,
    (seed, streams): (&Seed, &Hwt<K>),
    first: usize,
    weight: usize,
    takers: &mut impl Iterator<Item: FnOnce(&mut Poly)>,
) {
    let mut drafts = [Draft::ZERO; COUNT];
    for (i, draft) in (first..).zip(&mut drafts) {
        if !streams.read::<H, _>(seed, (0, i), |stream| draw(backend, stream, draft)) {
            draw_again::<H>(backend, seed, i * K, draft);
        }
    }
    zeros::place(backend, &mut drafts, (N - weight) as u8);
    zip(&drafts, takers).for_each(|(draft, take)| finish(backend, draft, take));
}

/// The later attempts. The first fails with chance 2^-334.
#[cold]
#[inline(never)]
fn draw_again<H: Suite>(backend: Backend, seed: &Seed, index: usize, draft: &mut Draft) {
    let (mut stream, mut attempt) = ([0; LEN], 0u8);
    loop {
        attempt = attempt.wrapping_add(1);
        let suffix = [index as u8, attempt];
        hash::run::<H>(
            backend,
            hash::stream::<{ Function::SecretStream as u8 }, _>(seed, &suffix, &mut stream),
        );
        if draw(backend, &stream, draft) {
            return;
        }
    }
}

/// Scales a word to position `c`'s range. Also returns 1 if the word must be discarded.
#[inline(always)]
pub(crate) fn scale<const COMPACT: bool>(word: [u8; 2], c: usize) -> (u8, u8) {
    let word = u16::from_le_bytes(word);
    let (high, low) = if COMPACT {
        let product = SmallInt::<10>::new((N - c) as i32).times(word.into()) as u32;
        (product >> 16, product as u16)
    } else {
        (u32::from(word).wrapping_mul(u32::from(LEFT[c])) >> 16, word.wrapping_mul(LEFT[c]))
    };
    // The borrow out of `low - EXCESS[c]`.
    let discard = (!low & low.wrapping_sub(u16::from(EXCESS[c]))) >> 15;
    (high as u8, discard as u8)
}

/// `REJ_SAMPLE_MOD` (figure 2): fills in the draws, and the signs. Returns false if the spare words run out.
#[inline(never)]
fn draw(backend: Backend, stream: &[u8; LEN], draft: &mut Draft) -> bool {
    let (main, spares, signs): (_, &[[u8; 2]; SPARES], _) = split(stream);
    draft.signs = *signs;

    let mut discards = [0; N];
    backend.vectorised(
        #[inline(always)]
        || scale_all(main, &mut draft.cells, &mut discards),
    );
    // Public: whether a word is discarded is independent of the draw that is finally accepted.
    declassify(&mut discards);

    let mut spares = spares.iter();
    let runs = zip(discards.as_chunks_mut::<8>().0, draft.cells.as_chunks_mut::<8>().0);
    for (run, (discards, cells)) in runs.enumerate().filter(|(_, run)| *run.0 != [0; 8]) {
        for (i, (discard, cell)) in zip(discards, cells).enumerate() {
            while *discard != 0 {
                let Some(&spare) = spares.next() else { return false };
                (*cell, *discard) = scale::<COMPACT>(spare, (8 * run + i) % N);
                // Public: as above.
                declassify(discard);
            }
        }
    }
    true
}

#[inline(always)]
fn scale_all(words: &[[u8; 2]; N], cells: &mut [u8; N], discards: &mut [u8; N]) {
    for (c, &word) in words.iter().enumerate() {
        (cells[c], discards[c]) = scale::<COMPACT>(word, c);
    }
}

#[inline(never)]
fn finish(backend: Backend, draft: &Draft, take: impl FnOnce(&mut Poly)) {
    let mut poly = Scratch::<Poly>::NEW;
    backend.vectorised(
        #[inline(always)]
        || apply_signs(draft, &mut poly),
    );
    take(&mut poly);
}

/// Row `r` of 16 coefficients takes bit `r mod 8` of 16 consecutive sign bytes.
#[inline(always)]
fn apply_signs(draft: &Draft, poly: &mut Poly) {
    let mut rows = poly.as_chunks_mut::<16>().0.iter_mut().zip(draft.cells.as_chunks::<16>().0);
    for bytes in draft.signs.as_chunks::<16>().0 {
        let mut signs = [0; 16];
        signs.iter_mut().zip(bytes).for_each(|(sign, &byte)| *sign = i16::from(byte) << 1);
        for (row, is_zero) in rows.by_ref().take(8) {
            let is_zero = *is_zero;
            for lane in 0..16 {
                row[lane] = (signs[lane] & 2).wrapping_sub(1) & !i16::from(is_zero[lane] as i8);
                signs[lane] >>= 1;
            }
        }
    }
}
