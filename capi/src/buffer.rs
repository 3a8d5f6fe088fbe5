//! C's pointers. Each is null or valid for a `B`, and may overlap any other.
//!
//! So no reference into the caller's memory may live while something else writes there. Writing
//! is `unsafe` for that reason, and reading is safe.

use core::ptr::NonNull;

use smaug_t::params::Bytes;

use crate::status::Refusal;

/// A `const uint8_t *` to as many bytes as a `B` has.
#[repr(transparent)]
pub struct Input<B>(Option<NonNull<B>>);

/// A `uint8_t *` likewise. Its bytes may be uninitialised.
#[repr(transparent)]
pub struct Output<B>(Option<NonNull<B>>);

impl<B: Bytes> Input<B> {
    pub fn get(&self) -> Result<&B, Refusal> {
        // SAFETY: the caller's bytes are readable, and every write promises that this borrow is over.
        self.0.map(|bytes| unsafe { bytes.as_ref() }).ok_or(Refusal::NullPointer)
    }
}

impl<B: Bytes> Output<B> {
    pub fn address(&self) -> Result<usize, Refusal> {
        self.0.map(|bytes| bytes.addr().get()).ok_or(Refusal::NullPointer)
    }

    /// Requires two outputs to be non-null and to share no byte.
    pub fn require_apart_from<C: Bytes>(&self, other: &Output<C>) -> Result<(), Refusal> {
        let (ours, theirs) = (self.address()?, other.address()?);
        let first_len = if ours <= theirs { B::LEN } else { C::LEN };
        (ours.abs_diff(theirs) >= first_len).then_some(()).ok_or(Refusal::OverlappingOutputs)
    }

    /// Zeroes the bytes, unless the pointer is null, and lends them.
    ///
    /// # Safety
    /// No reference to an argument that may overlap this one is used again, or made while the
    /// result is in use.
    pub unsafe fn zeroed(&mut self) -> Option<&mut B> {
        // SAFETY: the bytes are writable, initialised before they are lent, and not aliased.
        self.0.map(|mut bytes| unsafe {
            bytes.write_bytes(0, 1);
            bytes.as_mut()
        })
    }

    /// Copies `value` out, unless the pointer is null.
    ///
    /// # Safety
    /// No reference to an argument that may overlap this one is used again. `value` is not one.
    pub unsafe fn write(&mut self, value: &B) {
        if let Some(bytes) = self.0 {
            // SAFETY: the bytes are writable, and apart from `value`.
            unsafe { bytes.copy_from_nonoverlapping(value.into(), 1) };
        }
    }
}
