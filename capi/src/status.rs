//! The return values.

use core::ffi::c_int;
use core::fmt;

use smaug_t::Error;

/// The header's `SMAUGT_ERROR_*`.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    NullPointer = -1,
    OverlappingOutputs = -2,
    Randomness = -3,
    MalformedKey = -4,
    WeakKey = -5,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A generator's error must be one.
impl core::error::Error for Refusal {}

/// Lengths are fixed by type, so only a secret key can be refused.
impl From<Error> for Refusal {
    fn from(cause: Error) -> Self {
        match cause {
            Error::WeakNoise => Self::WeakKey,
            _ => Self::MalformedKey,
        }
    }
}

pub fn code(outcome: Result<(), Refusal>) -> c_int {
    outcome.err().map_or(0, |refusal| refusal as c_int)
}
