//! Runs every secret operation of every set, for `scripts/constant-time` to watch.
//!
//! | arguments | what it does |
//! |---|---|
//! | `taint` | runs the operations on marked secrets, under Valgrind or MemorySanitizer |
//! | `residue` | looks for secrets on the stack, in freed heap and in a signal's frame |
//! | `trace VARIANT` | has the QEMU plugin print each operation's digests, for these secrets |
//! | `depths` | prints the stack that each operation uses, against what it erases |
//! | any of those, and a name from [`planted`] | does so for that leak alone |
//! | `dit` | prints whether AArch64's DIT bit is set before, during and after an operation |
//! | `backend` | prints the widest back end in use |

#[cfg(target_arch = "aarch64")]
mod dit;
mod extras;
mod fixture;
#[cfg(feature = "glue")]
mod glue;
mod modes;
mod operations;
mod planted;
mod random;
mod sets;
#[cfg(feature = "related")]
mod single_use;
mod subject;
#[path = "../../src/taint.rs"]
#[allow(dead_code, reason = "the rest is for the library")]
mod taint;
#[cfg(feature = "alloc")]
mod usage;

use std::process::ExitCode;

use crate::modes::Mode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let (mode, leak) = match &arguments[..] {
        ["taint", leak @ ..] => (Mode::Taint, leak),
        ["residue", leak @ ..] => (Mode::Residue, leak),
        ["trace", variant, leak @ ..] => (Mode::Trace(variant.parse().expect("a byte")), leak),
        ["depths", leak @ ..] => (Mode::Depths, leak),
        #[cfg(target_arch = "aarch64")]
        ["dit"] => return dit::print_states(),
        ["backend"] => {
            println!("{}", smaug_t::backend());
            return ExitCode::SUCCESS;
        }
        _ => panic!("unknown arguments {arguments:?}"),
    };
    let passed = match leak {
        [] => sets::check_each(mode),
        [leak, ..] => mode.check_these(&[planted::named(leak)]),
    };
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
