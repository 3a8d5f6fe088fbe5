//! Follows a plan on four Keccak states.

use core::iter::zip;
use core::marker::PhantomData;
use core::sync::atomic::{Ordering, compiler_fence};

use hybrid_array::Array;
use hybrid_array::typenum::Unsigned;
use keccak::{BackendClosure, Keccak, ParState1600, State1600};

use super::plan::{PARKING, Path, Plan, Step, Task};
use super::sponge::Sponge;
use super::{Jobs, SLOTS, Suite};
use crate::simd::{Aligned, Backend, Scratch, align_frame};

pub(super) struct Planned<J>(PhantomData<J>);

impl<J: Jobs> Planned<J> {
    const PLAN: &Plan = &Plan::new(&J::GRAPH);
    pub(super) const STEPS: &[Step] = Self::PLAN.steps();
}

#[inline(never)]
pub(super) fn run<H: Suite, J: Jobs>(backend: Backend, jobs: &mut J) {
    backend.vectorised_by_32_bytes(
        #[inline(always)]
        || follow::<H, J>(jobs),
    );
}

#[inline(always)]
fn follow<H: Suite, J: Jobs>(jobs: &mut J) {
    let Aligned(states) = &mut Aligned([[0; 25]; SLOTS]);
    let mut parked = Scratch::<[State1600; PARKING]>::NEW;
    for step in Planned::<J>::STEPS {
        for (slot, state) in states.iter_mut().enumerate() {
            let task = step.tasks[slot];
            if step.busy >> slot & 1 == 1 {
                if const { Planned::<J>::PLAN.parks } && task.swap != 0 {
                    // An empty place holds junk, which a new job's first block overwrites.
                    core::mem::swap(state, &mut parked[usize::from(task.swap - 1) % PARKING]);
                }
                half_step::<H, true>(jobs, task, state);
            }
        }
        permute(states, step.busy);
        for (slot, state) in states.iter_mut().enumerate() {
            if step.busy >> slot & 1 == 1 {
                half_step::<H, false>(jobs, step.tasks[slot], state);
            }
        }
    }
}

/// What a task does to its state, before or after the permutation. Inlining gives each hash its own
/// copy, with constant lengths.
#[inline(always)]
fn half_step<H: Suite, const IS_BEFORE: bool>(
    jobs: &mut impl Jobs,
    task: Task,
    state: &mut State1600,
) {
    let block = task.block.into();
    jobs.visit::<H>(
        &(),
        Path(Some(task.path)),
        // Only an argument can carry the attribute.
        &mut core::convert::identity(
            #[inline(always)]
            |function, input: [&[u8]; 2], output: &mut [u8]| {
                let sponge = Sponge::new(function, input[0].len() + input[1].len(), output.len());
                if IS_BEFORE {
                    sponge.before::<H>(block, input, state)
                } else {
                    sponge.after(block, output, state)
                }
            },
        ),
    );
}

#[inline(never)]
fn permute(states: &mut [State1600; SLOTS], busy: u8) {
    Keccak::new().with_backend(Permute { states, busy });
}

/// Permutes the busy states, as many at once as the `keccak` back end takes. The others may change.
struct Permute<'a> {
    states: &'a mut [State1600; SLOTS],
    /// One bit for each slot.
    busy: u8,
}

impl BackendClosure for Permute<'_> {
    #[inline(always)]
    fn call_once<B: keccak::Backend>(self) {
        let (width, mut rest) = (B::ParSize1600::USIZE.min(SLOTS), self.busy);
        for states in self.states.chunks_mut(width) {
            let busy = rest & ((1 << width) - 1);
            rest >>= width;
            if busy.count_ones() <= 1 {
                let chosen = zip(states, 0..).filter(|(_, slot)| busy >> slot & 1 == 1);
                chosen.for_each(|(state, _)| B::get_f1600()(state));
            } else if let Some(states) = Array::slice_as_mut_array(states) {
                with_aligned_spills(B::get_par_f1600(), states);
            } else {
                let mut padded = ParState1600::<B>::default();
                zip(&mut padded, &*states).for_each(|(to, from)| *to = *from);
                B::get_par_f1600()(&mut padded);
                zip(states, &padded).for_each(|(to, from)| *to = *from);
            }
        }
    }
}

/// Calls `permute` with the stack pointer at 16 modulo 32.
///
/// The AVX2 permutation spills vectors without aligning its frame. Entered like this, its spills
/// are aligned. Entered otherwise it is a sixth slower, and far slower if one spans two pages.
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

#[cfg(test)]
mod tests {
    use hybrid_array::ArraySize;
    use hybrid_array::typenum::{U1, U2, U3, U4, U8};

    use super::*;

    fn f1600(state: &mut State1600) {
        Keccak::new().with_f1600(|permute| permute(state));
    }

    struct StandIn<Width>(PhantomData<Width>);

    impl<Width: ArraySize> keccak::Backend for StandIn<Width> {
        type ParSize1600 = Width;

        fn get_p1600<const ROUNDS: usize>() -> keccak::Fn1600 {
            f1600
        }
    }

    fn permutes_every_busy_state<Width: ArraySize>() {
        for busy in 1..1 << SLOTS {
            let mut states = core::array::from_fn(|slot| [slot as u64; 25]);
            let mut expected = states;
            expected.iter_mut().for_each(f1600);
            Permute { states: &mut states, busy }.call_once::<StandIn<Width>>();
            for slot in (0..SLOTS).filter(|slot| busy >> slot & 1 == 1) {
                assert_eq!(states[slot], expected[slot], "width {}, {busy:04b}", Width::USIZE);
            }
        }
    }

    #[test]
    fn a_keccak_back_end_may_have_any_width() {
        permutes_every_busy_state::<U1>();
        permutes_every_busy_state::<U2>();
        permutes_every_busy_state::<U3>();
        permutes_every_busy_state::<U4>();
        permutes_every_busy_state::<U8>();
    }
}
