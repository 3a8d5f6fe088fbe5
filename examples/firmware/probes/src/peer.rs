//! The exchange with `ml-kem`, which must parse a key before it can use it.

#![allow(deprecated, reason = "the expanded form is the quicker way to load an `ml-kem` key")]

use core::hint::black_box;

use ml_kem::{Decapsulate, ExpandedKeyEncoding, KeySizeUser};

use crate::exchange::{Keys, Meter, Secrets};

macro_rules! ml_kem_exchanges {
    ($($name:ident: $set:ty),*) => {$(
        #[inline(never)]
        pub fn $name(secrets: &Secrets, meter: &mut impl Meter) -> Keys {
            type Secret = ml_kem::DecapsulationKey<$set>;
            let mut expanded = ml_kem::ExpandedDecapsulationKey::<$set>::default();
            let mut ciphertext = Default::default();
            let (mut sent, mut received) = Default::default();
            meter.run("generate", &mut || {
                expanded = Secret::from_seed(secrets.seed.into()).to_expanded_bytes();
            });
            meter.run("import", &mut || {
                black_box(&Secret::from_expanded(&expanded));
            });
            // The expanded key ends with the public key and two 32-byte values.
            let public = &expanded[..expanded.len() - 64];
            let public = &public[public.len() - ml_kem::EncapsulationKey::<$set>::key_size()..];
            let public = public.try_into().ok().unwrap();
            meter.run("encapsulate", &mut || {
                let key = ml_kem::EncapsulationKey::<$set>::new(public).ok().unwrap();
                (ciphertext, sent) = key.encapsulate_deterministic(&secrets.message.into());
            });
            ciphertext[0] ^= secrets.damage;
            meter.run("decapsulate", &mut || {
                received = Secret::from_expanded(&expanded).ok().unwrap().decapsulate(&ciphertext);
            });
            Some([sent.into(), received.into()])
        }
    )*};
}

ml_kem_exchanges!(ml_kem_512: ml_kem::MlKem512, ml_kem_768: ml_kem::MlKem768, ml_kem_1024: ml_kem::MlKem1024);

/// One Keccak permutation, which both schemes take from the same crate.
#[inline(never)]
pub fn permutation(meter: &mut impl Meter) {
    meter.run("permute", &mut || {
        let mut state = [0; 25];
        keccak::Keccak::new().with_f1600(|permute| permute(&mut state));
        state[0]
    });
}
