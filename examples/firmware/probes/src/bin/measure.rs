//! Checks the known answers on a board, then prints `set operation stack unerased ticks` for each
//! operation.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use probes::exchange::{self, Keys, Meter, Secrets};
use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

const MAX_TICKS: u32 = 0xFF_FFFF;

struct Gauges {
    set: &'static str,
}

impl Meter for Gauges {
    #[inline(never)]
    fn run(&mut self, operation: &'static str, work: &mut dyn FnMut()) {
        // SAFETY: there is no heap and no interrupt, so all that follows the statics is stack.
        let stack = unsafe { probes::stack::footprint(cortex_m_rt::heap_start(), work) };
        let before = SYST::get_current();
        black_box(work)();
        let ticks = before.wrapping_sub(SYST::get_current()) & MAX_TICKS;
        hprintln!("{} {} {} {} {}", self.set, operation, stack.depth, stack.unerased, ticks);
    }
}

#[inline(never)]
fn measure(set: &'static str, exchange: fn(&Secrets, &mut Gauges) -> Keys) {
    let secrets = Secrets { seed: [1; 64], message: [2; 32], damage: 0 };
    let [first, second] = exchange(black_box(&secrets), &mut Gauges { set });
    assert!(first == second);
}

#[entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(MAX_TICKS);
    timer.clear_current();
    timer.enable_counter();

    assert!(probes::known::all_sets_match(1), "a known answer differs");
    measure("TiMER", exchange::borrowed::<Timer>);
    measure("SMAUG-T128", exchange::borrowed::<Smaug128>);
    measure("SMAUG-T192", exchange::borrowed::<Smaug192>);
    measure("SMAUG-T256", exchange::borrowed::<Smaug256>);
    measure("SMAUG-T256,hiding", exchange::hiding::<Smaug256>);
    measure("SMAUG-T256,owned", exchange::owned::<Smaug256>);
    // The M0 board has too little RAM for `ml-kem`.
    #[cfg(target_abi = "eabihf")]
    {
        measure("ML-KEM-512", probes::peer::ml_kem_512);
        measure("ML-KEM-768", probes::peer::ml_kem_768);
        measure("ML-KEM-1024", probes::peer::ml_kem_1024);
    }
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}
