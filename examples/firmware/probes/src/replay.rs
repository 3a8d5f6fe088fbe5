//! A repeatable generator.

use core::convert::Infallible;

use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};

/// Hands out the bytes of a slice, in order.
pub struct Replay<'a>(pub &'a [u8]);

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        let drawn;
        (drawn, self.0) = self.0.split_at(bytes.len());
        bytes.copy_from_slice(drawn);
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
