//! Watches AArch64's bit for data-independent timing, from inside an operation's generator.

use std::arch::asm;
use std::convert::Infallible;
use std::ffi::c_ulong;
use std::process::ExitCode;

use smaug_t::rand_core::utils::next_word_via_fill;
use smaug_t::rand_core::{TryCryptoRng, TryRng};
use smaug_t::{DecapsulationKey, Smaug256};

fn has_dit() -> bool {
    let features: u64;
    // SAFETY: Linux lets a process read this register.
    unsafe { asm!("mrs {}, ID_AA64PFR0_EL1", out(reg) features) };
    features >> 48 & 0xF != 0
}

/// QEMU before 8.2 emulates the bit but does not announce it, as Linux would.
#[unsafe(no_mangle)]
extern "C" fn getauxval(kind: c_ulong) -> c_ulong {
    unsafe extern "C" {
        safe fn __getauxval(kind: c_ulong) -> c_ulong;
    }
    __getauxval(kind) | if kind == libc::AT_HWCAP && has_dit() { libc::HWCAP_DIT } else { 0 }
}

/// The assembler knows the register by name only in builds that require the feature.
fn bit() -> u64 {
    let state: u64;
    // SAFETY: callers have found the feature.
    unsafe { asm!("mrs {}, S3_3_C4_C2_5", out(reg) state) };
    state >> 24 & 1
}

/// Prints the bit at each draw.
struct Watcher;

impl TryRng for Watcher {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, _: &mut [u8]) -> Result<(), Infallible> {
        print!("{}", bit());
        Ok(())
    }
}

impl TryCryptoRng for Watcher {}

/// Prints the bit before, during and after an encapsulation, starting from each state.
pub fn print_states() -> ExitCode {
    let key = DecapsulationKey::<Smaug256>::from_seed(&[0; 64]);
    if !has_dit() {
        println!("absent");
        return ExitCode::SUCCESS;
    }
    for end in [" ", "\n"] {
        print!("{}", bit());
        key.encapsulation_key().encapsulate_with_rng(&mut Watcher);
        print!("{}{end}", bit());
        // SAFETY: the processor has the feature, and the bit changes only timing.
        unsafe { asm!("msr S3_3_C4_C2_5, {}", in(reg) 1u64 << 24) };
    }
    ExitCode::SUCCESS
}
