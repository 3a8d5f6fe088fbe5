//! Parameter sets held to a narrower back end, so that one program can compare several.

use core::marker::PhantomData;

use crate::scheme::{ParameterSet, Sealed, backend_for};

/// The set `S` on the widest available back end whose vectors have at most `WIDTH` bits.
/// Keys and ciphertexts have the same bytes as those of `S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Limited<S, const WIDTH: usize>(PhantomData<S>);

/// The set `S` on the portable back end.
pub type Portable<S> = Limited<S, 0>;

/// The set `S` without AVX-512.
pub type UpToAvx2<S> = Limited<S, 256>;

impl<S: ParameterSet, const WIDTH: usize> Limited<S, WIDTH> {
    /// The name of the back end that this gets, as in [`backend`](crate::backend()).
    pub fn backend_name() -> &'static str {
        backend_for::<Self>().name()
    }
}

impl<S: ParameterSet, const WIDTH: usize> ParameterSet for Limited<S, WIDTH> {
    const NAME: &'static str = S::NAME;
    type Seed = S::Seed;
    type Message = S::Message;
    type PublicBytes = S::PublicBytes;
    type ExpandedBytes = S::ExpandedBytes;
    type CiphertextBytes = S::CiphertextBytes;
    type Scheme = S::Scheme;
}

impl<S: ParameterSet, const WIDTH: usize> Sealed for Limited<S, WIDTH> {
    type ArraySizes = S::ArraySizes;

    const MAX_VECTOR_BITS: usize = WIDTH;
}

crate::__serde_by_name!([S, const WIDTH: usize] Limited<S, WIDTH>);
