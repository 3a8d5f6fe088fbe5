//! Families of pseudorandom streams that differ only in a short suffix to their seed.

use super::plan::{Graph, Path};
use super::{Function, Hasher, Input, Jobs, Suite};
use crate::bytes::{Flat, flat, flat_mut};
use crate::simd::Scratch;
use crate::target::{IfWide, WIDE};

pub(crate) type Seed = [u8; 32];

/// What a sampler reads: `FUNCTION(seed || suffix)`.
pub trait Family: 'static {
    const FUNCTION: Function;

    type Stream: Flat;

    /// The suffix of a stream. Only a matrix has more than one group.
    fn suffix(group: usize, index: usize) -> impl Flat;

    /// Computes one stream by itself.
    #[inline(always)]
    fn hash<H: Suite>(seed: &Seed, (group, index): (usize, usize), stream: &mut Self::Stream) {
        H::hash(Self::FUNCTION, [seed, flat(&Self::suffix(group, index))], flat_mut(stream));
    }
}

/// A group of `COUNT` streams.
///
/// A build with a vector back end hashes them ahead, in whatever slots are free. Any other build
/// stores nothing and hashes each stream when it is read. Scheme code is the same for both.
pub struct Streams<F: Family, const COUNT: usize>(Scratch<IfWide<[F::Stream; COUNT]>>);

impl<F: Family, const COUNT: usize> Streams<F, COUNT> {
    /// Room for the streams.
    pub const NEW: Self = Self(Scratch::NEW);

    /// The jobs that must be [`seeded`] and run before any stream is read.
    #[inline(always)]
    pub fn request(&mut self, group: usize) -> impl Jobs<Seed> {
        Request::<F, COUNT>(&mut self.0, group)
    }

    /// The streams. Only for a [`WIDE`] build.
    #[inline(always)]
    pub fn stored(&self) -> &[F::Stream; COUNT] {
        self.0.first().expect("a wide build hashes ahead")
    }

    /// Passes one stream to `consume`. The seed and the group must be those of the request.
    #[inline(always)]
    pub fn read<H: Suite, T>(
        &self,
        seed: &Seed,
        (group, index): (usize, usize),
        consume: impl FnOnce(&F::Stream) -> T,
    ) -> T {
        /// Out of line, so that the buffer leaves the stack before the caller multiplies.
        #[inline(never)]
        fn hash_now<H: Suite, F: Family, T>(
            seed: &Seed,
            place: (usize, usize),
            consume: impl FnOnce(&F::Stream) -> T,
        ) -> T {
            let mut stream = Scratch::<F::Stream>::NEW;
            F::hash::<H>(seed, place, &mut stream);
            consume(&stream)
        }

        match self.0.first() {
            Some(streams) => consume(&streams[index]),
            None => hash_now::<H, F, T>(seed, (group, index), consume),
        }
    }
}

struct Request<'a, F: Family, const COUNT: usize>(&'a mut IfWide<[F::Stream; COUNT]>, usize);

impl<F: Family, const COUNT: usize> Jobs<Seed> for Request<'_, F, COUNT> {
    /// A seed and its suffix always fit one block.
    const GRAPH: Graph =
        Graph::job(F::FUNCTION, size_of::<Seed>(), size_of::<F::Stream>()).times(COUNT);

    #[inline(always)]
    fn visit<H: Suite>(&mut self, seed: &Seed, path: Path, hash: &mut impl Hasher) {
        let Self(streams, group) = self;
        for index in path.descend::<COUNT>().0 {
            let stream = flat_mut(&mut streams.as_flattened_mut()[index.min(COUNT - 1)]);
            hash(F::FUNCTION, [seed, flat(&F::suffix(*group, index))], stream);
        }
    }
}

/// Runs `streams` under the first 32 bytes of `seed`, which may itself be a hash.
#[inline(always)]
pub(crate) fn seeded(seed: impl Input, streams: impl Jobs<Seed>) -> impl Jobs {
    Seeded::<0, _, _>(seed, streams)
}

/// Runs `streams` under the second 32 bytes of `seed`.
#[cfg(feature = "ml-kem")]
#[inline(always)]
pub(crate) fn seeded_by_second_half(seed: impl Input, streams: impl Jobs<Seed>) -> impl Jobs {
    Seeded::<1, _, _>(seed, streams)
}

struct Seeded<const HALF: usize, I, J>(I, J);

impl<const HALF: usize, I: Input, J: Jobs<Seed>> Jobs for Seeded<HALF, I, J> {
    const GRAPH: Graph = Graph::EMPTY.beside(0, &I::GRAPH).then(1, &J::GRAPH);

    #[inline(always)]
    fn visit<H: Suite>(&mut self, _: &(), path: Path, hash: &mut impl Hasher) {
        const { assert!(size_of::<I::Value>() > HALF * size_of::<Seed>()) };
        let (Self(input, streams), (entered, path)) = (self, path.descend::<2>());
        if entered.contains(&0) {
            input.visit::<H>(&(), path, hash);
        }
        // Other builds hash each stream when it is read.
        if WIDE && entered.contains(&1) {
            let seed = &flat(input.value()).as_chunks().0[HALF];
            if H::IS_KECCAK {
                streams.visit::<H>(seed, path, hash)
            } else {
                H::streams(seed, streams)
            }
        }
    }
}
