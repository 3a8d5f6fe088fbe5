//! One key exchange, cut into operations. Each starts from bytes and ends in bytes.

use smaug_t::params::Bytes;
use smaug_t::{
    DecapsulationKey, DecapsulationKeyRef, EncapsulationKeyRef, HidingSet, ParameterSet,
};

use crate::replay::Replay;

/// Runs one operation, and perhaps measures it.
pub trait Meter {
    fn run(&mut self, operation: &'static str, work: &mut dyn FnMut());
}

/// The inputs of an exchange.
#[repr(C)]
pub struct Secrets {
    pub seed: [u8; 64],
    pub message: [u8; 32],
    /// Added to the ciphertext's first byte on its way.
    pub damage: u8,
}

/// The shared key at the sender and at the receiver.
pub type Keys = [[u8; 32]; 2];

/// Runs each operation once, with the forms that work in the caller's buffers.
#[inline(never)]
pub fn borrowed<S: ParameterSet<Seed = [u8; 64]>>(
    secrets: &Secrets,
    meter: &mut impl Meter,
) -> Keys {
    let (mut expanded, mut ciphertext) = (Bytes::zeros(), S::CiphertextBytes::zeros());
    let (mut key, mut sent, mut received) = (None, None, None);
    meter.run("generate", &mut || {
        DecapsulationKeyRef::<S>::from_seed_into(&secrets.seed, &mut expanded);
    });
    meter.run("import", &mut || {
        key = DecapsulationKeyRef::<S>::from_expanded_bytes(expanded.as_ref()).ok();
    });
    let key = key.unwrap();
    meter.run("encapsulate", &mut || {
        let public = EncapsulationKeyRef::<S>::from_bytes(key.encapsulation_key().as_bytes());
        let rng = &mut Replay(&secrets.message);
        sent = public.ok().unwrap().encapsulate_into(rng, &mut ciphertext).ok();
    });
    ciphertext.as_mut()[0] ^= secrets.damage;
    meter.run("decapsulate", &mut || received = key.decapsulate_bytes(ciphertext.as_ref()).ok());
    [*sent.unwrap().as_bytes(), *received.unwrap().as_bytes()]
}

/// The same exchange with the forms that return keys and ciphertexts by value.
#[inline(never)]
pub fn owned<S: ParameterSet>(secrets: &Secrets, meter: &mut impl Meter) -> Keys {
    let (mut key, mut sent, mut received) = (None, None, None);
    meter.run("generate", &mut || {
        key = Some(DecapsulationKey::<S>::generate_from_rng(&mut Replay(&secrets.seed)));
    });
    let key = key.as_ref().unwrap();
    meter.run("encapsulate", &mut || {
        sent = Some(key.encapsulation_key().encapsulate_with_rng(&mut Replay(&secrets.message)));
    });
    let (ciphertext, sent) = sent.as_ref().unwrap();
    meter.run("decapsulate", &mut || received = Some(key.decapsulate(ciphertext)));
    [*sent.as_bytes(), *received.unwrap().as_bytes()]
}

/// Generates the key both ways, and returns the end of each.
#[inline(never)]
pub fn hiding<S: HidingSet<Seed = [u8; 64]>>(secrets: &Secrets, meter: &mut impl Meter) -> Keys {
    let (mut hidden, mut plain) = (S::ExpandedBytes::zeros(), S::ExpandedBytes::zeros());
    meter.run("generate", &mut || {
        let rng = &mut Replay(&secrets.message);
        let Ok(_) =
            DecapsulationKeyRef::<S>::from_seed_hiding_into(&secrets.seed, rng, &mut hidden);
    });
    DecapsulationKeyRef::<S>::from_seed_into(&secrets.seed, &mut plain);
    // The public key is last, and depends on the noise.
    [&hidden, &plain].map(|key| *key.as_ref().last_chunk().unwrap())
}

/// A [`Meter`] that only runs.
pub struct Unmetered;

impl Meter for Unmetered {
    #[inline(always)]
    fn run(&mut self, _: &'static str, work: &mut dyn FnMut()) {
        work();
    }
}
