//! The entry points that only SMAUG-T's own sets have.

use kem::{Decapsulate, Encapsulate, KeyInit};
use smaug_t::hazmat::cpa;
use smaug_t::{DecapsulationKey, DecapsulationKeyRef, Smaug256};
use zeroize::Zeroize;

use crate::fixture::Fixture;
use crate::side_stack::SideStack;
use crate::subject::{Operation, Subject, keep};

/// The largest set goes deepest.
type Set = Smaug256;

pub struct Extras(Fixture<Set>);

impl Subject for Extras {
    fn new(variant: u8) -> Box<Self> {
        Box::new(Self(*Fixture::new(variant)))
    }

    /// The `kem` traits return plain arrays, which the caller must wipe.
    fn operations() -> Vec<(&'static str, Operation<Self>)> {
        vec![
            ("from_seed_hiding", |Self(f)| {
                keep(&DecapsulationKey::<Set>::from_seed_hiding(&f.seeds[0], &mut f.rng()))
            }),
            ("from_seed_hiding_into", |Self(f)| {
                let (seed, out) = (&f.seeds[0], &mut [0; _]);
                keep(&DecapsulationKeyRef::<Set>::from_seed_hiding_into(seed, &mut f.rng(), out));
                out.zeroize();
            }),
            ("cpa::decrypt", |Self(f)| keep(&cpa::decrypt(f.key(), &f.accepted[0]))),
            ("KeyInit", |Self(f)| keep(&DecapsulationKey::<Set>::new((&f.seeds[0]).into()))),
            ("Encapsulate", |Self(f)| {
                let mut pair =
                    Encapsulate::encapsulate_with_rng(f.key().encapsulation_key(), &mut f.rng());
                keep(&pair);
                pair.1.as_mut_slice().zeroize();
            }),
            ("Decapsulate", |Self(f)| {
                let ciphertext = f.accepted[0].as_bytes().try_into().expect("it is the set's");
                let mut shared = Decapsulate::decapsulate(f.key(), ciphertext);
                keep(&shared);
                shared.as_mut_slice().zeroize();
            }),
        ]
    }

    fn public(&self, stack: &mut SideStack) -> Vec<Vec<u8>> {
        self.0.public(stack)
    }

    fn secret(&self) -> Vec<Vec<u8>> {
        self.0.secret()
    }
}
