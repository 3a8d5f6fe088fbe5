//! The program's side of the QEMU plugin in `checks/tracer`.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[path = "../../tracer/src/protocol.rs"]
mod protocol;

use self::protocol::{START, STOP, mix};

/// Has the plugin print the digests of `work`.
pub fn print_digests(work: &dyn Fn()) {
    // SAFETY: the kernel knows no such system calls, and only refuses them.
    crate::run_apart(&|| unsafe {
        libc::syscall(START);
        work();
        libc::syscall(STOP);
    });
}

static DECLASSIFIED: AtomicU64 = AtomicU64::new(0);

/// A digest of the values that `work` declares public.
pub fn declassified_by(work: &dyn Fn()) -> u64 {
    DECLASSIFIED.store(0, Relaxed);
    work();
    DECLASSIFIED.load(Relaxed)
}

/// # Safety
/// The bytes must be readable.
#[unsafe(no_mangle)]
unsafe extern "C" fn smaug_t_declassified(start: *const u8, len: usize) {
    // SAFETY: the caller promises this.
    let bytes = unsafe { std::slice::from_raw_parts(start, len) };
    let digest = bytes.iter().fold(DECLASSIFIED.load(Relaxed), |sum, &byte| mix(sum, byte.into()));
    DECLASSIFIED.store(digest, Relaxed);
}
