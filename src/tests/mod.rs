//! Tests of private items, against the specification's own formulas.

mod arithmetic;
mod distributions;
mod exhaustive;
mod fixed_weight;
mod scheduler;

use crate::backend::Backend;

/// Each back end that the processor has, some perhaps twice.
fn backends() -> [Backend; 3] {
    [0, 256, usize::MAX].map(Backend::widest)
}
