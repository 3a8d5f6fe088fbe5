//! Hashing. A scheme states which hashes it needs as one expression, and [`run`] computes them:
//!
//! ```text
//! run((seeded(seed_a, matrix::request(&mut a)), seeded(g(mu, h(pk), &mut out), r.request(0))))
//! ```
//!
//! The expression's type gives every length, so the order of the permutations is planned at
//! compile time. Four Keccak states cost little more than one, and the plan keeps them all busy.

mod jobs;
mod memo;
mod plan;
mod slots;
mod sponge;
mod streams;
mod suite;
#[cfg(test)]
mod tests;

pub(crate) use self::jobs::{Input, Jobs, derive, digest, digest_of, stream, wide_digest};
pub(crate) use self::memo::Memo;
pub(crate) use self::plan::Path;
#[cfg(feature = "ml-kem")]
pub(crate) use self::streams::seeded_by_second_half;
pub(crate) use self::streams::{Family, Seed, Streams, seeded};
#[allow(unreachable_pub, reason = "only `hazmat` exports it")]
pub use self::suite::Fips202;
#[cfg(feature = "suite-90s")]
pub(crate) use self::suite::fixed_digest;
pub(crate) use self::suite::{Function, Hasher, Suite};
use crate::simd::Backend;
use crate::target::WIDE;

/// How many Keccak states are permuted together, and so how many operations a batch groups.
pub(crate) const SLOTS: usize = 4;

/// Computes every hash in `jobs`.
#[inline(always)]
pub(crate) fn run<H: Suite>(backend: Backend, mut jobs: impl Jobs) {
    if const { WIDE && H::IS_KECCAK } {
        slots::run::<H, _>(backend, &mut jobs);
    } else {
        jobs.visit::<H>(&(), Path::ALL, &mut H::hash);
    }
}
