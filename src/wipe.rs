//! Erasing secrets from objects, from the stack and from registers.
//!
//! Wiping named buffers would miss what the compiler spills or moves, Keccak's state above all.
//! So every operation runs inside [`scrubbed`], which then erases all the stack that it used.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use zeroize::optimization_barrier;

use crate::bytes::Zero;
use crate::stack::{depth, is_measured_build};
use crate::target::{TIGHT, WIDE};

/// Overwrites a value with stores that the compiler may not drop.
pub(crate) fn wipe<T: Zero>(value: &mut T) {
    *value = T::ZERO;
    optimization_barrier(value);
}

/// The stack below an operation's buffers in an optimised build: sponges, kernels and spills.
/// `scripts/constant-time depths` and `scripts/firmware` measure these figures. On a host, opt-level
/// z goes deepest.
type Frames = [u8; match (TIGHT, cfg!(debug_assertions)) {
    (false, _) => 11 << 10,
    (true, false) if cfg!(target_arch = "arm") => 2900,
    (true, false) => 4 << 10,
    (true, true) => 5 << 10,
}];

/// The buffers and the frames at opt-level 0, where a buffer may also be copied while it is set up.
/// Vector kernels then dwarf the buffers, so one depth serves all and fits a thread of 128 KiB.
type Unoptimised<Buffers> = (
    [Buffers; !WIDE as usize],
    [u8; match (TIGHT, WIDE) {
        (true, _) => 20 << 10,
        (_, false) => 56 << 10,
        (_, true) => 104 << 10,
    }],
);

/// How often an unoptimised operation may copy its result. On the heap, a key is only pointers.
const COPIES: usize =
    if cfg!(all(feature = "alloc", not(target_os = "none"))) { 1 } else { 3 + TIGHT as usize };

/// Runs `operation`, then clears the registers and erases the stack that it used.
///
/// `Buffers` lists the large values that are on the stack together. Only its size matters. The
/// result goes straight to the caller's return slot, so it leaves no copy here.
#[inline(always)]
pub(crate) fn scrubbed<Buffers, T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_closely::<Buffers, (), T>(false, operation)
}

/// [`scrubbed`] for an operation that only allocates, copies and compares.
#[inline(always)]
pub(crate) fn copying<Buffers, T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_closely::<Buffers, [u8; if TIGHT { 2 << 10 } else { 1 << 10 }], T>(true, operation)
}

/// [`scrubbed`], but if `is_measured`, a measured build erases `Measured` in place of [`Frames`].
#[inline(always)]
pub(crate) fn scrubbed_closely<Buffers, Measured, T>(
    is_measured: bool,
    operation: impl FnOnce() -> T,
) -> T {
    /// Also scrubs if the caller's generator panics.
    struct Guard<Buffers, Measured, T>(PhantomData<(Buffers, Measured, T)>, bool, bool);

    impl<Buffers, Measured, T> Drop for Guard<Buffers, Measured, T> {
        #[inline(always)]
        fn drop(&mut self) {
            clear_registers();
            let Self(_, is_optimised, is_measured) = *self;
            if is_measured {
                erase::<(Buffers, T, Measured)>();
            } else if is_optimised {
                erase::<(Buffers, T, Frames)>();
            } else {
                erase::<(Unoptimised<Buffers>, [T; COPIES])>();
            }
        }
    }

    #[inline(always)]
    fn erase<Room>() {
        #[cfg(smaug_taint = "hooks")]
        if crate::taint::harness_erases(size_of::<Room>()) {
            return;
        }
        erase_stack::<Room>();
    }

    #[inline(never)]
    fn in_own_frame<T>(operation: impl FnOnce() -> T) -> T {
        operation()
    }

    /// Unoptimised, the eraser has frames of its own, and what lay there first would stay.
    #[inline(never)]
    fn below_the_eraser<T>(operation: impl FnOnce() -> T) -> T {
        let gap = MaybeUninit::<[u8; 512]>::uninit();
        optimization_barrier(&gap);
        in_own_frame(operation)
    }

    // Arm promises that instructions take the same time on any data only while this bit is set.
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    let dit = aarch64_dit::Dit::init();
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    let _restores_dit = dit.enable();

    crate::taint::announce_scrubbing();
    let is_optimised = is_optimised_with(&operation) && this_crate_is_optimised();
    let is_measured = is_measured && is_optimised && is_measured_build::<Buffers>();
    let _guard = Guard::<Buffers, Measured, T>(PhantomData, is_optimised, is_measured);
    if TIGHT || is_optimised { in_own_frame(operation) } else { below_the_eraser(operation) }
}

