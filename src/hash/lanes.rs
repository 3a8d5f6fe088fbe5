//! Four Keccak sponges that share each call of the permutation.
//!
//! Four states cost little more than one, so a lane takes the next job as soon as it is free,
//! whatever its rate. The schedule depends only on the jobs' lengths.

use core::sync::atomic::{Ordering, compiler_fence};

use hybrid_array::Array;
use hybrid_array::typenum::Unsigned;
use keccak::{Backend, BackendClosure, Keccak, State1600};

use super::Job;
use super::sponge::Sponge;
use crate::simd::align_frame;

const WIDTH: usize = 4;

type Queue<'queue, 'a> = &'queue mut dyn Iterator<Item = Job<'a>>;

/// The job in each lane, if any.
type Sponges<'a> = [Option<Sponge<'a>>; WIDTH];

/// The states, and the unfinished jobs that are not needed yet.
#[repr(C, align(64))]
pub struct Lanes<'a> {
    states: [State1600; WIDTH],
    background: Sponges<'a>,
    origin: Option<&'static State1600>,
}

impl<'a> Lanes<'a> {
    /// `origin` is the suite's [`ORIGIN`](super::Suite::ORIGIN).
    pub const fn idle(origin: Option<&'static State1600>) -> Self {
        Self { states: [[0; 25]; WIDTH], background: [const { None }; WIDTH], origin }
    }

    /// Completes the jobs of `now`. They have first claim on each lane that falls free.
    #[inline(always)]
    pub fn run<'b>(&mut self, now: impl Iterator<Item = Job<'b>>, later: Queue<'_, 'a>) {
        let mut urgent = [const { None }; WIDTH];
        now.for_each(|job| self.admit(&mut urgent, job, later));
        while urgent.iter().any(Option::is_some) {
            self.step(&mut urgent, later);
        }
    }

    /// Completes every job.
    pub fn finish(&mut self, later: Queue<'_, 'a>) {
        let mut none = [const { None }; WIDTH];
        while self.step(&mut none, later) {}
    }

    /// Starts an urgent job as soon as a lane is free.
    fn admit<'b>(&mut self, urgent: &mut Sponges<'b>, job: Job<'b>, later: Queue<'_, 'a>) {
        loop {
            let is_free = |&lane: &usize| urgent[lane].is_none() && self.background[lane].is_none();
            if let Some(lane) = (0..WIDTH).find(is_free) {
                urgent[lane] = Some(Sponge::start(job, self.origin, &mut self.states[lane]));
                return;
            }
            self.step(urgent, later);
        }
    }

    /// Fills the free lanes from `later` and advances each job by one block, if there is any job.
    fn step(&mut self, urgent: &mut Sponges<'_>, later: Queue<'_, 'a>) -> bool {
        let mut busy = 0;
        for (lane, state) in self.states.iter_mut().enumerate() {
            if urgent[lane].is_none() && self.background[lane].is_none() {
                let Some(job) = later.next() else { continue };
                self.background[lane] = Some(Sponge::start(job, self.origin, state));
            }
            busy |= 1 << lane;
        }
        if busy == 0 {
            return false;
        }
        Keccak::new().with_backend(Permute { states: &mut self.states, busy });
        for (lane, state) in self.states.iter_mut().enumerate() {
            urgent[lane].take_if(|sponge| sponge.advance(state));
            self.background[lane].take_if(|sponge| sponge.advance(state));
        }
        true
    }
}

/// Permutes the busy states, as many at once as the processor takes.
struct Permute<'a> {
    states: &'a mut [State1600; WIDTH],
    /// One bit for each lane.
    busy: u32,
}

impl BackendClosure for Permute<'_> {
    #[inline(always)]
    fn call_once<B: Backend>(self) {
        let width = B::ParSize1600::USIZE;
        for (chunk, states) in self.states.chunks_mut(width).enumerate() {
            let busy = (self.busy >> (chunk * width)) & ((1 << width) - 1);
            if busy.is_power_of_two() {
                B::get_f1600()(&mut states[busy.ilog2() as usize]);
            } else if let (1.., Some(states)) = (busy, Array::slice_as_mut_array(states)) {
                with_aligned_spills(B::get_par_f1600(), states);
            }
        }
    }
}

/// Calls `permute` with the stack pointer at 16 modulo 32.
///
/// The AVX2 permutation spills vectors without aligning its frame. Entered like this, its slots
/// are aligned. Entered otherwise it is a sixth slower, and far slower if a slot spans two pages.
#[inline(never)]
fn with_aligned_spills<T>(permute: fn(&mut T), states: &mut T) {
    #[inline(never)]
    fn sixteen_bytes_lower<T>(permute: fn(&mut T), states: &mut T) {
        permute(states);
        compiler_fence(Ordering::SeqCst); // Prevents a tail call, which would leave no frame.
    }

    align_frame!();
    sixteen_bytes_lower(permute, states);
}
