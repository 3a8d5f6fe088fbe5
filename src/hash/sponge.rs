//! One job's sponge, cut at its permutations so that the scheduler can make those calls.

use core::mem::take;

use keccak::{Keccak, State1600};

use super::{Function, Job};
use crate::backend::COMPACT;

const SHA3: u8 = 0x06;
const SHAKE: u8 = 0x1F;
const CSHAKE: u8 = 0x04;

/// The rate, in bytes, of SHA3-256 and SHAKE256: the functions that take long inputs.
const RATE_256: usize = 136;

/// What remains of a job.
pub struct Sponge<'a> {
    input: [&'a [u8]; 2],
    output: &'a mut [u8],
    rate: usize,
    /// The domain and first padding bits, until they are absorbed. Then zero.
    padding: u8,
    /// The key that is still to be hashed with the digest, in [`Function::DeriveFromDigest`].
    key: Option<&'a [u8]>,
}

impl<'a> Sponge<'a> {
    /// Does a whole job of one hash, outside the lanes.
    #[inline(never)]
    pub fn run(job: Job<'a>) {
        let mut state = [0; 25];
        let mut sponge = Self::start(job, None, &mut state);
        Keccak::new().with_f1600(|permute| {
            permute(&mut state);
            while !sponge.advance(&mut state) {
                permute(&mut state);
            }
        });
    }

    /// Sets `state` up for the job's first permutation.
    #[inline(always)]
    pub fn start(
        Job { function, mut input, output }: Job<'a>,
        origin: Option<&State1600>,
        state: &mut State1600,
    ) -> Self {
        let (rate, padding) = match function {
            Function::Digest | Function::DeriveFromDigest => (RATE_256, SHA3),
            Function::WideDigest => (72, SHA3),
            Function::Derive | Function::SecretStream => (RATE_256, SHAKE),
            Function::PublicStream => (168, SHAKE),
        };
        if let (true, Some(origin)) = (cfg!(feature = "threebears"), origin) {
            *state = *origin;
            let mut sponge = Self { input, output, rate, padding: CSHAKE, key: None };
            sponge.absorb(state);
            return sponge;
        }
        let key = (!COMPACT && function == Function::DeriveFromDigest).then(|| take(&mut input[0]));
        *state = [0; 25];

        // Most jobs are a seed and a short suffix, which take a few plain stores.
        if !COMPACT && input[0].len() == 32 && input[1].len() < 8 {
            xor_words(&mut state[..4], input[0]);
            state[4] =
                input[1].iter().rfold(padding.into(), |word, &byte| word << 8 | u64::from(byte));
            state[rate / 8 - 1] = 1 << 63;
            return Self { input, output, rate, padding: 0, key };
        }
        let mut sponge = Self { input, output, rate, padding, key };
        sponge.absorb(state);
        sponge
    }

    /// Takes the output of a permutation, or sets `state` up for the next. Returns whether the
    /// job is done.
    #[inline(always)]
    pub fn advance(&mut self, state: &mut State1600) -> bool {
        if self.padding != 0 {
            self.absorb(state);
            false
        } else if !COMPACT && let Some(key) = self.key {
            self.hash_digest_with(key, state);
            false
        } else {
            self.squeeze(state);
            self.output.is_empty()
        }
    }

    #[inline(never)]
    fn absorb(&mut self, state: &mut State1600) {
        if !COMPACT && self.input[0].is_empty() {
            self.input.swap(0, 1);
        }
        if let (false, RATE_256, Some((block, rest))) =
            (COMPACT, self.rate, self.input[0].split_first_chunk::<RATE_256>())
        {
            self.input[0] = rest;
            return xor_words(state, block);
        }

        let mut block = [0; 168];
        let mut at = 0;
        for part in &mut self.input {
            let (taken, rest) = part.split_at(part.len().min(self.rate - at));
            block[at..][..taken.len()].copy_from_slice(taken);
            (at, *part) = (at + taken.len(), rest);
        }
        xor_words(state, &block);
        if at < self.rate {
            state[at / 8] ^= u64::from(take(&mut self.padding)) << (8 * (at % 8));
            state[self.rate / 8 - 1] ^= 1 << 63;
        }
    }

    fn hash_digest_with(&mut self, key: &[u8], state: &mut State1600) {
        let digest = [state[0], state[1], state[2], state[3]];
        *state = [0; 25];
        xor_words(&mut state[..4], key);
        state[4..8].copy_from_slice(&digest);
        state[8] = SHAKE.into();
        state[RATE_256 / 8 - 1] = 1 << 63;
        self.key = None;
    }

    #[inline(always)]
    fn squeeze(&mut self, state: &State1600) {
        let len = self.output.len().min(self.rate);
        let (block, rest) = take(&mut self.output).split_at_mut(len);
        let (words, tail) = block.as_chunks_mut();
        for (bytes, word) in words.iter_mut().zip(state) {
            *bytes = word.to_le_bytes();
        }
        if !tail.is_empty() {
            tail.copy_from_slice(&state[words.len()].to_le_bytes()[..tail.len()]);
        }
        self.output = rest;
    }
}

#[inline(always)]
fn xor_words(state: &mut [u64], bytes: &[u8]) {
    for (word, bytes) in state.iter_mut().zip(bytes.as_chunks().0) {
        *word ^= u64::from_le_bytes(*bytes);
    }
}