/// Whether the crate that compiles code generic over `T` is optimised. That is the user's crate,
/// whose profile may differ from ours, and no `cfg` tells the opt-level of either. So this asks
/// whether a trivial call was inlined.
#[inline(never)]
#[allow(clippy::extra_unused_type_parameters, reason = "it decides which crate compiles this")]
fn is_optimised_with<T>(_: &T) -> bool {
    #[inline]
    fn depth_through_a_call<T>() -> usize {
        depth()
    }

    // A direct call would be inlined while this crate is compiled, by its profile.
    depth() == const { depth_through_a_call::<T> as fn() -> usize }()
}

#[inline(never)]
fn this_crate_is_optimised() -> bool {
    is_optimised_with(&this_crate_is_optimised)
}

/// Zeroes as much stack as a `Room` takes.
#[inline(never)]
fn erase_stack<Room>() {
    /// Aligning the frame would leave a gap above it.
    #[repr(C, packed(4))]
    struct Unaligned<Room>(MaybeUninit<Room>, [u32; 0]);

    let mut room = const { MaybeUninit::<Unaligned<Room>>::uninit() };
    // SAFETY: this fills the local, and `MaybeUninit` may hold any bytes.
    unsafe { room.as_mut_ptr().write_bytes(0, 1) };
    optimization_barrier(&room);
}

/// Zeroes the registers that a call may change, which a signal would otherwise write to the stack.
/// This goes by the processor and not by the back end, as `memcpy` and Keccak do.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(miri)))]
#[inline(never)]
fn clear_registers() {
    use core::arch::asm;

    cpufeatures::new!(has_avx, "avx");
    cpufeatures::new!(has_avx512, "avx512f");

    macro_rules! zero {
        ($registers:literal, $instruction:literal) => {
            // SAFETY: the processor has the instruction, and every register is declared clobbered.
            unsafe {
                asm!(
                    concat!(".irp r, ", $registers),
                    $instruction,
                    ".endr",
                    clobber_abi("sysv64"),
                    options(nomem, nostack)
                )
            }
        };
    }
    if has_avx512::get() {
        zero!("16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", r"vpxord zmm\r, zmm\r, zmm\r");
        zero!("0,1,2,3,4,5,6,7", r"kxorw k\r, k\r, k\r");
    }
    if has_avx::get() {
        zero!("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", r"vpxor xmm\r, xmm\r, xmm\r");
        // SAFETY: as above. This keeps later SSE code fast.
        unsafe { asm!("vzeroupper", clobber_abi("sysv64"), options(nomem, nostack)) };
    } else {
        zero!("0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", r"pxor xmm\r, xmm\r");
    }
    zero!("eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d", r"xor \r, \r");
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon", not(miri)))]
#[inline(never)]
fn clear_registers() {
    // SAFETY: every register written is declared clobbered.
    unsafe {
        core::arch::asm!(
            ".irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            r"movi v\r\().2d, #0",
            ".endr",
            ".irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17",
            r"mov x\r, #0",
            ".endr",
            clobber_abi("C"),
            options(nomem, nostack),
        );
        // Most other systems reserve this register, and the compiler then keeps no data in it.
        #[cfg(any(all(target_os = "linux", not(target_env = "ohos")), target_os = "freebsd"))]
        core::arch::asm!("mov x18, #0", out("x18") _, options(nomem, nostack));
    }
}

/// Other targets run none of this crate's vector code. `docs/security.md` lists their registers as
/// out of reach.
#[cfg(not(all(
    not(miri),
    any(
        all(target_arch = "x86_64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_feature = "neon")
    )
)))]
fn clear_registers() {}
