//! Bare-metal code, run as a Linux process so that QEMU can log it quickly.
//!
//! Standard input holds a letter that names the task, and then the [`Secrets`].

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;

use probes::exchange::{self, Keys, Meter, Secrets, Unmetered};
use probes::stack;
use smaug_t::{HidingSet, Smaug128, Smaug192, Smaug256, Timer};

#[allow(dead_code, reason = "only the plugin digests")]
#[path = "../../../../../checks/tracer/src/protocol.rs"]
mod protocol;

#[repr(C)]
struct Input {
    task: u8,
    secrets: Secrets,
}

/// Records the most stack that any operation left unerased.
struct Residue(usize);

impl Meter for Residue {
    fn run<T>(&mut self, _: &'static str, work: &mut dyn FnMut() -> T) -> T {
        let bottom = stack::pointer().wrapping_byte_sub(256 << 10);
        // SAFETY: QEMU maps megabytes of stack.
        self.0 = self.0.max(unsafe { stack::footprint(bottom, work) }.unerased);
        work()
    }
}

/// The most stack that an operation of any form leaves unerased.
fn unerased<S: HidingSet<Seed = [u8; 64]>>(secrets: &Secrets) -> usize {
    let mut residue = Residue(0);
    let forms: [fn(&Secrets, &mut Residue) -> Keys; 4] = [
        exchange::borrowed::<S>,
        exchange::hiding::<S>,
        exchange::owned::<S>,
        exchange::prepared::<S>,
    ];
    for exchange in forms {
        assert!(exchange(secrets, &mut residue).is_some_and(|[sent, received]| sent == received));
    }
    residue.0
}

/// Runs `work` between the marks of the tracing plugin.
fn traced<T>(work: impl FnOnce() -> T) {
    // SAFETY: Linux has no calls with these numbers.
    let mark = |number: i64| unsafe { system_call(number as usize, [0; 3]) };
    mark(protocol::START);
    black_box(&work());
    mark(protocol::STOP);
}

/// Returns the exit status.
fn perform(Input { task, secrets }: &Input) -> usize {
    let word = u64::from_le_bytes(*secrets.seed.first_chunk().unwrap());
    match task {
        b't' => traced(|| exchange::borrowed::<Timer>(secrets, &mut Unmetered)),
        b'1' => traced(|| exchange::borrowed::<Smaug128>(secrets, &mut Unmetered)),
        b'3' => traced(|| exchange::borrowed::<Smaug192>(secrets, &mut Unmetered)),
        b'5' => traced(|| exchange::borrowed::<Smaug256>(secrets, &mut Unmetered)),
        b'h' => traced(|| exchange::hiding::<Timer>(secrets, &mut Unmetered)),
        b'H' => traced(|| exchange::hiding::<Smaug256>(secrets, &mut Unmetered)),
        b'k' => assert!(probes::known::all_sets_match(1)),
        b'r' => return unerased::<Timer>(secrets).max(unerased::<Smaug256>(secrets)).min(254),
        // Planted leaks, to show that the checks can see one.
        b'B' => traced(|| (0..secrets.damage).for_each(|step| _ = black_box(step))),
        b'I' => traced(|| black_box(&[0u8; 256])[usize::from(secrets.seed[0])]),
        b'M' => traced(|| word.wrapping_mul(black_box(word))),
        _ => unreachable!(),
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let secrets = Secrets { seed: [0; 64], message: [0; 32], damage: 0 };
    let mut input = Input { task: 0, secrets };
    // SAFETY: `input` has the length given, and any bytes are valid in it.
    let read = unsafe { system_call(READ, [0, &raw mut input as usize, size_of::<Input>()]) };
    assert!(read == size_of::<Input>());
    exit(perform(&input))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(255)
}

const READ: usize = if cfg!(target_arch = "arm") { 3 } else { 63 };
const EXIT: usize = if cfg!(target_arch = "arm") { 1 } else { 93 };

fn exit(status: usize) -> ! {
    loop {
        // SAFETY: this call touches no memory.
        unsafe { system_call(EXIT, [status, 0, 0]) };
    }
}

/// # Safety
/// The arguments must be valid for the call.
unsafe fn system_call(number: usize, [mut first, second, third]: [usize; 3]) -> usize {
    // SAFETY: this is Linux's calling convention. On Arm it needs r7, the frame pointer.
    unsafe {
        #[cfg(target_arch = "arm")]
        asm!("push {{r7}}", "mov r7, r3", "svc 0", "pop {{r7}}",
            inout("r0") first, in("r1") second, in("r2") third, in("r3") number);
        #[cfg(target_arch = "riscv32")]
        asm!("ecall", inout("a0") first, in("a1") second, in("a2") third, in("a7") number);
    }
    first
}
