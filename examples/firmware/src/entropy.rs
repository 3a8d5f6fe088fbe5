//! The board's source of randomness, as a `rand_core` generator. Replace `fill` for your chip.

use core::fmt;

use smaug_t::rand_core::{TryCryptoRng, TryRng, utils};

pub struct Entropy;

/// The source gave no bytes.
#[derive(Debug)]
pub struct Unavailable;

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the source of randomness gave no bytes")
    }
}

impl core::error::Error for Unavailable {}

impl TryRng for Entropy {
    type Error = Unavailable;

    fn try_next_u32(&mut self) -> Result<u32, Unavailable> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Unavailable> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Unavailable> {
        fill(bytes)
    }
}

/// Your promise that the bytes are unpredictable.
impl TryCryptoRng for Entropy {}

/// Reads the nRF51's thermal-noise generator, with its bias correction on.
#[cfg(feature = "nrf51")]
fn fill(bytes: &mut [u8]) -> Result<(), Unavailable> {
    const START: *mut u32 = 0x4000_D000 as _;
    const STOP: *mut u32 = 0x4000_D004 as _;
    const READY: *mut u32 = 0x4000_D100 as _;
    const CORRECT_BIAS: *mut u32 = 0x4000_D504 as _;
    const VALUE: *mut u32 = 0x4000_D508 as _;
    const MAX_POLLS: u32 = 1_000_000;

    // SAFETY: these are the generator's registers, and nothing else in the program uses them.
    unsafe {
        CORRECT_BIAS.write_volatile(1);
        START.write_volatile(1);
        let filled = bytes.iter_mut().try_for_each(|byte| {
            READY.write_volatile(0);
            (0..MAX_POLLS).find(|_| READY.read_volatile() != 0).ok_or(Unavailable)?;
            *byte = VALUE.read_volatile() as u8;
            Ok(())
        });
        STOP.write_volatile(1);
        filled
    }
}

/// QEMU's Cortex-M4 board has no generator, so this asks the debugger for the host's.
#[cfg(not(feature = "nrf51"))]
fn fill(bytes: &mut [u8]) -> Result<(), Unavailable> {
    use cortex_m_semihosting::{nr, syscall};

    let path = c"/dev/urandom";
    // SAFETY: each pointer comes with the length of the live buffer that it points to.
    let unread = unsafe {
        let file = syscall!(OPEN, path.as_ptr(), nr::open::R_BINARY, path.count_bytes());
        if file == usize::MAX {
            return Err(Unavailable);
        }
        let unread = syscall!(READ, file, bytes.as_mut_ptr(), bytes.len());
        syscall!(CLOSE, file);
        unread
    };
    if unread == 0 { Ok(()) } else { Err(Unavailable) }
}
