//! Records what a function leaves on the stack, in freed heap and in registers.
//!
//! Every run gets the same addresses, so runs differ only where their data does. The program
//! must have a single thread.

pub mod compare;
pub mod depths;
pub mod heap;
mod region;
mod side_stack;
pub mod signal;
pub mod trace;

/// What one run left behind.
pub struct Remains {
    pub stack: Vec<u8>,
    pub heap: Vec<u8>,
    /// The frames that the kernel wrote for each [`signal::interrupt`], and for one at the end.
    pub signals: Vec<u8>,
}

pub fn remains_of(work: &dyn Fn()) -> Remains {
    let signals = signal::recording(|| {
        run_apart(&|| {
            work();
            signal::interrupt();
        });
    });
    Remains { stack: side_stack::STACK.take_from_top(), heap: heap::take_scratch(), signals }
}

/// Runs `work` on a stack and a heap of its own.
fn run_apart(work: &dyn Fn()) {
    heap::with_scratch(|| side_stack::run(work));
}
