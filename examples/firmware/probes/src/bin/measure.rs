//! Checks the known answers on a board, then prints a line for each operation:
//! `set form operation returned stack unerased digest ticks`.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprint, hprintln};
use panic_semihosting as _;
use probes::exchange::{self, Keys, Meter, Secrets};
use probes::stack::{Footprint, footprint};
use smaug_t::{HidingSet, Smaug128, Smaug192, Smaug256, Timer};

const MAX_TICKS: u32 = 0xFF_FFFF;

struct Gauges {
    set: &'static str,
    form: &'static str,
}

impl Meter for Gauges {
    #[inline(never)]
    fn run<T>(&mut self, operation: &'static str, work: &mut dyn FnMut() -> T) -> T {
        // SAFETY: there is no heap and no interrupt, so all that follows the statics is stack.
        let stack = unsafe { footprint(cortex_m_rt::heap_start(), work) };
        let before = SYST::get_current();
        let result = black_box(work)();
        let ticks = before.wrapping_sub(SYST::get_current()) & MAX_TICKS;
        self.print(operation, size_of::<T>(), stack, ticks);
        result
    }
}

impl Gauges {
    #[inline(never)]
    fn print(&self, operation: &str, returned: usize, stack: Footprint, ticks: u32) {
        let (Self { set, form }, Footprint { depth, unerased, digest }) = (self, stack);
        hprint!("{} {} {} ", set, form, operation);
        hprintln!("{} {} {} {} {}", returned, depth, unerased, digest, ticks);
    }
}

/// Runs the exchange with one set of secrets, and then with another.
#[inline(never)]
fn measure(set: &'static str, form: &'static str, exchange: fn(&Secrets, &mut Gauges) -> Keys) {
    for variant in 0..2 {
        measure_once(&mut Gauges { set, form }, exchange, variant);
    }
}

#[inline(never)]
fn measure_once(gauges: &mut Gauges, exchange: fn(&Secrets, &mut Gauges) -> Keys, variant: u8) {
    let secrets =
        Secrets { seed: [1 + 2 * variant; 64], message: [2 + 2 * variant; 32], damage: 0 };
    let [sent, received] = exchange(black_box(&secrets), gauges).unwrap();
    assert!(sent == received);
}

fn measure_forms<S: HidingSet<Seed = [u8; 64]>>() {
    measure(S::NAME, "borrowed", exchange::borrowed::<S>);
    measure(S::NAME, "hiding", exchange::hiding::<S>);
    measure(S::NAME, "owned", exchange::owned::<S>);
}

/// Leaves one secret byte on the stack, to show that the digest sees it.
fn planted_copy(secrets: &Secrets, gauges: &mut Gauges) -> Keys {
    gauges.run("copy", &mut || _ = black_box(secrets.seed[0]));
    Some([[0; 32]; 2])
}

#[entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(MAX_TICKS);
    timer.clear_current();
    timer.enable_counter();

    assert!(probes::known::all_sets_match(1), "a known answer differs");
    measure_forms::<Timer>();
    measure_forms::<Smaug128>();
    measure_forms::<Smaug192>();
    measure_forms::<Smaug256>();
    measure("planted", "leak", planted_copy);
    // The M0 board has too little RAM for `ml-kem`.
    #[cfg(target_abi = "eabihf")]
    {
        measure("ML-KEM-512", "peer", probes::peer::ml_kem_512);
        measure("ML-KEM-768", "peer", probes::peer::ml_kem_768);
        measure("ML-KEM-1024", "peer", probes::peer::ml_kem_1024);
        probes::peer::permutation(&mut Gauges { set: "Keccak", form: "peer" });
    }
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}
