//! Tests of private items, against the specification's own formulas.

mod arithmetic;
mod distributions;
mod exact;
mod exhaustive;
mod fixed_weight;

use crate::simd::Backend;

/// Each back end that the processor has.
fn backends() -> impl Iterator<Item = Backend> {
    let mut backends = [0, 256, usize::MAX].map(Backend::widest).to_vec();
    backends.dedup_by_key(|backend| backend.name());
    backends.into_iter()
}
