//! Checks 100 rounds of known answers for each set. It needs only `core`, which is quick to build.

#![no_std]
#![no_main]

/// Returns 1 if an answer differs, and otherwise the first letter of the back end's name.
#[unsafe(no_mangle)]
extern "C" fn main(_: i32, _: *const *const u8) -> i32 {
    if probes::known::all_sets_match(100) { smaug_t::backend().as_bytes()[0].into() } else { 1 }
}

#[cfg(target_os = "linux")]
#[link(name = "c")]
unsafe extern "C" {
    safe fn abort() -> !;
}

#[cfg(target_arch = "wasm32")]
use core::arch::wasm32::unreachable as abort;

/// These targets are only linked.
#[cfg(target_os = "none")]
fn abort() -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    abort()
}
