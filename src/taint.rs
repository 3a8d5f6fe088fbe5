//! Tells a taint tracker which values may steer control flow. Empty in users' builds.
//!
//! `--cfg smaug_taint="valgrind"` or `"msan"` turns the hook on. Both tools track uninitialised
//! memory, so a secret is marked as that. `"hooks"` calls the harness in `checks/` instead, which
//! then compares traces and measures the stack. The harness includes this file too.

#[cfg(smaug_taint = "hooks")]
#[allow(unsafe_code, reason = "`checks/inspector` defines these")]
unsafe extern "C" {
    fn smaug_t_declassified(start: *const u8, len: usize);
    safe fn smaug_t_scrubbing();
    safe fn smaug_t_skips_erasing(len: usize) -> bool;
}

/// Tells the harness that a scrubbed call starts.
#[inline(always)]
pub(crate) fn announce_scrubbing() {
    #[cfg(smaug_taint = "hooks")]
    smaug_t_scrubbing();
}

/// Tells the harness that it ends. While that measures the stack, it does the erasing itself.
#[cfg(smaug_taint = "hooks")]
#[inline(always)]
pub(crate) fn harness_erases(len: usize) -> bool {
    smaug_t_skips_erasing(len)
}

/// Declares a value that derives from secrets to be public. Each caller gives its reason, in a
/// comment that starts with `Public:`.
#[inline(always)]
pub(crate) fn declassify<T: ?Sized>(value: &mut T) {
    let len = size_of_val(value);
    mark(core::ptr::from_mut(value).cast(), len, false);
}

/// Sets the tracker's label on `len` bytes. The bytes themselves are not written.
#[inline(always)]
#[allow(unsafe_code, unused_variables, reason = "the body depends on the tracker")]
pub(crate) fn mark(start: *const u8, len: usize, is_secret: bool) {
    #[cfg(smaug_taint = "valgrind")]
    {
        const MAKE_MEM_UNDEFINED: usize = 0x4D43_0001;
        const MAKE_MEM_DEFINED: usize = 0x4D43_0002;
        let code = if is_secret { MAKE_MEM_UNDEFINED } else { MAKE_MEM_DEFINED };
        let request = [code, start.expose_provenance(), len, 0, 0, 0];
        // SAFETY: this is Valgrind's x86-64 client request. The rotations add up to 128 bits, so
        // only the flags and, under Valgrind, `rdx` change.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
                in("rax") &request, inout("rdx") 0usize => _, options(nostack),
            );
        }
    }
    #[cfg(smaug_taint = "hooks")]
    if !is_secret {
        // SAFETY: callers hold these bytes.
        unsafe { smaug_t_declassified(start, len) }
    }
    #[cfg(smaug_taint = "msan")]
    {
        unsafe extern "C" {
            fn __msan_poison(start: *const u8, len: usize);
            fn __msan_unpoison(start: *const u8, len: usize);
        }
        let label = if is_secret { __msan_poison } else { __msan_unpoison };
        // SAFETY: both write only the sanitizer's shadow of these bytes, which callers hold.
        unsafe { label(start, len) }
    }
}
