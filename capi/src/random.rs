//! Where randomness comes from.

use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};

use crate::status::Refusal;

/// Fills `bytes` from the operating system's generator.
#[cfg(not(target_os = "none"))]
pub fn from_system(bytes: &mut [u8]) -> Result<(), Refusal> {
    getrandom::fill(bytes).map_err(|_| Refusal::Randomness)
}

/// Firmware has no such generator.
#[cfg(target_os = "none")]
pub fn from_system(_: &mut [u8]) -> Result<(), Refusal> {
    Err(Refusal::Randomness)
}

/// A function that fills bytes, as the generator that the library takes.
pub struct Source<F>(pub F);

impl<F: FnMut(&mut [u8]) -> Result<(), Refusal>> TryRng for Source<F> {
    type Error = Refusal;

    fn try_next_u32(&mut self) -> Result<u32, Refusal> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Refusal> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Refusal> {
        self.0(bytes)
    }
}

impl<F: FnMut(&mut [u8]) -> Result<(), Refusal>> TryCryptoRng for Source<F> {}
