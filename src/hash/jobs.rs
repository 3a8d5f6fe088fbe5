//! Expressions of hashes: one hash, hashes of hashes, and tuples and arrays of independent ones.

use core::borrow::BorrowMut;
use core::marker::PhantomData;

use super::plan::{Graph, Path};
use super::{Function, Hasher, Suite};
use crate::bytes::{Flat, flat, flat_mut};

/// Hashes that are still to be computed. Streams get their seed as a `Context`.
pub trait Jobs<Context = ()> {
    const GRAPH: Graph;

    /// Passes `hash` the hashes that `path` leads to, each after those that it waits for.
    fn visit<H: Suite>(&mut self, context: &Context, path: Path, hash: &mut impl Hasher);
}

/// Bytes to hash: known ones, or the output of a hash.
pub(crate) trait Input: Jobs {
    type Value: Flat;

    fn value(&self) -> &Self::Value;
}

impl<T: Flat> Jobs for &T {
    const GRAPH: Graph = Graph::EMPTY;

    #[inline(always)]
    fn visit<H: Suite>(&mut self, _: &(), _: Path, _: &mut impl Hasher) {}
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

impl<const F: u8, A: Input, B: Input, O: Flat, P: BorrowMut<O>> Jobs for Hash<F, A, B, O, P> {
    const GRAPH: Graph = {
        let input_len = size_of::<A::Value>() + size_of::<B::Value>();
        let job = Graph::job(Function::from_code(F), input_len, size_of::<O>());
        Graph::EMPTY.beside(0, &A::GRAPH).beside(1, &B::GRAPH).then(2, &job)
    };

    #[inline(always)]
    fn visit<H: Suite>(&mut self, _: &(), path: Path, hash: &mut impl Hasher) {
        const { assert!(size_of::<A::Value>().is_multiple_of(8), "`A` must be whole words") };
        let (Self(a, b, output, _), (entered, path)) = (self, path.descend::<3>());
        if entered.contains(&0) {
            a.visit::<H>(&(), path, hash);
        }
        if entered.contains(&1) {
            b.visit::<H>(&(), path, hash);
        }
        if entered.contains(&2) {
            let input = [flat(a.value()), flat(b.value())];
            hash(const { Function::from_code(F) }, input, flat_mut::<O>(output.borrow_mut()));
        }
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
    fn visit<H: Suite>(&mut self, context: &C, path: Path, hash: &mut impl Hasher) {
        let (entered, path) = path.descend::<N>();
        for index in entered {
            // The optimiser loses the bound in a range.
            self[index.min(N - 1)].visit::<H>(context, path, hash);
        }
    }
}

macro_rules! tuples {
    ($($($operand:ident $index:tt)*;)*) => {$(
        #[allow(unused_variables, reason = "the empty tuple has no jobs")]
        impl<C, $($operand: Jobs<C>),*> Jobs<C> for ($($operand,)*) {
            const GRAPH: Graph = Graph::EMPTY $(.beside($index, &$operand::GRAPH))*;

            #[inline(always)]
            fn visit<H: Suite>(&mut self, context: &C, path: Path, hash: &mut impl Hasher) {
                let (entered, path) = path.descend::<4>();
                $(if entered.contains(&$index) { self.$index.visit::<H>(context, path, hash) })*
            }
        }
    )*};
}

tuples!(; X 0 Y 1; X 0 Y 1 Z 2;);
