//! Where an owned key lives.
//!
//! Rust copies a value when it moves, and nothing wipes the old place. So on a host a secret stays
//! in one heap allocation, and a move copies a pointer. Without an allocator it is held inline.

use core::ops::{Deref, DerefMut};

use crate::bytes::{Zero, copy};
use crate::wipe::wipe;

/// A `T` that is filled in place and, if `IS_SECRET`, wiped on drop.
pub(crate) struct Owned<T: Zero, const IS_SECRET: bool>(
    #[cfg(all(feature = "alloc", not(target_os = "none")))] alloc::boxed::Box<T>,
    #[cfg(not(all(feature = "alloc", not(target_os = "none"))))] T,
);

pub(crate) type Secret<T> = Owned<T, true>;
pub(crate) type Public<T> = Owned<T, false>;

impl<T: Zero, const IS_SECRET: bool> Default for Owned<T, IS_SECRET> {
    /// Out of line: unoptimised, the zeros pass through the stack, and would take room in the
    /// caller's frame for the whole operation.
    #[cfg(all(feature = "alloc", not(target_os = "none")))]
    #[inline(never)]
    fn default() -> Self {
        // The barrier keeps this from becoming `calloc`, which bypasses glibc's per-thread cache.
        Self(alloc::boxed::Box::write(
            core::hint::black_box(alloc::boxed::Box::new_uninit()),
            T::ZERO,
        ))
    }

    #[cfg(not(all(feature = "alloc", not(target_os = "none"))))]
    #[inline(always)]
    fn default() -> Self {
        Self(T::ZERO)
    }
}

/// A secret passes through registers here, so its owner scrubs.
impl<T: Zero, const IS_SECRET: bool> Clone for Owned<T, IS_SECRET> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        copy::<T>(self, &mut clone);
        clone
    }
}

impl<T: Zero, const IS_SECRET: bool> Deref for Owned<T, IS_SECRET> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Zero, const IS_SECRET: bool> DerefMut for Owned<T, IS_SECRET> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Zero, const IS_SECRET: bool> Drop for Owned<T, IS_SECRET> {
    fn drop(&mut self) {
        if IS_SECRET {
            wipe::<T>(self);
        }
    }
}
