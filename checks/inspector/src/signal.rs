//! Takes a real signal, and keeps the frame in which the kernel saves the registers.

use std::arch::asm;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::region::Region;

const STACK_LEN: usize = 32 << 10;
const LOG_LEN: usize = 1 << 20;

static STACK: Region<STACK_LEN> = Region::new();
static LOG: Region<LOG_LEN> = Region::new();
static LOGGED: AtomicUsize = AtomicUsize::new(0);
static IS_RECORDING: AtomicBool = AtomicBool::new(false);

/// Takes a signal here, if frames are being recorded. A trap needs no register for arguments.
#[inline(always)]
pub fn interrupt() {
    if is_recording() {
        // SAFETY: the handler resumes after the trap, with every register as it was.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("int3");
            #[cfg(target_arch = "aarch64")]
            asm!("brk #0");
        }
    }
}

/// Out of line, so that it is optimised and changes a single register.
#[inline(never)]
fn is_recording() -> bool {
    IS_RECORDING.load(Relaxed)
}

extern "C" fn log_frame(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    let len = STACK_LEN - STACK.offset_of(context.addr()).expect("the signal has its own stack");
    let logged = LOGGED.fetch_add(len, Relaxed);
    assert!(logged + len <= LOG_LEN);
    // SAFETY: the frame reaches from the context to the top of its stack, and the log has room.
    unsafe {
        LOG.start().add(logged).copy_from(context.cast(), len);
        // `xsave` notes here which registers are in use, and any switch of task can change that.
        #[cfg(target_arch = "x86_64")]
        {
            let in_use = (*context.cast::<libc::ucontext_t>()).uc_mcontext.fpregs.addr() + 512;
            LOG.start().add(logged + in_use - context.addr()).write_bytes(0, 8);
        }
        #[cfg(target_arch = "aarch64")]
        {
            (*context.cast::<libc::ucontext_t>()).uc_mcontext.pc += 4;
        }
    }
}

/// The frames of the signals that `work` takes.
pub(crate) fn recording(work: impl FnOnce()) -> Vec<u8> {
    let stack = libc::stack_t { ss_sp: STACK.start().cast(), ss_flags: 0, ss_size: STACK_LEN };
    // SAFETY: zeros are a valid `sigaction`, the handler has the form of `SA_SIGINFO`, and nothing
    // else uses its stack.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = log_frame as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        assert_eq!(libc::sigaltstack(&stack, null_mut()), 0);
        assert_eq!(libc::sigaction(libc::SIGTRAP, &action, null_mut()), 0);
    }
    IS_RECORDING.store(true, Relaxed);
    work();
    IS_RECORDING.store(false, Relaxed);
    STACK.take_from_top();
    LOG.take(0..LOGGED.swap(0, Relaxed))
}
