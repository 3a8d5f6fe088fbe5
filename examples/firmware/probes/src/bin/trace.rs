//! Bare-metal code, run as a Linux process so that QEMU can log it quickly.
//!
//! Standard input holds a letter that names the task, and then the [`Secrets`].

#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;

use probes::exchange::{self, Keys, Meter, Secrets, Unmetered};
use probes::stack::{self, Footprint};
use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

#[allow(dead_code, reason = "only the plugin digests")]
#[path = "../../../../../checks/tracer/src/protocol.rs"]
mod protocol;

#[repr(C)]
struct Input {
    task: u8,
    secrets: Secrets,
}

/// Writes the depth of each operation, and how much of it is not erased, as two words.
struct Depths;

impl Meter for Depths {
    fn run<T>(&mut self, _: &'static str, work: &mut dyn FnMut() -> T) -> T {
        let bottom = stack::pointer().wrapping_byte_sub(256 << 10);
        // SAFETY: QEMU maps megabytes of stack.
        let Footprint { depth, unerased, .. } = unsafe { stack::footprint(bottom, work) };
        let words = [depth, unerased];
        // SAFETY: `words` has the length given.
        unsafe { system_call(WRITE, [1, &raw const words as usize, size_of_val(&words)]) };
        work()
    }
}

/// What a set erases differs from another's only by its buffers, so the largest stands for all.
/// Only a prepared key has no such buffer, and there the smallest has the least to spare.
fn write_depths(secrets: &Secrets) {
    let forms: [fn(&Secrets, &mut Depths) -> Keys; 5] = [
        exchange::borrowed::<Smaug256>,
        exchange::hiding::<Smaug256>,
        exchange::owned::<Smaug256>,
        exchange::prepared::<Smaug256>,
        exchange::prepared::<Timer>,
    ];
    for exchange in forms {
        assert!(exchange(secrets, &mut Depths).is_some_and(|[sent, received]| sent == received));
    }
}

/// Runs `work` between the marks of the tracing plugin.
fn traced<T>(work: impl FnOnce() -> T) {
    // SAFETY: Linux has no calls with these numbers.
    let mark = |number: i64| unsafe { system_call(number as usize, [0; 3]) };
    mark(protocol::START);
    black_box(&work());
    mark(protocol::STOP);
}

fn perform(Input { task, secrets }: &Input) {
    let word = u64::from_le_bytes(*secrets.seed.first_chunk().unwrap());
    match task {
        b't' => traced(|| exchange::borrowed::<Timer>(secrets, &mut Unmetered)),
        b'1' => traced(|| exchange::borrowed::<Smaug128>(secrets, &mut Unmetered)),
        b'3' => traced(|| exchange::borrowed::<Smaug192>(secrets, &mut Unmetered)),
        b'5' => traced(|| exchange::borrowed::<Smaug256>(secrets, &mut Unmetered)),
        b'h' => traced(|| exchange::hiding::<Timer>(secrets, &mut Unmetered)),
        b'H' => traced(|| exchange::hiding::<Smaug256>(secrets, &mut Unmetered)),
        b'k' => assert!(probes::known::all_sets_match(1)),
        // Planted leaks, to show that the checks can see one.
        b'B' => traced(|| (0..secrets.damage).for_each(|step| _ = black_box(step))),
        b'I' => traced(|| black_box(&[0u8; 256])[usize::from(secrets.seed[0])]),
        b'M' => traced(|| word.wrapping_mul(black_box(word))),
        _ => unreachable!(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let secrets = Secrets { seed: [0; 64], message: [0; 32], damage: 0 };
    let mut input = Input { task: 0, secrets };
    // SAFETY: `input` has the length given, and any bytes are valid in it.
    let read = unsafe { system_call(READ, [0, &raw mut input as usize, size_of::<Input>()]) };
    assert!(read == size_of::<Input>());
    if cfg!(feature = "depths-only") || input.task == b'd' {
        write_depths(&input.secrets);
    } else {
        perform(&input);
    }
    exit(0)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    exit(255)
}

const READ: usize = if cfg!(target_arch = "arm") { 3 } else { 63 };
const WRITE: usize = if cfg!(target_arch = "arm") { 4 } else { 64 };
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
