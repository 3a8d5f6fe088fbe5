//! Four Keccak sponges that share each call of the permutation.
//!
//! Four states cost little more than one, so a lane takes the next job as soon as it is free,
//! whatever its rate. The schedule depends only on the jobs' lengths.

use core::mem::take;

use hybrid_array::Array;
use hybrid_array::typenum::Unsigned;
use keccak::{Backend, BackendClosure, Keccak, State1600};

use super::{Function, Job};

const WIDTH: usize = 4;

type Queue<'queue, 'a> = &'queue mut dyn Iterator<Item = Job<'a>>;

/// The job in each lane, if any.
type Sponges<'a> = [Option<Sponge<'a>>; WIDTH];

/// The states, and the unfinished jobs that are not needed yet.
pub struct Lanes<'a> {
    states: [State1600; WIDTH],
    background: Sponges<'a>,
}

impl<'a> Lanes<'a> {
    pub const IDLE: Self = Self { states: [[0; 25]; WIDTH], background: [const { None }; WIDTH] };

    /// Completes the jobs of `now`. They have first claim on each lane that falls free.
    pub fn run(&mut self, now: Queue<'_, '_>, later: Queue<'_, 'a>) {
        let mut urgent: Sponges<'_> = [const { None }; WIDTH];
        let mut next = now.next();
        while next.is_some() || urgent.iter().any(Option::is_some) {
            for lane in 0..WIDTH {
                if next.is_some() && urgent[lane].is_none() && self.background[lane].is_none() {
                    urgent[lane] = next.map(|job| Sponge::start(job, &mut self.states[lane]));
                    next = now.next();
                }
            }
            self.step(&mut urgent, later);
        }
    }

    /// Completes every job.
    pub fn finish(&mut self, later: Queue<'_, 'a>) {
        while self.step(&mut [const { None }; WIDTH], later) {}
    }

    /// Fills the free lanes from `later` and advances each job by one block, if there is any job.
    fn step(&mut self, urgent: &mut Sponges<'_>, later: Queue<'_, 'a>) -> bool {
        let mut busy = [true; WIDTH];
        for (lane, state) in self.states.iter_mut().enumerate() {
            let background = &mut self.background[lane];
            if urgent[lane].is_none() && background.is_none() {
                *background = later.next().map(|job| Sponge::start(job, state));
            }
            match (&mut urgent[lane], background) {
                (Some(sponge), _) => sponge.absorb(state),
                (_, Some(sponge)) => sponge.absorb(state),
                (None, None) => busy[lane] = false,
            }
        }
        if busy == [false; WIDTH] {
            return false;
        }
        Keccak::new().with_backend(Permute { states: &mut self.states, busy });
        for (lane, state) in self.states.iter_mut().enumerate() {
            urgent[lane].take_if(|sponge| sponge.squeeze(state));
            self.background[lane].take_if(|sponge| sponge.squeeze(state));
        }
        true
    }
}

/// Permutes the busy states, as many at once as the processor takes.
struct Permute<'a> {
    states: &'a mut [State1600; WIDTH],
    busy: [bool; WIDTH],
}

impl BackendClosure for Permute<'_> {
    #[inline(always)]
    fn call_once<B: Backend>(self) {
        let width = B::ParSize1600::USIZE;
        for (states, busy) in self.states.chunks_mut(width).zip(self.busy.chunks(width)) {
            let together = busy.iter().filter(|&&busy| busy).count() > 1;
            match Array::slice_as_mut_array(states) {
                Some(states) if together => B::get_par_f1600()(states),
                _ => {
                    for (state, _) in states.iter_mut().zip(busy).filter(|(_, busy)| **busy) {
                        B::get_f1600()(state);
                    }
                }
            }
        }
    }
}

/// What remains of a job.
struct Sponge<'a> {
    input: [&'a [u8]; 2],
    output: &'a mut [u8],
    rate: usize,
    /// The domain and first padding bits, until they are absorbed. Then zero.
    padding: u8,
    /// The key that is still to be hashed with the digest, in [`Function::DeriveFromDigest`].
    key: Option<&'a [u8]>,
}

const SHA3: u8 = 0x06;
const SHAKE: u8 = 0x1F;

impl<'a> Sponge<'a> {
    #[inline(always)]
    fn start(Job { function, mut input, output }: Job<'a>, state: &mut State1600) -> Self {
        let (rate, padding) = match function {
            Function::Digest | Function::DeriveFromDigest => (136, SHA3),
            Function::WideDigest => (72, SHA3),
            Function::Derive | Function::SecretStream => (136, SHAKE),
            Function::PublicStream => (168, SHAKE),
        };
        let key = (function == Function::DeriveFromDigest).then(|| take(&mut input[0]));
        *state = [0; 25];
        Self { input, output, rate, padding, key }
    }

    /// Adds the next block of input, if there is one.
    #[inline(always)]
    fn absorb(&mut self, state: &mut State1600) {
        if self.padding == 0 {
            return;
        }
        let mut at = 0;
        for part in &mut self.input {
            let (block, rest) = part.split_at(part.len().min(self.rate - at));
            xor_bytes(state, at, block);
            (at, *part) = (at + block.len(), rest);
        }
        if at < self.rate {
            self.pad(state, at);
        }
    }

    #[inline(always)]
    fn pad(&mut self, state: &mut State1600, at: usize) {
        xor_byte(state, at, take(&mut self.padding));
        xor_byte(state, self.rate - 1, 0x80);
    }

    /// Writes the next block of output, if it is time. Returns whether the job is done.
    #[inline(always)]
    fn squeeze(&mut self, state: &mut State1600) -> bool {
        if self.padding != 0 {
            return false;
        }
        if let Some(key) = self.key.take() {
            state.copy_within(..4, 4);
            state[..4].fill(0);
            state[8..].fill(0);
            xor_bytes(state, 0, key);
            self.padding = SHAKE;
            self.pad(state, 64);
            return false;
        }
        let len = self.output.len().min(self.rate);
        let (block, rest) = take(&mut self.output).split_at_mut(len);
        let (words, tail) = block.as_chunks_mut();
        for (bytes, word) in words.iter_mut().zip(&*state) {
            *bytes = word.to_le_bytes();
        }
        for (byte, last) in tail.iter_mut().zip(state[words.len()].to_le_bytes()) {
            *byte = last;
        }
        self.output = rest;
        self.output.is_empty()
    }
}

#[inline(always)]
fn xor_byte(state: &mut State1600, at: usize, byte: u8) {
    state[at / 8] ^= u64::from(byte) << (8 * (at % 8));
}

#[inline(always)]
fn xor_bytes(state: &mut State1600, at: usize, bytes: &[u8]) {
    let (words, tail) = if at.is_multiple_of(8) { bytes.as_chunks() } else { (&[][..], bytes) };
    for (word, bytes) in state[at / 8..].iter_mut().zip(words) {
        *word ^= u64::from_le_bytes(*bytes);
    }
    for (offset, &byte) in tail.iter().enumerate() {
        xor_byte(state, at + 8 * words.len() + offset, byte);
    }
}
