//! Runs every secret operation of every set, for `scripts/constant-time` to watch.
//!
//! | argument | what it does |
//! |---|---|
//! | `taint` | runs the operations on marked secrets, under Valgrind or MemorySanitizer |
//! | `residue` | looks for secrets on the stack that each operation used |
//! | `depths` | prints how much stack each operation writes, its erasing included |
//! | `backend` | prints the widest back end in use |
//! | a name from [`planted`] | commits that leak |

mod extras;
mod fixture;
mod operations;
mod planted;
mod residue;
mod sets;
mod side_stack;
#[cfg(feature = "related")]
mod single_use;
mod subject;
#[path = "../../src/taint.rs"]
#[allow(dead_code, reason = "only the library declassifies through `&mut`")]
mod taint;

use std::hint::black_box;
use std::process::ExitCode;

use crate::sets::for_each_set;
use crate::subject::Subject;

fn run_tainted<T: Subject>() -> bool {
    let subject = T::new(0);
    for (_, operation) in T::operations() {
        operation(black_box(&subject));
    }
    true
}

fn main() -> ExitCode {
    let passed = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "taint" => for_each_set!(run_tainted),
        "residue" => for_each_set!(residue::is_clean),
        "depths" => for_each_set!(residue::print_depths),
        "backend" => {
            println!("{}", smaug_t::backend());
            true
        }
        leak => planted::commit(leak),
    };
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
