//! The long-term secret: ternary polynomials with a fixed number of non-zero coefficients.
//!
//! Position `c` draws a uniform number below `256 - c`, and is zero if that is less than the
//! number of zeros still to place.

use crate::backend::{Backend, COMPACT};
use crate::ct::Factor;
use crate::hash::{Function, Job, Streams, Suffix, Suite};
use crate::poly::{N, Poly};
use crate::taint::declassify;
use crate::wipe::Zero;

const SPARES: usize = 52;
const SIGNS_LEN: usize = N / 8;

/// The bytes of one attempt: a 16-bit word for each position, the spare words, and the signs.
pub const LEN: usize = 2 * (N + SPARES) + SIGNS_LEN;

/// The first attempt's streams for the `K` polynomials.
pub type Secret<const K: usize> = Streams<LEN, K>;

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

/// Asks for `SHAKE256(sigma || i * K || 0)` for each polynomial `i`.
#[inline(always)]
pub fn request<'a, const K: usize>(
    streams: &'a mut Secret<K>,
    sigma: &[u8],
) -> impl Iterator<Item = Job<'a>> + use<'a, K> {
    streams.request(Function::SecretStream, sigma, LEN, |_, i| Suffix::two(i * K, 0))
}

/// One polynomial in the making.
struct Draft {
    /// First each position's draw; after [`place_zeros`], 0xFF for a zero and 0 otherwise.
    slots: [u8; N],
    signs: [u8; SIGNS_LEN],
}

impl Zero for Draft {
    const ZERO: Self = Self { slots: Zero::ZERO, signs: Zero::ZERO };
}

/// Samples `K` polynomials of the given weight and passes each to `emit`, which may change it.
#[inline(never)]
pub fn sample<H: Suite, const K: usize>(
    backend: Backend,
    streams: &Secret<K>,
    weight: usize,
    emit: impl FnMut(usize, &mut Poly),
) {
    let mut drafts = [Draft::ZERO; K];
    for (i, draft) in drafts.iter_mut().enumerate() {
        if !streams.read::<H, _>(0, i, |stream| draw(backend, stream, draft)) {
            draw_again::<H>(backend, streams.seed(), i * K, draft);
        }
    }
    place_zeros(&mut drafts, weight);
    finish(backend, &drafts, emit);
}

/// The later attempts. The first fails with chance 2^-334.
#[cold]
#[inline(never)]
fn draw_again<H: Suite>(backend: Backend, sigma: &[u8], index: usize, draft: &mut Draft) {
    let mut stream = [0; LEN];
    for attempt in 1.. {
        let suffix = Suffix::two(index, attempt);
        H::run(Job::new(Function::SecretStream, [sigma, suffix.as_bytes()], &mut stream));
        if draw(backend, &stream, draft) {
            return;
        }
    }
}

/// Scales a word to position `c`'s range. Also returns 1 if the word must be discarded.
#[inline(always)]
fn scale(word: [u8; 2], c: usize) -> (u8, u8) {
    let word = u16::from_le_bytes(word);
    let (high, low) = if COMPACT {
        let product = Factor::<10>::new((N - c) as i32).times(word.into()) as u32;
        (product >> 16, product as u16)
    } else {
        (u32::from(word).wrapping_mul(u32::from(LEFT[c])) >> 16, word.wrapping_mul(LEFT[c]))
    };
    // The borrow out of `low - EXCESS[c]`.
    let discard = (!low & low.wrapping_sub(u16::from(EXCESS[c]))) >> 15;
    (high as u8, discard as u8)
}

/// Fills in the draws and signs. Returns false if the spare words run out.
fn draw(backend: Backend, stream: &[u8; LEN], draft: &mut Draft) -> bool {
    let (words, signs) = stream.split_at(LEN - SIGNS_LEN);
    let (main, spares) = words.as_chunks().0.split_at(N);
    draft.signs.copy_from_slice(signs);

    let mut discards = [0; N];
    backend.vectorised(
        #[inline(always)]
        || scale_all(main, &mut draft.slots, &mut discards),
    );
    // Public: whether a word is discarded is independent of the draw that is finally accepted.
    declassify(&mut discards);

    let mut spares = spares.iter();
    let runs = discards.as_chunks_mut::<8>().0.iter_mut().enumerate();
    for (run, discards) in runs.filter(|(_, discards)| **discards != [0; 8]) {
        for (c, discard) in (8 * run..).zip(discards) {
            while *discard != 0 {
                let Some(&spare) = spares.next() else { return false };
                (draft.slots[c], *discard) = scale(spare, c);
                // Public: as above.
                declassify(discard);
            }
        }
    }
    true
}

#[inline(always)]
fn scale_all(words: &[[u8; 2]], slots: &mut [u8; N], discards: &mut [u8; N]) {
    for (c, &word) in words[..N].iter().enumerate() {
        (slots[c], discards[c]) = scale(word, c);
    }
}

/// Each polynomial's count of zeros is a serial chain, so the `K` chains run side by side.
fn place_zeros<const K: usize>(drafts: &mut [Draft; K], weight: usize) {
    // Hiding the starting value keeps the optimiser from seeing a comparison it could branch on.
    let mut zeros = [core::hint::black_box((N - weight) as i32); K];
    // Eight steps at a turn: stores that hop between the polynomials would be the bottleneck.
    for turn in 0..N / 8 {
        for (draft, zeros) in drafts.iter_mut().zip(&mut zeros) {
            for slot in &mut draft.slots.as_chunks_mut::<8>().0[turn] {
                let is_zero = i32::from(*slot).wrapping_sub(*zeros) >> 31;
                *slot = is_zero as u8;
                *zeros = zeros.wrapping_add(is_zero);
            }
        }
    }
}

#[inline(never)]
fn finish(backend: Backend, drafts: &[Draft], mut emit: impl FnMut(usize, &mut Poly)) {
    let mut poly = Poly::ZERO;
    for (i, draft) in drafts.iter().enumerate() {
        backend.vectorised(
            #[inline(always)]
            || apply_signs(draft, &mut poly),
        );
        emit(i, &mut poly);
    }
}

/// Row `r` of 16 coefficients takes bit `r mod 8` of 16 consecutive sign bytes.
#[inline(always)]
fn apply_signs(draft: &Draft, poly: &mut Poly) {
    let mut rows = poly.as_chunks_mut::<16>().0.iter_mut().zip(draft.slots.as_chunks::<16>().0);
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
