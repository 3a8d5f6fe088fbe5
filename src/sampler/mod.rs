//! The samplers of the paper's section 3. Each names the hash streams that it needs and turns them
//! into polynomials.
//!
//! | paper | figure | module |
//! |---|---|---|
//! | `expandA` | 1 | [`matrix`] |
//! | `HWT_h` | 2 and 3 | [`fixed_weight`] |
//! | `spCBD_r` | 4 | [`sparse_cbd`] |
//! | `dGaussian` | 5 | [`gaussian`] |

pub(crate) mod fixed_weight;
pub(crate) mod gaussian;
pub(crate) mod matrix;
#[cfg(feature = "hiding")]
pub(crate) mod shuffle;
pub(crate) mod sparse_cbd;
