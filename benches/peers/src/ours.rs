//! This crate, through each interface that users call.

use std::hint::black_box;

use smaug_t::hazmat::{Portable, UpToAvx2};
use smaug_t::related::{kyber::*, ml_kem::*, suite_90s::*};
use smaug_t::{
    Ciphertext, DecapsulationKey, EncapsulationKey, KemSet, ParameterSet, PreparedDecapsulationKey,
    SharedKey, Smaug128, Smaug192, Smaug256, Timer,
};

use crate::inputs::{CheapRng, ROTATION, pool};
use crate::timer::{Cases, DECAPS, ENCAPS, EXCHANGE, KEYGEN};

pub fn add(cases: &mut Cases) {
    every_interface::<Smaug128>(cases, "smaug-t", 1);
    every_interface::<Smaug192>(cases, "smaug-t", 3);
    every_interface::<Smaug256>(cases, "smaug-t", 5);
    one_shot::<Timer>(cases, "timer", 1, ROTATION);
    prepared::<Timer>(cases, "timer", 1);
    batch::<Timer>(cases, "timer", 1, 64);
    family::<Smaug128Nineties, Smaug192Nineties, Smaug256Nineties>(cases, "our 90s");
    family::<MlKem512, MlKem768, MlKem1024>(cases, "our ml-kem");
    family::<Kyber512, Kyber768, Kyber1024>(cases, "our kyber");
    family::<Kyber512Nineties, Kyber768Nineties, Kyber1024Nineties>(cases, "our kyber-90s");
}

fn family<L1: ParameterSet, L3: ParameterSet, L5: ParameterSet>(cases: &mut Cases, name: &str) {
    fn level<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8) {
        one_shot::<S>(cases, name, level, ROTATION);
        prepared::<S>(cases, name, level);
    }
    level::<L1>(cases, name, 1);
    level::<L3>(cases, name, 3);
    level::<L5>(cases, name, 5);
}

fn every_interface<S: KemSet>(cases: &mut Cases, name: &str, level: u8) {
    one_shot::<S>(cases, name, level, ROTATION);
    if smaug_t::backend() == "avx512" {
        one_shot::<UpToAvx2<S>>(cases, &format!("{name} avx2"), level, ROTATION);
    }
    one_shot::<Portable<S>>(cases, &format!("{name} portable"), level, ROTATION);
    one_shot::<S>(cases, &format!("{name} 10000 keys"), level, 10_000);
    through_traits::<S>(cases, name, level);
    with_getrandom::<S>(cases, name, level);
    key_handling::<S>(cases, name, level);
    prepared::<S>(cases, name, level);
    two_threads::<S>(cases, name, level);
    for len in [1, 3, 64, 10_000] {
        batch::<S>(cases, name, level, len);
    }
}

/// Keys, each with a ciphertext for it.
pub fn pairs<S: ParameterSet>(len: usize) -> &'static [(DecapsulationKey<S>, Ciphertext<S>)] {
    pool(len, |_| {
        let dk = DecapsulationKey::<S>::generate_from_rng(&mut CheapRng);
        let (ct, _) = dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng);
        (dk, ct)
    })
}

/// Key generation, encapsulation from public-key bytes, decapsulation with a plain key, and the
/// whole exchange.
pub fn one_shot<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8, keys: usize) {
    let Some(mut row) = cases.row(name, level) else { return };
    let pairs = pairs::<S>(keys);
    // A stride that the prefetcher does not follow.
    let pick = move |i: usize| &pairs[i * 7919 % keys];
    row.add(KEYGEN, |_| DecapsulationKey::<S>::generate_from_rng(&mut CheapRng));
    row.add(ENCAPS, move |i| {
        let ek = EncapsulationKey::<S>::from_bytes(pick(i).0.encapsulation_key().as_bytes());
        ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng)
    });
    row.add(DECAPS, move |i| pick(i).0.decapsulate(&pick(i).1));
    row.add(EXCHANGE, |_| {
        let dk = PreparedDecapsulationKey::<S>::generate_from_rng(&mut CheapRng);
        let ek = EncapsulationKey::<S>::from_bytes(black_box(dk.encapsulation_key().as_bytes()));
        let (ct, sent) = ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng);
        (dk.decapsulate(black_box(&ct)), sent)
    });
}

