//! The entry points that only SMAUG-T's own sets have.

use kem::{Decapsulate, Encapsulate, KeyInit};
use smaug_t::hazmat::cpa;
use smaug_t::{DecapsulationKey, DecapsulationKeyRef, SharedKey};
use zeroize::Zeroize;

use crate::fixture::{Fixture, wrapper};
use crate::subject::{Named, keep};

type Set = smaug_t::Smaug256;

wrapper!(Extras(Set), operations);

/// The `kem` traits return plain arrays, which the caller must wipe.
fn operations() -> Vec<Named<Extras>> {
    vec![
        ("from_seed_hiding", |Extras(f)| {
            keep(&DecapsulationKey::<Set>::from_seed_hiding(&f.seeds[0], &mut f.order()))
        }),
        ("from_seed_hiding_into", |Extras(f)| {
            let (seed, out) = (&f.seeds[0], &mut [0; _]);
            keep(&DecapsulationKeyRef::<Set>::from_seed_hiding_into(seed, &mut f.order(), out));
            out.zeroize();
        }),
        ("decapsulate_hiding", |Extras(f)| {
            keep(&f.key().decapsulate_hiding(&mut f.order(), &f.accepted[0]))
        }),
        ("prepared decapsulate_hiding_in_place", |Extras(f)| {
            let (ciphertext, key) = (f.mixed[0].as_bytes().try_into(), &mut SharedKey::default());
            keep(&f.prepared.decapsulate_hiding_in_place(&mut f.order(), ciphertext.unwrap(), key));
        }),
        ("borrowed forms", |Extras(f)| {
            let key = DecapsulationKeyRef::<Set>::from_expanded_bytes(&f.expanded).unwrap();
            let (ciphertext, shared) = (&mut [0; _], &mut SharedKey::default());
            keep(&key.encapsulation_key().encapsulate_in_place(&mut f.rng(), ciphertext, shared));
            keep(&key.decapsulate_in_place(f.accepted[0].as_bytes(), shared));
        }),
        ("cpa::decrypt", |Extras(f)| keep(&cpa::decrypt(f.key(), &f.accepted[0]))),
        ("KeyInit", |Extras(f)| keep(&DecapsulationKey::<Set>::new((&f.seeds[0]).into()))),
        ("Encapsulate", |Extras(f)| {
            let mut pair =
                Encapsulate::encapsulate_with_rng(f.key().encapsulation_key(), &mut f.rng());
            keep(&pair);
            pair.1.as_mut_slice().zeroize();
        }),
        ("Decapsulate", |Extras(f)| {
            let ciphertext = f.accepted[0].as_bytes().try_into().expect("it is the set's");
            let mut shared = Decapsulate::decapsulate(f.key(), ciphertext);
            keep(&shared);
            shared.as_mut_slice().zeroize();
        }),
    ]
}
