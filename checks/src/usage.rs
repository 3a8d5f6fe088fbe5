//! Code as users write it, which moves its secrets about. That leaves no copy only on the heap.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;

use kem::{FromSeed, Kem};
use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey};

use crate::fixture::{Fixture, wrapper};
use crate::subject::{Named, keep, publish};

type Set = smaug_t::Smaug256;
type Fallible = Result<(), Box<dyn Error>>;

wrapper!(Usage(Set), operations);

fn operations() -> Vec<Named<Usage>> {
    vec![
        ("the README's example", |_| readme().unwrap()),
        ("question marks", |Usage(f)| question_marks(f).unwrap()),
        ("destructuring", |Usage(f)| {
            let (ciphertext, key) = f.key().encapsulation_key().encapsulate_with_rng(&mut f.rng());
            let (key, ciphertext) = black_box((key, ciphertext));
            keep(&(ciphertext, key));
        }),
        ("Box", |Usage(f)| {
            let key = Box::new(DecapsulationKey::<Set>::from_seed(&f.seeds[0]));
            keep(&*black_box(Box::new(key.decapsulate(&f.accepted[0]))));
            keep(&black_box(*key));
        }),
        ("Arc", |Usage(f)| {
            let key = Arc::new(f.key().prepare());
            keep(&Arc::clone(&key).decapsulate(&f.mixed[0]));
            keep(&Arc::unwrap_or_clone(Arc::clone(&key)));
        }),
        ("a Vec that grows", |Usage(f)| {
            let mut keys = Vec::new();
            for ciphertext in &f.accepted {
                keys.push((f.key().clone(), f.key().decapsulate(ciphertext)));
            }
            keep(&keys.swap_remove(0));
            keep(&keys.clone());
        }),
        ("assignment", |Usage(f)| {
            let (mut key, mut shared) = (f.keys[1].clone(), Some(f.shared[1].clone()));
            key.clone_from(f.key());
            keep(&shared.replace(key.decapsulate(&f.accepted[0])));
            keep(&(key, shared.take()));
        }),
        ("generate_keypair_from_rng", |Usage(f)| {
            let (private, public) = Set::generate_keypair_from_rng(&mut f.rng());
            keep(&(private, public));
        }),
        ("FromSeed", |Usage(f)| keep(&Set::from_seed((&f.seeds[0]).into()))),
    ]
}

/// The trackers are told what is sent, and `keep` stands for the final assertion.
fn readme() -> Fallible {
    let dk = DecapsulationKey::<Set>::try_generate()?;
    let published = dk.encapsulation_key().as_bytes();
    publish(published);
    let (ciphertext, key) = EncapsulationKey::<Set>::from_bytes(published)?.try_encapsulate()?;
    publish(ciphertext.as_bytes());
    keep(&(dk.decapsulate(&Ciphertext::from_bytes(ciphertext.as_bytes())?) == key));
    Ok(())
}

fn question_marks(f: &Fixture<Set>) -> Fallible {
    let key = DecapsulationKey::<Set>::from_expanded_bytes(&f.expanded)?;
    let prepared = PreparedDecapsulationKey::<Set>::from_expanded_bytes(&key.to_expanded_bytes())?;
    let shared = prepared.decapsulate_bytes(f.accepted[0].as_bytes())?;
    let hidden = key.decapsulate_hiding(&mut f.order(), &f.accepted[0])?;
    keep(&(key, prepared, shared, hidden, DecapsulationKey::<Set>::from_seed_bytes(&f.seeds[0])?));
    Ok(())
}
