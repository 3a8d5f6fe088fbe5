//! Runs a function on a painted stack of its own, so that what it leaves there can be read.

use std::arch::asm;

const LEN: usize = 1 << 20;
const PAINT: u8 = 0xC5;

pub struct SideStack(Vec<u8>);

impl SideStack {
    pub fn new() -> Self {
        Self(vec![PAINT; LEN])
    }

    /// Gives the stack from the deepest byte that `work` wrote up to the top.
    pub fn run(&mut self, work: &dyn Fn()) -> Vec<u8> {
        extern "sysv64" fn enter(work: &&dyn Fn()) {
            work();
        }

        let top = self.0.as_mut_ptr_range().end.map_addr(|address| address & !63);
        // SAFETY: the new stack is aligned, ours alone, and many times what any operation takes.
        // `enter` aborts rather than unwind, and preserves `r12`, which holds the old stack.
        // `rbx` and `rbp` are restored. Clearing the registers keeps our state out of the picture.
        unsafe {
            asm!(
                "push rbx", "push rbp", "mov r12, rsp", "mov rsp, rsi",
                "xor ebx, ebx", "xor ebp, ebp",
                "call {enter}",
                "mov rsp, r12", "pop rbp", "pop rbx",
                enter = sym enter, in("rdi") &work, in("rsi") top, out("r12") _,
                in("rax") 0, in("rcx") 0, in("rdx") 0, in("r8") 0, in("r9") 0, in("r10") 0,
                in("r11") 0, in("r13") 0, in("r14") 0, in("r15") 0,
                clobber_abi("sysv64"),
            );
        }
        let untouched = self.0.as_chunks::<64>().0.iter().take_while(|&&line| line == [PAINT; 64]);
        let deepest = 64 * untouched.count();
        assert!(deepest > LEN / 4, "the side stack is nearly full");
        let used = self.0[deepest..].to_vec();
        self.0[deepest..].fill(PAINT);
        used
    }
}
