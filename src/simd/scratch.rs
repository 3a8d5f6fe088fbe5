//! Buffers that are written before they are read, and so need not be zeroed first.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::poly::{Multiplier, Poly};
use crate::target::TIGHT;

/// A `T` on the stack that starts with any value. Bytes that were not written are old stack, and
/// perhaps secret: they must not reach a result or the heap.
pub(crate) struct Scratch<T>(UnsafeCell<MaybeUninit<T>>);

/// Whether [`Scratch::initialised`] has its barrier. Without it, the buffer is filled first.
const IS_LEFT_AS_FOUND: bool =
    cfg!(all(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "arm"), not(miri)));

impl<T: Pod> Scratch<T> {
    /// On a host, debug assertions fill it with junk, so that a test fails if code relies on zeros.
    pub(crate) const NEW: Self = {
        let mut room = if IS_LEFT_AS_FOUND { MaybeUninit::uninit() } else { MaybeUninit::zeroed() };
        if !TIGHT && cfg!(debug_assertions) {
            // SAFETY: this fills the local, and `MaybeUninit` may hold any bytes.
            unsafe { (&raw mut room).write_bytes(0xA5, 1) };
        }
        Self(UnsafeCell::new(room))
    };

    /// The buffer, with every byte initialised.
    #[inline(always)]
    fn initialised(&self) -> *mut T {
        #[cfg(all(
            any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "arm"),
            not(miri)
        ))]
        if size_of::<T>() > 0 {
            // SAFETY: the block is empty. To the compiler it is code that gives each uninitialised
            // byte of the cell a value: whichever the stack holds. No reference yet exists to
            // such a byte. So the block must be able to write: no `nomem`, `readonly` or `pure`.
            // Miri cannot check this. An unwritten page may also change when the system reclaims
            // it, which is harmless as long as no result depends on an unwritten byte.
            unsafe {
                core::arch::asm!("/* {} */", in(reg) &self.0, options(nostack, preserves_flags));
            }
        }
        self.0.get().cast()
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: any initialised bytes are a `T`, and only `deref_mut` changes them.
        unsafe { &*self.initialised() }
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: any initialised bytes are a `T`, and `self` is borrowed exclusively.
        unsafe { &mut *self.initialised() }
    }
}

// SAFETY: it is a `repr(C)` array of integers, whose alignment divides its size.
unsafe impl Pod for Poly {}
// SAFETY: as above.
unsafe impl Zeroable for Poly {}
// SAFETY: it is `repr(C)`, its fields are `Pod`, and the assertion below rules out padding.
unsafe impl Pod for Multiplier {}
// SAFETY: as above.
unsafe impl Zeroable for Multiplier {}

const _: () = assert!(size_of::<Multiplier>() % size_of::<Poly>() == crate::poly::N / 4);
