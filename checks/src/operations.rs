//! The table of an ordinary set's operations that handle secrets.

use std::array::from_fn;
use std::hint::black_box;

use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, ParameterSet, PreparedDecapsulationKey,
    SharedKey,
};
use subtle::ConstantTimeEq;
use zeroize::Zeroize;

use crate::fixture::{BATCH, Fixture};
use crate::subject::{Named, keep};

/// Each size of group, and the loop that a single request takes.
const LENGTHS: [usize; 4] = [BATCH, 3, 2, 1];

fn blanks<T: Default>() -> [T; BATCH] {
    from_fn(|_| T::default())
}

/// The algorithms that plain and prepared keys share.
macro_rules! algorithms_of {
    ($form:literal, |$f:ident| $key:expr) => {
        [
            (concat!($form, " encapsulate"), |$f| {
                keep(&$key.encapsulation_key().encapsulate_with_rng(&mut $f.rng()))
            }),
            (concat!($form, " decapsulate, accepted"), |$f| {
                keep(&$key.decapsulate(&$f.accepted[0]))
            }),
            (concat!($form, " decapsulate, rejected"), |$f| keep(&$key.decapsulate(&$f.mixed[0]))),
        ]
    };
}

/// Their other calling forms.
macro_rules! forms_of {
    ($form:literal, |$f:ident| $key:expr) => {
        [
            (concat!($form, " try_encapsulate"), |$f| {
                keep(&$key.encapsulation_key().try_encapsulate_with_rng(&mut $f.rng()))
            }),
            (concat!($form, " encapsulate_into"), |$f| {
                let ciphertext = &mut S::CiphertextBytes::zeros();
                keep(&$key.encapsulation_key().encapsulate_into(&mut $f.rng(), ciphertext));
                keep(ciphertext);
            }),
            (concat!($form, " encapsulate_in_place"), |$f| {
                let (sent, key) = (&mut S::CiphertextBytes::zeros(), &mut SharedKey::default());
                keep(&$key.encapsulation_key().encapsulate_in_place(&mut $f.rng(), sent, key));
            }),
            (concat!($form, " encapsulate_batch"), |$f| {
                let (mut sent, mut keys) = (blanks::<Ciphertext<S>>(), blanks::<SharedKey>());
                for len in LENGTHS {
                    let (sent, keys) = (&mut sent[..black_box(len)], &mut keys[..black_box(len)]);
                    keep(&$key.encapsulation_key().encapsulate_batch(&mut $f.rng(), sent, keys));
                }
                keep(&(&sent, &keys));
            }),
            (concat!($form, " decapsulate_bytes"), |$f| {
                keep(&$key.decapsulate_bytes($f.accepted[0].as_bytes()))
            }),
            (concat!($form, " decapsulate_in_place"), |$f| {
                keep(&$key.decapsulate_in_place($f.mixed[0].as_bytes(), &mut SharedKey::default()))
            }),
            (concat!($form, " decapsulate_batch"), |$f| {
                let mut keys = blanks::<SharedKey>();
                for len in LENGTHS.map(black_box) {
                    keep(&$key.decapsulate_batch(&$f.mixed[..len], &mut keys[..len]));
                }
                keep(&keys);
            }),
        ]
    };
}

/// Each algorithm once.
pub fn algorithms<S: ParameterSet>() -> Vec<Named<Fixture<S>>> {
    let keys: &[Named<Fixture<S>>] = &[
        ("from_seed", |f| keep(&DecapsulationKey::<S>::from_seed(&f.seeds[0]))),
        ("import", |f| keep(&DecapsulationKey::<S>::from_expanded_bytes(&f.expanded))),
        ("import, damaged", |f| {
            keep(&DecapsulationKeyRef::<S>::from_expanded_bytes(f.damaged.as_ref()))
        }),
        ("prepared from_seed", |f| keep(&PreparedDecapsulationKey::<S>::from_seed(&f.seeds[0]))),
        ("new prepared key, first decapsulation", |f| {
            keep(&PreparedDecapsulationKey::<S>::from_seed(&f.seeds[0]).decapsulate(&f.accepted[0]))
        }),
        ("new prepared key, second decapsulation", |f| {
            let key = PreparedDecapsulationKey::<S>::from_seed(&f.seeds[0]);
            keep(&key.decapsulate(&f.accepted[0]));
            keep(&key.decapsulate(&f.mixed[0]))
        }),
        ("new prepared key, first encapsulation", |f| {
            let key = PreparedDecapsulationKey::<S>::from_seed(&f.seeds[0]);
            keep(&key.encapsulation_key().encapsulate_with_rng(&mut f.rng()))
        }),
        ("prepared import", |f| {
            keep(&PreparedDecapsulationKey::<S>::from_expanded_bytes(&f.expanded))
        }),
        ("export", |f| keep(&f.key().to_expanded_bytes())),
        ("prepare", |f| keep(&f.key().prepare())),
    ];
    let plain: &[Named<Fixture<S>>] = &algorithms_of!("plain", |f| f.key());
    let prepared: &[Named<Fixture<S>>] = &algorithms_of!("prepared", |f| f.prepared);
    [keys, plain, prepared].concat()
}

/// The batches and every other calling form, which take most of the time to compile.
pub fn forms<S: ParameterSet>() -> Vec<Named<Fixture<S>>> {
    let keys: &[Named<Fixture<S>>] = &[
        ("generate", |f| keep(&DecapsulationKey::<S>::generate_from_rng(&mut f.rng()))),
        ("try_generate", |f| keep(&DecapsulationKey::<S>::try_generate_from_rng(&mut f.rng()))),
        ("from_seed_into", |f| {
            let mut expanded = S::ExpandedBytes::zeros();
            keep(&DecapsulationKeyRef::<S>::from_seed_into(&f.seeds[0], &mut expanded));
            expanded.as_mut().zeroize();
        }),
        ("from_seed_batch", |f| {
            let mut keys = [const { None }; BATCH];
            for len in [BATCH, 1].map(black_box) {
                keep(&DecapsulationKey::<S>::from_seed_batch(&f.seeds[..len], &mut keys[..len]));
            }
            keep(&keys);
        }),
        ("prepared try_generate", |f| {
            keep(&PreparedDecapsulationKey::<S>::try_generate_from_rng(&mut f.rng()))
        }),
        ("prepared import, damaged", |f| {
            keep(&PreparedDecapsulationKey::<S>::from_expanded_bytes(f.damaged.as_ref()))
        }),
        ("clone", |f| keep(&f.key().clone())),
        ("clone prepared", |f| keep(&f.prepared.clone())),
        ("clone shared key", |f| keep(&f.shared[0].clone())),
        ("compare keys", |f| keep(&f.key().ct_eq(&f.keys[1]))),
        ("compare shared keys", |f| keep(&f.shared[0].ct_eq(&f.shared[1]))),
        ("encapsulate_deterministic", |f| {
            keep(&f.key().encapsulation_key().encapsulate_deterministic(&f.message))
        }),
    ];
    let plain: &[Named<Fixture<S>>] = &forms_of!("plain", |f| f.key());
    let prepared: &[Named<Fixture<S>>] = &forms_of!("prepared", |f| f.prepared);
    [keys, plain, prepared].concat()
}
