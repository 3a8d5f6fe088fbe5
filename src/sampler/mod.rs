//! The four samplers. Each names the hash streams that it needs and turns them into polynomials.

pub mod fixed_weight;
pub mod gaussian;
pub mod matrix;
#[cfg(feature = "hiding")]
pub mod shuffle;
pub mod sparse_cbd;
