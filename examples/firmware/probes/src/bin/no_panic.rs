//! Every operation of every set and form, in a program that links only if it cannot panic.

#![no_std]
#![no_main]

use core::hint::black_box;

use probes::exchange::{self, Secrets, Unmetered};
use smaug_t::{HidingSet, Smaug128, Smaug192, Smaug256, Timer};

fn run_every_form<S: HidingSet<Seed = [u8; 64]>>(secrets: &Secrets) {
    black_box(exchange::borrowed::<S>(secrets, &mut Unmetered));
    black_box(exchange::hiding::<S>(secrets, &mut Unmetered));
    black_box(exchange::owned::<S>(secrets, &mut Unmetered));
    black_box(exchange::prepared::<S>(secrets, &mut Unmetered));
}

#[unsafe(no_mangle)]
extern "C" fn main(_: i32, _: *const *const u8) -> i32 {
    let secrets = black_box(&Secrets { seed: [0; 64], message: [0; 32], damage: 0 });
    run_every_form::<Timer>(secrets);
    run_every_form::<Smaug128>(secrets);
    run_every_form::<Smaug192>(secrets);
    run_every_form::<Smaug256>(secrets);
    if cfg!(planted) { secrets.seed[usize::from(secrets.damage)].into() } else { 0 }
}

#[cfg(target_os = "linux")]
#[link(name = "c")]
unsafe extern "C" {}

unsafe extern "C" {
    /// Defined nowhere.
    safe fn a_path_leads_to_a_panic() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    a_path_leads_to_a_panic()
}
