//! Measuring the stack by painting it.

use core::arch::asm;
use core::hint::black_box;

const PAINT: u32 = 0xC5C5_C5C5;

/// What a call left below its caller, in bytes.
pub struct Footprint {
    /// How deep it wrote.
    pub depth: usize,
    /// How much of that lies beneath the longest run of zeros, which is what the library erased.
    pub unerased: usize,
    /// A digest of all that it left. It must not depend on a secret.
    pub digest: u32,
}

#[inline(always)]
pub fn pointer() -> *mut u32 {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("mov {}, sp", out(reg) pointer);
        #[cfg(target_arch = "riscv32")]
        asm!("mv {}, sp", out(reg) pointer);
    }
    pointer
}

/// Paints the free stack, calls `work`, and reads what is left. The loops call nothing, because
/// a frame would overwrite what they look at. The result lands in the caller's variable, which is
/// not counted, just as a buffer that the caller lends is not.
///
/// # Safety
/// All memory from `bottom` to the stack pointer must be free stack.
#[inline(never)]
pub unsafe fn footprint<T>(bottom: *mut u32, work: &mut dyn FnMut() -> T) -> Footprint {
    let (top, mut word) = (pointer(), bottom);
    while word < top {
        // SAFETY: the caller's promise.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
    let _result = black_box(work)();

    let (mut deepest, mut run_start) = (top, bottom);
    let (mut longest, mut longest_start, mut digest) = (0, top, 0u32);
    word = bottom;
    while word < top {
        // SAFETY: the caller's promise, and every word was painted.
        let value = unsafe { word.read_volatile() };
        digest = digest.wrapping_add(digest << 5).rotate_left(7) ^ value;
        if value != PAINT && word < deepest {
            deepest = word;
        }
        word = word.wrapping_add(1);
        if value != 0 {
            run_start = word;
        } else if word.addr() - run_start.addr() > longest {
            (longest, longest_start) = (word.addr() - run_start.addr(), run_start);
        }
    }
    Footprint {
        depth: top.addr() - deepest.addr(),
        unerased: longest_start.addr() - deepest.addr(),
        digest,
    }
}
