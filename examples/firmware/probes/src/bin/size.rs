//! The least program that runs every operation of one set. `--cfg kem="..."` names the set;
//! without it, the program is the baseline to subtract.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m_rt::entry;
use probes::exchange::{self, Keys, Secrets, Unmetered};

const EXCHANGE: fn(&Secrets, &mut Unmetered) -> Keys = if cfg!(kem = "TiMER") {
    exchange::borrowed::<smaug_t::Timer>
} else if cfg!(kem = "SMAUG-T128") {
    exchange::borrowed::<smaug_t::Smaug128>
} else if cfg!(kem = "SMAUG-T192") {
    exchange::borrowed::<smaug_t::Smaug192>
} else if cfg!(kem = "SMAUG-T256") {
    exchange::borrowed::<smaug_t::Smaug256>
} else if cfg!(kem = "ML-KEM-512") {
    probes::peer::ml_kem_512
} else if cfg!(kem = "ML-KEM-768") {
    probes::peer::ml_kem_768
} else if cfg!(kem = "ML-KEM-1024") {
    probes::peer::ml_kem_1024
} else {
    |_, _| None
};

#[entry]
fn main() -> ! {
    static SECRETS: Secrets = Secrets { seed: [0; 64], message: [0; 32], damage: 0 };
    loop {
        black_box(&EXCHANGE(black_box(&SECRETS), &mut Unmetered));
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::asm::udf()
}
