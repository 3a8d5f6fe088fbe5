//! Hashing, described as jobs so that a scheduler can run several side by side.

mod lanes;
mod sponge;
mod streams;

use core::marker::PhantomData;

use sha3::{Sha3_256, Sha3_512};
use shake::digest::{ExtendableOutput, FixedOutput, Update, XofReader};
use shake::{Shake128, Shake256};

use self::lanes::Lanes;
use self::sponge::Sponge;
pub use self::streams::{Streams, Suffix};
use crate::backend::COMPACT;
use crate::simd::WIDE;

/// How many hashes run side by side, and so how many operations a batch groups.
pub const LANES: usize = if WIDE { 4 } else { 1 };

/// A hash function by its role. The [`Suite`] decides what fills the role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    /// A 32-byte digest: SHA3-256.
    Digest,
    /// A 64-byte digest: SHA3-512.
    WideDigest,
    /// Key derivation: SHAKE256.
    Derive,
    /// `Derive(input[0] || Digest(input[1]))`, for a 32-byte `input[0]`.
    DeriveFromDigest,
    /// A public stream from a seed and a suffix: SHAKE128.
    PublicStream,
    /// A secret stream from a seed and a suffix: SHAKE256.
    SecretStream,
}

/// A request to fill `output` with the hash of the two input parts, joined.
pub struct Job<'a> {
    pub function: Function,
    pub input: [&'a [u8]; 2],
    pub output: &'a mut [u8],
}

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn new(function: Function, input: [&'a [u8]; 2], output: &'a mut [u8]) -> Self {
        Self { function, input, output }
    }

    /// Iterators are invariant in their item, so this lets jobs of two lifetimes share a queue.
    #[inline(always)]
    pub fn shorten<'b>(self) -> Job<'b>
    where
        'a: 'b,
    {
        self
    }
}

/// A choice of symmetric primitives.
pub trait Suite: 'static {
    /// Whether the jobs are the Keccak functions named in [`Function`], which can share lanes.
    const IS_KECCAK: bool;
    /// The stack that a job needs beyond Keccak's.
    const EXTRA_STACK: usize = 0;
    /// The state after a customisation block, if the suite has cSHAKE in the place of SHAKE.
    const ORIGIN: Option<&'static keccak::State1600> = None;

    /// Runs one job by itself.
    fn run(job: Job<'_>);

    /// Runs jobs one after another.
    #[inline(always)]
    fn run_each<'a>(jobs: impl Iterator<Item = Job<'a>>) {
        jobs.for_each(Self::run);
    }
}

/// The FIPS 202 functions.
#[derive(Debug)]
pub struct Fips202;

impl Suite for Fips202 {
    const IS_KECCAK: bool = true;

    #[inline(never)]
    fn run(Job { function, input, output }: Job<'_>) {
        match function {
            Function::DeriveFromDigest => derive_from_digest::<Self>(input, output),
            // Each hasher below brings its own sponge, and a kilobyte of flash in all.
            _ if COMPACT => Sponge::run(Job::new(function, input, output)),
            Function::Digest => digest::<Sha3_256>(input, output),
            Function::WideDigest => digest::<Sha3_512>(input, output),
            Function::PublicStream => squeeze::<Shake128>(input, output),
            Function::Derive | Function::SecretStream => squeeze::<Shake256>(input, output),
        }
    }
}

/// Fills `output` with the start of a fixed-length digest.
#[inline(never)]
pub fn digest<D: Default + FixedOutput>(input: [&[u8]; 2], output: &mut [u8]) {
    let mut hasher = D::default();
    input.iter().for_each(|part| hasher.update(part));
    output.iter_mut().zip(hasher.finalize_fixed()).for_each(|(out, byte)| *out = byte);
}

#[inline(never)]
fn squeeze<X: Default + Update + ExtendableOutput>(input: [&[u8]; 2], output: &mut [u8]) {
    let mut sponge = X::default();
    input.iter().for_each(|part| sponge.update(part));
    sponge.finalize_xof().read(output);
}

/// [`Function::DeriveFromDigest`] in terms of a suite's other functions.
pub fn derive_from_digest<H: Suite>([key, data]: [&[u8]; 2], output: &mut [u8]) {
    let mut digest = [0; 32];
    H::run(Job::new(Function::Digest, [data, &[]], &mut digest));
    H::run(Job::new(Function::Derive, [key, &digest], output));
}

/// Runs the jobs that a scheme needs now, and gives spare lanes to those that it needs later.
pub struct Scheduler<'a, 'queue, H> {
    later: &'queue mut dyn Iterator<Item = Job<'a>>,
    lanes: [Lanes<'a>; WIDE as usize],
    suite: PhantomData<H>,
}

impl<'a, 'queue, H: Suite> Scheduler<'a, 'queue, H> {
    /// Queues `later`. Those jobs start in order, so the longest should come first.
    #[inline(always)]
    pub fn new(later: &'queue mut dyn Iterator<Item = Job<'a>>) -> Self {
        Self { later, lanes: [const { Lanes::idle(H::ORIGIN) }; WIDE as usize], suite: PhantomData }
    }

    /// Returns when all of `now` are done.
    #[inline(always)]
    pub fn run<'b>(&mut self, now: impl IntoIterator<Item = Job<'b>>) {
        match self.lanes.first_mut() {
            Some(lanes) if H::IS_KECCAK => lanes.run(now.into_iter(), self.later),
            _ => H::run_each(now.into_iter()),
        }
    }

    /// Returns when the queued jobs are done too.
    #[inline(always)]
    pub fn finish(&mut self) {
        match self.lanes.first_mut() {
            Some(lanes) if H::IS_KECCAK => lanes.finish(self.later),
            _ => H::run_each(&mut *self.later),
        }
    }
}

/// Runs jobs that do not depend on one another.
#[inline(always)]
pub fn run_all<'a, H: Suite>(jobs: impl IntoIterator<Item = Job<'a>>) {
    Scheduler::<H>::new(&mut core::iter::empty()).run(jobs);
}
