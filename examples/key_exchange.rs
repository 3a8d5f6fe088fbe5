//! One key exchange with each parameter set.

use std::error::Error;

use getrandom::SysRng;
use smaug_t::{
    Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, Smaug128, Smaug192, Smaug256,
    Timer,
};

fn exchange<S: ParameterSet>() -> Result<(), Box<dyn Error>> {
    // The receiver makes a key pair and publishes one half.
    let dk = DecapsulationKey::<S>::try_generate_from_rng(&mut SysRng)?;
    let published = dk.encapsulation_key().as_bytes();

    // The sender gets a shared key, and a ciphertext to send back.
    let ek = EncapsulationKey::<S>::from_bytes(published)?;
    let (ciphertext, sent) = ek.try_encapsulate_with_rng(&mut SysRng)?;

    // The receiver recovers the same key from it.
    let received = dk.decapsulate(&Ciphertext::from_bytes(ciphertext.as_bytes())?);
    if sent != received {
        return Err(format!("{}: the keys differ", S::NAME).into());
    }

    let sizes = [published.len(), dk.to_expanded_bytes().len(), ciphertext.as_bytes().len()];
    println!("{:<10} {:>11} {:>11} {:>11}  agree", S::NAME, sizes[0], sizes[1], sizes[2]);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("back end: {}\n", smaug_t::backend());
    println!("set         public key  secret key  ciphertext  shared keys");
    exchange::<Timer>()?;
    exchange::<Smaug128>()?;
    exchange::<Smaug192>()?;
    exchange::<Smaug256>()
}
