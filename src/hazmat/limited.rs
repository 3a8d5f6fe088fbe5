//! Parameter sets held to a narrower back end, so that one program can compare several.

use core::marker::PhantomData;

use crate::backend::Backend;
use crate::params::ParameterSet;

/// The set `S` on the widest available back end whose vectors have at most `BITS` bits.
/// Keys and ciphertexts have the same bytes as those of `S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Limited<S, const BITS: usize>(PhantomData<S>);

/// The set `S` on the portable back end.
pub type Portable<S> = Limited<S, 0>;

/// The set `S` without AVX-512.
pub type UpToAvx2<S> = Limited<S, 256>;

impl<S: ParameterSet, const BITS: usize> Limited<S, BITS> {
    /// The name of the back end that this gets, as in [`backend`](crate::backend()).
    pub fn backend_name() -> &'static str {
        Self::backend().name()
    }
}

impl<S: ParameterSet, const BITS: usize> ParameterSet for Limited<S, BITS> {
    const NAME: &'static str = S::NAME;
    type Seed = S::Seed;
    type Message = S::Message;
    type PublicBytes = S::PublicBytes;
    type ExpandedBytes = S::ExpandedBytes;
    type CiphertextBytes = S::CiphertextBytes;
    type PrivateBytes = S::PrivateBytes;
    type Scheme = S::Scheme;

    #[inline]
    fn backend() -> Backend {
        Backend::widest(BITS)
    }
}
