//! Expressions of hashes: one hash, hashes of hashes, and tuples and arrays of independent ones.

use core::borrow::BorrowMut;
use core::marker::PhantomData;

use keccak::State1600;

use super::plan::{Graph, Task};
use super::sponge::Sponge;
use super::{Function, Hasher, Suite};
use crate::bytes::{Flat, flat, flat_mut, inlined};

/// Hashes that are still to be computed. Streams get their seed as a `Context`.
pub trait Jobs<Context = ()> {
    const GRAPH: Graph;

    /// Sets `state` up for one of the graph's permutations.
    fn before<H: Suite>(&self, context: &Context, task: Task, state: &mut State1600);

    /// Takes the result of that permutation.
    fn after(&mut self, task: Task, state: &State1600);

    /// Computes the same hashes one by one.
    fn run_in_order<H: Suite>(&mut self, context: &Context, hash: &mut impl Hasher);
}

/// Bytes to hash: known ones, or the output of a hash.
pub(crate) trait Input: Jobs {
    type Value: Flat;

    fn value(&self) -> &Self::Value;
}

impl<T: Flat> Jobs for &T {
    const GRAPH: Graph = Graph::EMPTY;

    inlined! {
        fn before<H: Suite>(&self, _: &(), _: Task, _: &mut State1600) {}
        fn after(&mut self, _: Task, _: &State1600) {}
        fn run_in_order<H: Suite>(&mut self, _: &(), _: &mut impl Hasher) {}
    }
}

impl<T: Flat> Input for &T {
    type Value = T;

    #[inline(always)]
    fn value(&self) -> &T {
        self
    }
}

/// The [`Function`] with code `F` of `A || B`. Its `Output` is kept in a `Place`.
#[derive(Clone)]
pub(super) struct Hash<const F: u8, A, B, Output, Place>(A, B, Place, PhantomData<Output>);

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident = $function:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name<A: Input, B: Input, O: Flat>(a: A, b: B, output: &mut O) -> impl Input<Value = O> {
            Hash::<{ Function::$function as u8 }, _, _, O, _>(a, b, output, PhantomData)
        }
    )*};
}

constructors! {
    /// [`Function::Digest`] of `a || b`.
    digest = Digest;
    /// [`Function::WideDigest`] of `a || b`.
    wide_digest = WideDigest;
    /// [`Function::Derive`] of `a || b`.
    derive = Derive;
}

/// [`Function::Digest`] of `input`, only to be hashed again.
#[inline(always)]
pub(crate) fn digest_of(input: &impl Flat) -> impl Input<Value = [u8; 32]> + Clone {
    Hash::<{ Function::Digest as u8 }, _, _, [u8; 32], _>(&[0u8; 0], input, [0; 32], PhantomData)
}

/// One stream of the function with code `F`, outside its [`Family`](super::Family).
#[inline(always)]
pub(crate) fn stream<const F: u8, O: Flat>(
    seed: &[u8; 32],
    suffix: &impl Flat,
    output: &mut O,
) -> impl Jobs {
    Hash::<F, _, _, O, _>(seed, suffix, output, PhantomData)
}

impl<const F: u8, A: Input, B: Input, O: Flat, P> Hash<F, A, B, O, P> {
    const FUNCTION: Function = Function::from_code(F);
    const SPONGE: Sponge = {
        assert!(size_of::<A::Value>().is_multiple_of(8), "the first part must be whole words");
        Sponge::new(Self::FUNCTION, size_of::<A::Value>() + size_of::<B::Value>(), size_of::<O>())
    };
}

impl<const F: u8, A: Input, B: Input, O: Flat, P: BorrowMut<O>> Jobs for Hash<F, A, B, O, P> {
    const GRAPH: Graph = Graph::EMPTY
        .beside(0, &A::GRAPH)
        .beside(1, &B::GRAPH)
        .then(2, &Graph::job(Self::SPONGE.blocks));

    #[inline(always)]
    fn before<H: Suite>(&self, _: &(), task: Task, state: &mut State1600) {
        let Self(a, b, ..) = self;
        match task.descend::<3>() {
            (0, task) => a.before::<H>(&(), task, state),
            (1, task) => b.before::<H>(&(), task, state),
            _ => Self::SPONGE.before::<H>(task.block(), [flat(a.value()), flat(b.value())], state),
        }
    }

    #[inline(always)]
    fn after(&mut self, task: Task, state: &State1600) {
        let Self(a, b, output, _) = self;
        match task.descend::<3>() {
            (0, task) => a.after(task, state),
            (1, task) => b.after(task, state),
            _ => Self::SPONGE.after(task.block(), flat_mut::<O>(output.borrow_mut()), state),
        }
    }

    #[inline(always)]
    fn run_in_order<H: Suite>(&mut self, _: &(), hash: &mut impl Hasher) {
        let (Self(a, b, output, _), _) = (self, Self::SPONGE);
        a.run_in_order::<H>(&(), hash);
        b.run_in_order::<H>(&(), hash);
        hash(
            Self::FUNCTION,
            [flat(a.value()), flat(b.value())],
            flat_mut::<O>(output.borrow_mut()),
        );
    }
}

impl<const F: u8, A: Input, B: Input, O: Flat, P: BorrowMut<O>> Input for Hash<F, A, B, O, P> {
    type Value = O;

    #[inline(always)]
    fn value(&self) -> &O {
        self.2.borrow()
    }
}

impl<C, J: Jobs<C>, const N: usize> Jobs<C> for [J; N] {
    const GRAPH: Graph = J::GRAPH.times(N);

    #[inline(always)]
    fn before<H: Suite>(&self, context: &C, task: Task, state: &mut State1600) {
        let (index, task) = task.descend::<N>();
        self[index].before::<H>(context, task, state);
    }

    #[inline(always)]
    fn after(&mut self, task: Task, state: &State1600) {
        let (index, task) = task.descend::<N>();
        self[index].after(task, state);
    }

    #[inline(always)]
    fn run_in_order<H: Suite>(&mut self, context: &C, hash: &mut impl Hasher) {
        for jobs in self {
            jobs.run_in_order::<H>(context, hash);
        }
    }
}

macro_rules! tuples {
    ($($($operand:ident $index:tt)*;)*) => {$(
        #[allow(unused_variables, reason = "the empty tuple has no jobs")]
        impl<C, $($operand: Jobs<C>),*> Jobs<C> for ($($operand,)*) {
            const GRAPH: Graph = Graph::EMPTY $(.beside($index, &$operand::GRAPH))*;

            #[inline(always)]
            fn before<H: Suite>(&self, context: &C, task: Task, state: &mut State1600) {
                let (index, task) = task.descend::<4>();
                $(if index == $index { self.$index.before::<H>(context, task, state) })*
            }

            #[inline(always)]
            fn after(&mut self, task: Task, state: &State1600) {
                let (index, task) = task.descend::<4>();
                $(if index == $index { self.$index.after(task, state) })*
            }

            #[inline(always)]
            fn run_in_order<H: Suite>(&mut self, context: &C, hash: &mut impl Hasher) {
                $(self.$index.run_in_order::<H>(context, hash);)*
            }
        }
    )*};
}

tuples!(; X 0 Y 1; X 0 Y 1 Z 2;);
