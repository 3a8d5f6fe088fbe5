//! Families of pseudorandom streams that differ only in a short suffix to their seed.

use core::iter::{from_fn, zip};

use super::{Function, Job, Suite};
use crate::simd::WIDE;
use crate::wipe::Zero;

/// The bytes that follow the seed.
#[derive(Clone, Copy)]
pub struct Suffix {
    bytes: [u8; 2],
    is_pair: bool,
}

impl Suffix {
    #[inline(always)]
    pub const fn one(byte: usize) -> Self {
        Self { bytes: [byte as u8, 0], is_pair: false }
    }

    #[inline(always)]
    pub const fn two(first: usize, second: usize) -> Self {
        Self { bytes: [first as u8, second as u8], is_pair: true }
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..1 + usize::from(self.is_pair)]
    }
}

/// What defines a grid of streams.
struct Recipe {
    function: Function,
    len: usize,
    seed: [u8; 32],
    /// From a row and a column. The `Option` lets a blank grid be all zeros.
    suffix: Option<fn(usize, usize) -> Suffix>,
}

impl Recipe {
    #[inline(never)]
    fn hash<H: Suite>(&self, row: usize, column: usize, buffer: &mut [u8]) {
        let suffix = self.suffix.expect("streams are requested before they are read")(row, column);
        H::run(Job::new(self.function, [&self.seed, suffix.as_bytes()], &mut buffer[..self.len]));
    }
}

/// A grid of streams, each up to `CAPACITY` bytes long.
///
/// A build with a vector back end hashes them all ahead, in whatever lanes are free. Any other
/// build stores nothing and hashes each stream when it is read. Scheme code is the same for both.
pub struct Streams<const CAPACITY: usize, const COLUMNS: usize, const ROWS: usize = 1> {
    recipe: Recipe,
    suffixes: [[[Suffix; COLUMNS]; ROWS]; WIDE as usize],
    ahead: [[[[u8; CAPACITY]; COLUMNS]; ROWS]; WIDE as usize],
}

impl<const CAPACITY: usize, const COLUMNS: usize, const ROWS: usize> Zero
    for Streams<CAPACITY, COLUMNS, ROWS>
{
    const ZERO: Self = Self {
        recipe: Recipe { function: Function::Digest, len: 0, seed: [0; 32], suffix: None },
        suffixes: [[[Suffix::one(0); COLUMNS]; ROWS]; WIDE as usize],
        ahead: Zero::ZERO,
    };
}

impl<const CAPACITY: usize, const COLUMNS: usize, const ROWS: usize>
    Streams<CAPACITY, COLUMNS, ROWS>
{
    /// Defines the streams, and returns the jobs that must be done before any is read.
    #[inline(always)]
    pub fn request<'a>(
        &'a mut self,
        function: Function,
        seed: &[u8],
        len: usize,
        suffix: fn(usize, usize) -> Suffix,
    ) -> impl Iterator<Item = Job<'a>> + use<'a, CAPACITY, COLUMNS, ROWS> {
        let recipe = &mut self.recipe;
        (recipe.function, recipe.len, recipe.suffix) = (function, len, Some(suffix));
        recipe.seed.copy_from_slice(&seed[..32]);
        let suffixes = self.suffixes.as_flattened_mut();
        for (row, suffixes) in suffixes.iter_mut().enumerate() {
            for (column, slot) in suffixes.iter_mut().enumerate() {
                *slot = suffix(row, column);
            }
        }
        let (seed, buffers) = (&recipe.seed, self.ahead.as_flattened_mut().as_flattened_mut());
        let mut jobs = zip(buffers, suffixes.as_flattened()).map(move |(buffer, suffix)| {
            Job::new(function, [seed, suffix.as_bytes()], &mut buffer[..len])
        });
        // Saying that there are none lets the optimiser drop them from a queue of jobs.
        from_fn(move || if WIDE { jobs.next() } else { None })
    }

    /// The seed that all the streams share.
    pub fn seed(&self) -> &[u8; 32] {
        &self.recipe.seed
    }

    /// Passes one stream to `consume`. Bytes past the requested length are zero.
    #[inline(always)]
    pub fn read<H: Suite, T>(
        &self,
        row: usize,
        column: usize,
        consume: impl FnOnce(&[u8; CAPACITY]) -> T,
    ) -> T {
        match self.ahead.first() {
            Some(buffers) => consume(&buffers[row][column]),
            None => self.hash_now::<H, T>(row, column, consume),
        }
    }

    /// Out of line, so that the buffer leaves the stack before the caller multiplies.
    #[inline(never)]
    fn hash_now<H: Suite, T>(
        &self,
        row: usize,
        column: usize,
        consume: impl FnOnce(&[u8; CAPACITY]) -> T,
    ) -> T {
        let mut buffer = [0; CAPACITY];
        self.recipe.hash::<H>(row, column, &mut buffer);
        consume(&buffer)
    }
}
