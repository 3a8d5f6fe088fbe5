//! A device that keeps its key as a seed, and agrees on a secret with a peer.

#![no_std]
#![no_main]

mod entropy;

use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use smaug_t::rand_core::TryRng;
use smaug_t::{DecapsulationKeyRef, EncapsulationKeyRef, ParameterSet, SharedKey, Smaug192};
use zeroize::Zeroizing;

use crate::entropy::Entropy;

type Set = Smaug192;

#[entry]
fn main() -> ! {
    agree(&mut Entropy);
    hprintln!("{}: both sides hold the same key", Set::NAME);
    debug::exit(debug::EXIT_SUCCESS);
    loop {
        cortex_m::asm::wfi();
    }
}

fn agree(rng: &mut Entropy) {
    // Once, at provisioning: draw a seed. These 64 bytes are all that the device must store.
    let mut seed = Zeroizing::new([0; 64]);
    rng.try_fill_bytes(&mut *seed).expect("the generator failed");

    // At each start: expand the seed, and publish the encapsulation key.
    let mut expanded = Zeroizing::new([0; Set::DECAPSULATION_KEY_LEN]);
    let key = DecapsulationKeyRef::<Set>::from_seed_into(&seed, &mut expanded);
    let published = key.encapsulation_key().as_bytes();

    // The peer encapsulates to the published bytes, and sends the ciphertext.
    let recipient = EncapsulationKeyRef::<Set>::from_bytes(published).expect("wrong length");
    let mut ciphertext = [0; Set::CIPHERTEXT_LEN];
    let mut sent = SharedKey::default();
    recipient.encapsulate_in_place(rng, &mut ciphertext, &mut sent).expect("the generator failed");

    // Each shared key is written where it stays, so its drop wipes the only copy.
    let mut received = SharedKey::default();
    key.decapsulate_in_place(&ciphertext, &mut received).expect("wrong length");
    assert!(received == sent);
}
