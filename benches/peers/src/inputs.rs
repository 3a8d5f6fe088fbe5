//! Inputs that cost every contender the same, and next to nothing.

use std::cell::Cell;
use std::convert::Infallible;

use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};

/// How many keys or ciphertexts a case rotates through.
pub const ROTATION: usize = 16;

/// SplitMix64. Not secure: it only keeps the cost of randomness out of the figures.
pub struct CheapRng;

impl CheapRng {
    pub fn array<const LEN: usize>() -> [u8; LEN] {
        let mut bytes = [0; LEN];
        let Ok(()) = Self.try_fill_bytes(&mut bytes);
        bytes
    }
}

impl TryRng for CheapRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        thread_local!(static STATE: Cell<u64> = const { Cell::new(0) });
        STATE.set(STATE.get().wrapping_add(0x9E37_79B9_7F4A_7C15));
        let mix = |z: u64, shift: u32, factor: u64| (z ^ (z >> shift)).wrapping_mul(factor);
        Ok(mix(mix(mix(STATE.get(), 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl TryCryptoRng for CheapRng {}

/// `len` values that live as long as the program, so that many cases can share them.
pub fn pool<T>(len: usize, make: impl FnMut(usize) -> T) -> &'static [T] {
    Vec::from_iter((0..len).map(make)).leak()
}
