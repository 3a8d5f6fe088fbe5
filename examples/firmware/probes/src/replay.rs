//! A repeatable generator.

use core::convert::Infallible;
use core::iter::{Cycle, zip};
use core::slice::Iter;

use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};

/// Hands out the bytes of a slice in order, over and over.
pub struct Replay<'a>(Cycle<Iter<'a, u8>>);

impl<'a> Replay<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.iter().cycle())
    }
}

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        zip(bytes, &mut self.0).for_each(|(byte, drawn)| *byte = *drawn);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
