//! Erasing secrets from objects and from the stack.
//!
//! Wiping named buffers would miss what the compiler spills or moves, Keccak's lanes above all.
//! So every operation runs inside [`scrubbed`], which then erases all the stack that it used.

use crate::simd::WIDE;

/// A type with an all-zero value.
pub trait Zero: Sized {
    /// The value.
    const ZERO: Self;
}

impl Zero for () {
    const ZERO: Self = ();
}

impl Zero for u8 {
    const ZERO: Self = 0;
}

impl<T: Zero, const N: usize> Zero for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

impl<A: Zero, B: Zero> Zero for (A, B) {
    const ZERO: Self = (A::ZERO, B::ZERO);
}

impl<A: Zero, B: Zero, C: Zero> Zero for (A, B, C) {
    const ZERO: Self = (A::ZERO, B::ZERO, C::ZERO);
}

/// Overwrites a value with stores that the compiler may not drop.
pub fn wipe<T: Zero>(value: &mut T) {
    *value = T::ZERO;
    zeroize::optimization_barrier(value);
}

/// Whether the target is a microcontroller, where every byte of stack counts.
const TIGHT: bool = cfg!(all(target_os = "none", target_pointer_width = "32"));

/// Stack for what sits below an operation's buffers: sponges, kernels and their spills. Without a
/// vector back end, it is all that SMAUG-T uses. `scripts/firmware` checks the tight figures.
const FRAMES: usize = match (WIDE, TIGHT, cfg!(debug_assertions)) {
    (true, _, false) => 5 << 10,
    (true, _, true) => 32 << 10,
    (false, false, false) => 6 << 10,
    (false, false, true) => 28 << 10,
    (false, true, false) if cfg!(target_arch = "arm") => TIGHT_STEP - 128,
    (false, true, false) => (5 << 10) - 128,
    (false, true, true) => (6 << 10) - 128,
};

/// What a microcontroller's debug build needs on top of [`FRAMES`] at opt-level 0.
///
/// Always erasing that much would overflow a small chip, and no `cfg` tells the level. So this asks
/// whether a trivial call was inlined.
#[inline(always)]
fn unoptimised_frames() -> usize {
    #[inline(never)]
    fn depth() -> usize {
        let local = 0u8;
        core::ptr::from_ref(core::hint::black_box(&local)).addr()
    }

    #[inline]
    fn depth_through_a_call() -> usize {
        depth()
    }

    if TIGHT && cfg!(debug_assertions) && depth() != depth_through_a_call() { 16 << 10 } else { 0 }
}

/// The least that is ever erased. It leaves the calling method 224 bytes of 4 KiB.
const TIGHT_STEP: usize = 3872;

/// Runs `operation`, then erases the stack below the caller: `buffers` bytes and [`FRAMES`].
///
/// The result goes straight to the caller's return slot, so it leaves no copy here.
#[inline(always)]
pub fn scrubbed<T>(buffers: usize, operation: impl FnOnce() -> T) -> T {
    struct Scrub(usize);

    impl Drop for Scrub {
        #[inline(always)]
        fn drop(&mut self) {
            erase_stack(self.0);
        }
    }

    #[inline(never)]
    fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
        operation()
    }

    // The result is built in the operation's frame. Unless it is a prepared key, it may also be
    // wrapped there, and so moved. `FRAMES` has that much slack where it is generous.
    let is_moved = (TIGHT || cfg!(debug_assertions)) && size_of::<T>() <= 8 << 10;
    let _scrub = Scrub(
        buffers + (1 + usize::from(is_moved)) * size_of::<T>() + FRAMES + unoptimised_frames(),
    );
    in_own_frame(operation)
}

/// A frame's size must be a constant, so this rounds up to one of a few. The choice folds away.
#[inline(always)]
fn erase_stack(bytes: usize) {
    macro_rules! first_that_fits {
        ($($kib:literal)*; $largest:literal) => {
            $(if bytes <= $kib << 10 {
                return zeroize::zeroize_stack::<{ $kib << 10 }>();
            })*
            zeroize::zeroize_stack::<{ $largest << 10 }>()
        };
    }
    if bytes <= TIGHT_STEP {
        return zeroize::zeroize_stack::<TIGHT_STEP>();
    }
    first_that_fits!(5 6 7 8 10 12 14 16 18 20 22 24 28 32 36 40 48 56 64 72 80 88 96 112 128 160 192; 256);
}
