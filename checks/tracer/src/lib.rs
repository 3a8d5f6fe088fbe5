//! A plugin for user-mode QEMU. For each stretch that the program marks, it prints the count and a
//! digest of the blocks of code that ran, and the same of the addresses that were read or written.
//!
//! Debian ships no `qemu-plugin.h`, so the few functions are declared here.

mod protocol;

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use self::protocol::{START, STOP, mix};

type Handle = *mut c_void;
type OnSyscall = extern "C" fn(u64, c_uint, i64);

const NO_REGISTERS: c_int = 0;
const READS_AND_WRITES: c_int = 3;

unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, callback: extern "C" fn(u64, Handle));
    fn qemu_plugin_register_vcpu_syscall_cb(id: u64, callback: OnSyscall);
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Handle,
        callback: extern "C" fn(c_uint, u64),
        flags: c_int,
        data: u64,
    );
    fn qemu_plugin_register_vcpu_mem_cb(
        instruction: Handle,
        callback: extern "C" fn(c_uint, u32, u64, u64),
        flags: c_int,
        accesses: c_int,
        data: u64,
    );
    fn qemu_plugin_tb_vaddr(block: Handle) -> u64;
    fn qemu_plugin_tb_n_insns(block: Handle) -> usize;
    fn qemu_plugin_tb_get_insn(block: Handle, index: usize) -> Handle;
}

/// QEMU 9 refuses version 1 and earlier ones refuse 2, though these functions are the same in both.
#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = if option_env!("QEMU_IS_9_OR_LATER").is_some() { 2 } else { 1 };

struct Trace {
    count: AtomicU64,
    digest: AtomicU64,
}

static CODE: Trace = Trace::new();
static DATA: Trace = Trace::new();

impl Trace {
    const fn new() -> Self {
        Self { count: AtomicU64::new(0), digest: AtomicU64::new(0) }
    }

    fn add(&self, address: u64) {
        self.count.store(self.count.load(Relaxed) + 1, Relaxed);
        self.digest.store(mix(self.digest.load(Relaxed), address), Relaxed);
    }

    fn take(&self) -> String {
        format!("{} {:016x}", self.count.swap(0, Relaxed), self.digest.swap(0, Relaxed))
    }
}

extern "C" fn on_block(_: c_uint, address: u64) {
    CODE.add(address);
}

extern "C" fn on_access(_: c_uint, _: u32, address: u64, _: u64) {
    DATA.add(address);
}

extern "C" fn on_syscall(_: u64, _: c_uint, number: i64) {
    if number == START || number == STOP {
        let (code, data) = (CODE.take(), DATA.take());
        if number == STOP {
            println!("code {code}\tdata {data}");
        }
    }
}

extern "C" fn on_translation(_: u64, block: Handle) {
    // SAFETY: the block and its instructions are valid during this callback.
    unsafe {
        let address = qemu_plugin_tb_vaddr(block);
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, address);
        for index in 0..qemu_plugin_tb_n_insns(block) {
            let at = qemu_plugin_tb_get_insn(block, index);
            qemu_plugin_register_vcpu_mem_cb(at, on_access, NO_REGISTERS, READS_AND_WRITES, 0);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn qemu_plugin_install(id: u64, _: Handle, _: c_int, _: *const *const c_char) -> c_int {
    // SAFETY: `id` is this plugin's. The C convention lets `on_syscall` ignore later arguments.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
        qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
    }
    0
}
