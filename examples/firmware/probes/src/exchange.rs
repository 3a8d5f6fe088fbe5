//! One key exchange, cut into operations, for each form of a key. None has a path to a panic.
//! A slice passes through a barrier, as its length would be unknown if it came from outside.

use core::hint::black_box;

use smaug_t::params::Bytes;
use smaug_t::{
    DecapsulationKey, DecapsulationKeyRef, EncapsulationKeyRef, HidingSet, ParameterSet,
    PreparedDecapsulationKey, SharedKey,
};

use crate::replay::Replay;

/// Runs one operation, and perhaps measures it.
pub trait Meter {
    fn run<T>(&mut self, operation: &'static str, work: &mut dyn FnMut() -> T) -> T;
}

/// The inputs of an exchange.
#[repr(C)]
pub struct Secrets {
    pub seed: [u8; 64],
    pub message: [u8; 32],
    /// Added to the ciphertext's first byte on its way.
    pub damage: u8,
}

/// The shared key at the sender and at the receiver, unless an operation was refused.
pub type Keys = Option<[[u8; 32]; 2]>;

/// The seed of every shuffled order. An order steers addresses, and is independent of the secrets.
const ORDER: &[u8] = b"order";

/// Runs each operation once, with the forms that work in the caller's buffers.
#[inline(never)]
pub fn borrowed<S: ParameterSet<Seed = [u8; 64]>>(
    secrets: &Secrets,
    meter: &mut impl Meter,
) -> Keys {
    let (mut expanded, mut ciphertext) = (Bytes::zeros(), S::CiphertextBytes::zeros());
    let (mut key, mut sent, mut received) = (None, SharedKey::default(), SharedKey::default());
    meter.run("generate", &mut || {
        DecapsulationKeyRef::<S>::from_seed_into(&secrets.seed, &mut expanded);
    });
    meter.run("import", &mut || {
        key = DecapsulationKeyRef::<S>::from_expanded_bytes(black_box(expanded.as_ref())).ok();
    });
    let key = key?;
    let public =
        EncapsulationKeyRef::<S>::from_bytes(black_box(key.encapsulation_key().as_bytes())).ok()?;
    meter.run("encapsulate", &mut || {
        let rng = &mut Replay::new(&secrets.message);
        let Ok(()) = public.encapsulate_in_place(rng, &mut ciphertext, &mut sent);
    });
    *ciphertext.as_mut().first_mut()? ^= secrets.damage;
    let mut is_accepted = false;
    meter.run("decapsulate", &mut || {
        is_accepted =
            key.decapsulate_in_place(black_box(ciphertext.as_ref()), &mut received).is_ok();
    });
    is_accepted.then(|| [*sent.as_bytes(), *received.as_bytes()])
}

/// The same with shuffled generation and decapsulation.
#[inline(never)]
pub fn hiding<S: HidingSet<Seed = [u8; 64]>>(secrets: &Secrets, meter: &mut impl Meter) -> Keys {
    let (mut expanded, mut ciphertext) = (Bytes::zeros(), S::CiphertextBytes::zeros());
    let (mut sent, mut received) = (SharedKey::default(), SharedKey::default());
    meter.run("generate", &mut || {
        let (seed, order) = (&secrets.seed, &mut Replay::new(ORDER));
        let Ok(_) = DecapsulationKeyRef::<S>::from_seed_hiding_into(seed, order, &mut expanded);
    });
    let key = DecapsulationKeyRef::<S>::from_expanded_bytes(expanded.as_ref()).ok()?;
    let rng = &mut Replay::new(&secrets.message);
    let Ok(()) = key.encapsulation_key().encapsulate_in_place(rng, &mut ciphertext, &mut sent);
    *ciphertext.as_mut().first_mut()? ^= secrets.damage;
    meter.run("decapsulate", &mut || {
        let order = &mut Replay::new(ORDER);
        let Ok(()) = key.decapsulate_hiding_in_place(order, &ciphertext, &mut received);
    });
    Some([*sent.as_bytes(), *received.as_bytes()])
}

macro_rules! exchanges_by_value {
    ($($(#[$doc:meta])* $name:ident: $key:ident;)*) => {$(
        $(#[$doc])*
        #[inline(never)]
        pub fn $name<S: ParameterSet>(secrets: &Secrets, meter: &mut impl Meter) -> Keys {
            let key = meter.run("generate", &mut || {
                $key::<S>::generate_from_rng(&mut Replay::new(&secrets.seed))
            });
            let bytes = key.to_expanded_bytes();
            meter.run("import", &mut || $key::<S>::from_expanded_bytes(black_box(&bytes))).as_ref().ok()?;
            let (ciphertext, sent) = &meter.run("encapsulate", &mut || {
                key.encapsulation_key().encapsulate_with_rng(&mut Replay::new(&secrets.message))
            });
            let received = meter.run("decapsulate", &mut || key.decapsulate(ciphertext));
            Some([*sent.as_bytes(), *received.as_bytes()])
        }
    )*};
}

exchanges_by_value! {
    /// The exchange with the forms that return keys and ciphertexts by value.
    owned: DecapsulationKey;
    /// The same with prepared keys.
    prepared: PreparedDecapsulationKey;
}

/// A [`Meter`] that only runs.
pub struct Unmetered;

impl Meter for Unmetered {
    #[inline(always)]
    fn run<T>(&mut self, _: &'static str, work: &mut dyn FnMut() -> T) -> T {
        work()
    }
}
