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
/// a frame would overwrite what they look at.
///
/// # Safety
/// All memory from `bottom` to the stack pointer must be free stack.
#[inline(never)]
pub unsafe fn footprint(bottom: *mut u32, work: &mut dyn FnMut()) -> Footprint {
    let (top, mut word) = (pointer(), bottom);
    while word < top {
        // SAFETY: the caller's promise.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
    black_box(work)();

    let (mut deepest, mut run_start) = (top, bottom);
    let (mut longest, mut longest_start) = (0, top);
    word = bottom;
    while word < top {
        // SAFETY: the caller's promise, and every word was painted.
        let value = unsafe { word.read_volatile() };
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
    }
}
