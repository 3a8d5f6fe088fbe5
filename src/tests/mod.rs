//! Tests of private items, against the specification's own formulas.

mod arithmetic;
mod distributions;
mod exhaustive;
mod fixed_weight;

use crate::simd::Backend;

/// Each back end that the processor has, some perhaps twice.
fn backends() -> [Backend; 3] {
    [0, 256, usize::MAX].map(Backend::widest)
}
