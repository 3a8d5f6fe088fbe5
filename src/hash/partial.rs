//! The digest of a string that is still being written, so that it can start beside other hashes.

use core::marker::PhantomData;

use keccak::State1600;

use super::plan::{Graph, Task};
use super::sponge::Sponge;
use super::{Function, Hasher, Jobs, Suite, run};
use crate::bytes::{Flat, flat};
use crate::simd::Backend;

#[derive(Default)]
pub(crate) struct PartialDigest(State1600);

impl PartialDigest {
    /// `input` starts with a `Header`, and then has `K` of `Part`. Call this as each part `i` is
    /// written. After the last it fills `output`, and after any other it also runs `before_next`.
    #[inline(always)]
    pub(crate) fn take_part<H: Suite, Header, Part, const K: usize>(
        &mut self,
        backend: Backend,
        input: &impl Flat,
        i: usize,
        before_next: impl Jobs,
        output: &mut [u8; 32],
    ) {
        const { assert!(K <= 4) };
        // Each part brings its own number of blocks, and so has its own plan.
        macro_rules! parts {
            ($($i:literal)*) => {$(
                if const { $i + 1 < K } && i == $i {
                    let lengths = PhantomData::<((Header, [Part; $i]), Part)>;
                    return run::<H>(backend, (Resumed(&mut self.0, input, output, lengths), before_next));
                }
                if const { $i + 1 == K } {
                    let lengths = PhantomData::<((Header, [Part; $i]), [Part; 2])>;
                    return run::<H>(backend, Resumed(&mut self.0, input, output, lengths));
                }
            )*};
        }
        parts!(0 1 2 3);
    }
}

/// Goes on from where the first `Done` bytes of `T` left off, now that a `New` follows them. If
/// that reaches the end, it fills the output. Those two types give only lengths.
struct Resumed<'a, T, Done, New>(
    &'a mut State1600,
    &'a T,
    &'a mut [u8; 32],
    PhantomData<(Done, New)>,
);

impl<T, Done, New> Resumed<'_, T, Done, New> {
    const SPONGE: Sponge = Self::sponge(size_of::<T>());
    const START: usize = Self::sponge(size_of::<Done>()).turn;
    const END: usize = match size_of::<Done>() + size_of::<New>() {
        ready if ready < size_of::<T>() => Self::sponge(ready).turn,
        _ => Self::SPONGE.blocks,
    };

    const fn sponge(input_len: usize) -> Sponge {
        Sponge::new(Function::Digest, input_len, 32)
    }
}

impl<T: Flat, Done, New> Jobs for Resumed<'_, T, Done, New> {
    const GRAPH: Graph = Graph::job(Self::END.saturating_sub(Self::START));

    #[inline(always)]
    fn before<H: Suite>(&self, _: &(), task: Task, state: &mut State1600) {
        if task.block() == 0 {
            *state = *self.0;
        }
        Self::SPONGE.before::<H>(Self::START + task.block(), [&[], flat(self.1)], state);
    }

    #[inline(always)]
    fn after(&mut self, task: Task, state: &State1600) {
        Self::SPONGE.after(Self::START + task.block(), self.2, state);
        if Self::START + task.block() + 1 == Self::END {
            *self.0 = *state;
        }
    }

    /// One by one, there is nothing to gain from an early start.
    #[inline(always)]
    fn run_in_order<H: Suite>(&mut self, _: &(), hash: &mut impl Hasher) {
        if Self::END == Self::SPONGE.blocks {
            hash(Function::Digest, [&[], flat(self.1)], self.2);
        }
    }
}
