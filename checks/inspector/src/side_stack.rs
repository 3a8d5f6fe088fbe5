//! Runs a function on a painted stack of its own. It starts with cleared registers, which keeps
//! the caller's state out of the picture.

use std::arch::asm;

use crate::region::Region;

const LEN: usize = 384 << 10;

pub static STACK: Region<LEN> = Region::new();

/// Aborts rather than unwind.
extern "C" fn enter(work: &&dyn Fn()) {
    work();
}

#[cfg(target_arch = "x86_64")]
pub fn run(work: &dyn Fn()) {
    /// What `xrstor` takes for the initial state of every vector register.
    #[repr(align(64))]
    struct Initial([u32; 1024]);

    let mut initial = Initial([0; 1024]);
    // The default of MXCSR.
    initial.0[6] = 0x1F80;
    // SAFETY: the new stack is aligned, ours alone, and far more than any operation takes.
    // `enter` preserves `r12`, which holds the old stack. `rbx` and `rbp` are restored.
    unsafe {
        asm!(
            "xrstor [rcx]",
            "push rbx", "push rbp", "mov r12, rsp", "mov rsp, rsi",
            "xor ebx, ebx", "xor ebp, ebp", "xor ecx, ecx",
            "call {enter}",
            "mov rsp, r12", "pop rbp", "pop rbx",
            enter = sym enter, in("rdi") &work, in("rsi") STACK.start().add(LEN), out("r12") _,
            in("rax") 0xE7, in("rcx") &initial, in("rdx") 0, in("r8") 0, in("r9") 0, in("r10") 0,
            in("r11") 0, in("r13") 0, in("r14") 0, in("r15") 0,
            clobber_abi("C"),
        );
    }
}

#[cfg(target_arch = "aarch64")]
pub fn run(work: &dyn Fn()) {
    // SAFETY: the new stack is aligned, ours alone, and far more than any operation takes.
    // `enter` preserves `x20`, which holds the old stack. `x19` and `x29` are restored.
    unsafe {
        asm!(
            "stp x19, x29, [sp, #-16]!", "mov x20, sp", "mov sp, x1",
            ".irp r, 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,21,22,23,24,25,26,27,28,29",
            r"mov x\r, #0",
            ".endr",
            ".irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31",
            r"movi v\r\().2d, #0",
            ".endr",
            "cmp x2, x2",
            "bl {enter}",
            "mov sp, x20", "ldp x19, x29, [sp], #16",
            enter = sym enter, in("x0") &work, in("x1") STACK.start().add(LEN), out("x20") _,
            out("x21") _, out("x22") _, out("x23") _, out("x24") _, out("x25") _, out("x26") _,
            out("x27") _, out("x28") _,
            clobber_abi("C"),
        );
    }
}
