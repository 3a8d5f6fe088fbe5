//! Prints each set's chance that an honest ciphertext fails to decapsulate, beside the paper's.
//!
//! `cargo run --release --example failure_rate`

mod model;

use smaug_t::params::SmaugSet;
use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

fn print_row<S: SmaugSet>(in_paper: f64) {
    let computed = model::expected_wrong_bits(&S::PARAMS).log2();
    println!("{:<12}{in_paper:>8.1}{computed:>10.1}{:>+12.1}", S::NAME, computed - in_paper);
}

fn main() {
    println!("log2 of the failure probability");
    println!("{:<12}{:>8}{:>10}{:>12}", "set", "paper", "computed", "difference");
    print_row::<Timer>(-161.0);
    print_row::<Smaug128>(-118.3);
    print_row::<Smaug192>(-179.2);
    print_row::<Smaug256>(-194.2);
}