fn through_traits<S: KemSet>(cases: &mut Cases, name: &str, level: u8) {
    use kem::{Decapsulate, Encapsulate, Generate, TryKeyInit};

    let Some(mut row) = cases.row(format!("{name} kem traits"), level) else { return };
    let pairs = pairs::<S>(ROTATION);
    row.add(KEYGEN, |_| <DecapsulationKey<S> as Generate>::generate_from_rng(&mut CheapRng));
    row.add(ENCAPS, move |i| {
        let ek = EncapsulationKey::<S>::new_from_slice(
            pairs[i % ROTATION].0.encapsulation_key().as_bytes(),
        );
        Encapsulate::encapsulate_with_rng(ek.as_ref().unwrap(), &mut CheapRng)
    });
    row.add(DECAPS, move |i| {
        let (dk, ct) = &pairs[i % ROTATION];
        Decapsulate::decapsulate(dk, ct.as_bytes().try_into().unwrap())
    });
}

fn with_getrandom<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8) {
    let Some(mut row) = cases.row(format!("{name} getrandom"), level) else { return };
    let pairs = pairs::<S>(ROTATION);
    row.add(KEYGEN, |_| DecapsulationKey::<S>::try_generate());
    row.add(ENCAPS, move |i| pairs[i % ROTATION].0.encapsulation_key().try_encapsulate());
}

fn key_handling<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8) {
    let Some(mut row) = cases.row(format!("{name} keys"), level) else { return };
    let pairs = pairs::<S>(ROTATION);
    let expanded = pool(ROTATION, |i| pairs[i].0.to_expanded_bytes());
    row.add("import", move |i| DecapsulationKey::<S>::from_expanded_bytes(&expanded[i % ROTATION]));
    row.add("prepare ek", move |i| pairs[i % ROTATION].0.encapsulation_key().prepare());
    row.add("prepare dk", move |i| pairs[i % ROTATION].0.prepare());
    row.add("import prepared", move |i| {
        PreparedDecapsulationKey::<S>::from_expanded_bytes(&expanded[i % ROTATION])
    });
    row.add("generate prepared", |_| {
        PreparedDecapsulationKey::<S>::generate_from_rng(&mut CheapRng)
    });
}

/// One prepared key, and ciphertexts for it.
fn prepared_key<S: ParameterSet>(
    len: usize,
) -> (&'static PreparedDecapsulationKey<S>, &'static [Ciphertext<S>]) {
    let dk = &pool(1, |_| DecapsulationKey::<S>::generate_from_rng(&mut CheapRng).prepare())[0];
    (dk, pool(len, |_| dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng).0))
}

pub fn prepared<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8) {
    let Some(mut row) = cases.row(format!("{name} prepared"), level) else { return };
    let (dk, cts) = prepared_key::<S>(ROTATION);
    row.add(ENCAPS, move |_| dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng));
    row.add(DECAPS, move |i| dk.decapsulate(&cts[i % ROTATION]));
}

/// The time that each thread takes for one operation, while the other uses the same key.
fn two_threads<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8) {
    const CALLS: usize = 2000;

    fn in_both<T>(run: impl Fn(usize) -> T + Sync) {
        let work = || (0..CALLS).for_each(|i| _ = black_box(&run(i)));
        std::thread::scope(|scope| {
            scope.spawn(work);
            work();
        });
    }

    let Some(mut row) = cases.row(format!("{name} two threads"), level) else { return };
    let (dk, cts) = prepared_key::<S>(ROTATION);
    row.add_batch(ENCAPS, CALLS, move |_| {
        in_both(|_| dk.encapsulation_key().encapsulate_with_rng(&mut CheapRng))
    });
    row.add_batch(DECAPS, CALLS, move |_| in_both(|i| dk.decapsulate(&cts[i % ROTATION])));
}

fn batch<S: ParameterSet>(cases: &mut Cases, name: &str, level: u8, len: usize) {
    let Some(mut row) = cases.row(format!("{name} batch {len}"), level) else { return };
    let (dk, cts) = prepared_key::<S>(len);
    let mut pairs = vec![None::<DecapsulationKey<S>>; len];
    let (mut fresh, mut sent) = (cts.to_vec(), vec![SharedKey::default(); len]);
    let mut received = sent.clone();
    row.add_batch(KEYGEN, len, move |_| {
        DecapsulationKey::generate_batch(&mut CheapRng, black_box(&mut pairs))
    });
    row.add_batch(ENCAPS, len, move |_| {
        dk.encapsulation_key()
            .encapsulate_batch(&mut CheapRng, black_box(&mut fresh), &mut sent)
            .unwrap();
    });
    row.add_batch(DECAPS, len, move |_| {
        dk.decapsulate_batch(cts, black_box(&mut received)).unwrap()
    });
}
