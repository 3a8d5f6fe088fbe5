//! Keccak's sponge, cut at its permutations so that several hashes can share those calls.

use core::iter::zip;

use keccak::{Keccak, State1600};

use super::{Function, Suite};
use crate::target::COMPACT;

const SHA3: u8 = 0x06;
const SHAKE: u8 = 0x1F;
const CSHAKE: u8 = 0x04;

/// The function's rate in 64-bit words, and its domain and first padding bits.
#[inline(always)]
const fn parameters(function: Function) -> (usize, u8) {
    match function {
        Function::Digest => (17, SHA3),
        Function::WideDigest => (9, SHA3),
        Function::Derive | Function::SecretStream => (17, SHAKE),
        Function::PublicStream => (21, SHAKE),
    }
}

/// A hash whose lengths are constants. Its permutations are numbered from zero, as blocks.
#[derive(Clone, Copy)]
pub(super) struct Sponge {
    function: Function,
    /// The block that takes the end of the input and gives the start of the output.
    turn: usize,
    pub blocks: usize,
}

impl Sponge {
    #[inline(always)]
    pub(super) const fn new(function: Function, input_len: usize, output_len: usize) -> Self {
        let rate = 8 * parameters(function).0;
        let turn = input_len / rate;
        Self { function, turn, blocks: turn + output_len.div_ceil(rate) }
    }

    /// Sets `state` up for a block. The first and the last of the input get code of their own,
    /// in which every length is known.
    #[inline(always)]
    pub(super) fn before<H: Suite>(self, block: usize, input: [&[u8]; 2], state: &mut State1600) {
        let (rate, padding) = parameters(self.function);
        let padding = if const { H::ORIGIN.is_some() } { CSHAKE } else { padding };
        if block == 0 {
            let mut origin = const { if let Some(origin) = H::ORIGIN { origin } else { [0; 25] } };
            absorb(rate, padding, input, 0, &mut origin);
            *state = origin;
        } else if block < self.turn {
            absorb_whole(rate, padding, input, block, state);
        } else if block == self.turn {
            absorb_whole(rate, padding, input, self.turn, state);
        }
    }

    /// Takes a block's part of the output.
    #[inline(always)]
    pub(super) fn after(self, block: usize, output: &mut [u8], state: &State1600) {
        let (rate, last) = (8 * parameters(self.function).0, self.blocks - 1);
        if block == last {
            squeeze(state, &mut output[(last - self.turn) * rate..]);
        } else if self.turn <= block && block < last {
            squeeze(state, &mut output[(block - self.turn) * rate..][..rate]);
        }
    }
}

/// A whole hash by itself, in one copy for all lengths.
#[inline(never)]
pub(super) fn hash(function: Function, input: [&[u8]; 2], mut output: &mut [u8]) {
    let ((rate, padding), mut state) = (parameters(function), [0; 25]);
    Keccak::new().with_f1600(move |permute| {
        let (mut start, mut is_absorbed) = (0, false);
        while !output.is_empty() {
            is_absorbed = is_absorbed || absorb(rate, padding, input, start, &mut state);
            permute(&mut state);
            start += rate;
            if is_absorbed {
                let len = output.len().min(8 * rate);
                let part;
                (part, output) = core::mem::take(&mut output).split_at_mut(len);
                squeeze(&state, part);
            }
        }
    });
}

/// Adds the block that begins at word `start` of the input to `state`. Returns whether it was the
/// last, with the padding.
#[inline(always)]
fn absorb(
    rate: usize,
    padding: u8,
    input: [&[u8]; 2],
    start: usize,
    state: &mut State1600,
) -> bool {
    let (first, (second, odd_bytes)) = (input[0].as_chunks().0, input[1].as_chunks());
    let second = &second[start.saturating_sub(first.len()).min(second.len())..];
    let first = &first[start.min(first.len())..];

    let free = xor_words(second, xor_words(first, &mut state[..rate.min(25)]));
    let Some(word) = free.first_mut() else { return false };
    *word ^= odd_bytes.iter().rfold(u64::from(padding), |word, &byte| word << 8 | u64::from(byte));
    if let Some(word) = free.last_mut() {
        *word ^= 1 << 63;
    }
    true
}

/// [`absorb`] that reads the block before it writes, which lets the compiler use vectors.
#[inline(always)]
fn absorb_whole(rate: usize, padding: u8, input: [&[u8]; 2], block: usize, state: &mut State1600) {
    let mut words = [0; 25];
    absorb(rate, padding, input, block * rate, &mut words);
    zip(state, &words).for_each(|(word, input)| *word ^= input);
}

/// Returns the words that `input` did not reach.
#[inline(always)]
fn xor_words<'a>(input: &[[u8; 8]], words: &'a mut [u64]) -> &'a mut [u64] {
    let (reached, free) = words.split_at_mut(input.len().min(words.len()));
    for (word, bytes) in zip(reached, input) {
        *word ^= u64::from_le_bytes(*bytes);
    }
    free
}

#[inline(always)]
fn squeeze(state: &State1600, output: &mut [u8]) {
    // Reading all of the state before writing lets the compiler use vectors.
    let state = if COMPACT { state } else { &{ *state } };
    let (words, odd_bytes) = output.as_chunks_mut();
    for (bytes, word) in zip(&mut *words, state) {
        *bytes = word.to_le_bytes();
        if COMPACT {
            // The optimiser would call `memcpy`, which is slower there.
            core::hint::black_box(());
        }
    }
    if let Some(word) = state.get(words.len()) {
        zip(odd_bytes, 0..).for_each(|(byte, i)| *byte = (word >> (8 * i)) as u8);
    }
}
