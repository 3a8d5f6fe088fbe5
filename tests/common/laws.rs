//! What must hold for every parameter set of every scheme.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, ParameterSet,
    PreparedDecapsulationKey, SharedKey,
};

use super::Stream;

/// Checks a property on a fixed, quick series of cases.
pub fn for_all<T: Strategy>(strategy: T, property: impl Fn(T::Value)) {
    let config = Config {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let test = |value| {
        property(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, test).unwrap();
}

/// Random bytes, and now and then all zeros or all ones.
pub fn any_bytes<B: Bytes>() -> impl Strategy<Value = B> {
    let random = proptest::collection::vec(any::<u8>(), B::LEN);
    let constant = prop_oneof![Just(0), Just(0xFF)].prop_map(|byte| vec![byte; B::LEN]);
    prop_oneof![6 => random, 1 => constant].prop_map(|bytes| {
        let mut array = B::zeros();
        array.as_mut().copy_from_slice(&bytes);
        array
    })
}

/// Plain, imported, borrowed and prepared keys give the same ciphertexts and keys, rejections too.
pub fn every_form_of_key_agrees<S: ParameterSet>() {
    for_all(
        (any_bytes::<S::Seed>(), any::<[u8; 8]>(), any_bytes::<S::CiphertextBytes>()),
        |(seed, label, junk)| {
            let rng = || Stream::new(label);
            let dk = DecapsulationKey::<S>::from_seed(&seed);
            let mut expanded = S::ExpandedBytes::zeros();
            let borrowed = DecapsulationKeyRef::<S>::from_seed_into(&seed, &mut expanded);
            let imported =
                DecapsulationKey::<S>::from_expanded_bytes(&borrowed.to_expanded_bytes()).unwrap();
            let prepared = [
                dk.prepare(),
                PreparedDecapsulationKey::from_seed(&seed),
                PreparedDecapsulationKey::from_expanded_bytes(&dk.to_expanded_bytes()).unwrap(),
            ];
            assert_eq!(imported, dk);
            assert_eq!(
                PreparedDecapsulationKey::generate_from_rng(&mut rng()),
                rng().key::<S>().prepare()
            );

            let ek = EncapsulationKey::<S>::from_bytes(dk.encapsulation_key().as_bytes()).unwrap();
            let sent = ek.encapsulate_with_rng(&mut rng());
            assert_eq!(ek.prepare().encapsulate_with_rng(&mut rng()), sent);
            for prepared in &prepared {
                assert_eq!(prepared.to_expanded_bytes(), dk.to_expanded_bytes());
                let ek = prepared.encapsulation_key();
                assert_eq!(ek.try_encapsulate_with_rng(&mut rng()).unwrap(), sent);
            }
            let mut written = S::CiphertextBytes::zeros();
            let key =
                borrowed.encapsulation_key().encapsulate_into(&mut rng(), &mut written).unwrap();
            assert_eq!((written.as_ref(), &key), (sent.0.as_bytes(), &sent.1));
            let (mut written, mut in_place) = (S::CiphertextBytes::zeros(), SharedKey::default());
            ek.encapsulate_in_place(&mut rng(), &mut written, &mut in_place).unwrap();
            assert_eq!((written.as_ref(), &in_place), (sent.0.as_bytes(), &sent.1));

            let junk = Ciphertext::from_bytes(junk.as_ref()).unwrap();
            let rejection = dk.decapsulate(&junk);
            assert_ne!(rejection, key);
            for (ciphertext, expected) in [(&sent.0, key), (&junk, rejection)] {
                assert_eq!(imported.decapsulate(ciphertext), expected);
                for prepared in &prepared {
                    assert_eq!(prepared.decapsulate(ciphertext), expected);
                }
                // A new key hashes its public half in the first use, and keeps that in the second.
                let new = PreparedDecapsulationKey::<S>::from_seed(&seed);
                for _ in 0..3 {
                    assert_eq!(new.decapsulate(ciphertext), expected);
                }
                borrowed.decapsulate_in_place(ciphertext.as_bytes(), &mut in_place).unwrap();
                assert_eq!(in_place, expected);
                assert_eq!(borrowed.decapsulate_bytes(ciphertext.as_bytes()).unwrap(), expected);
            }
        },
    );
}

/// Each form of key gives the same verdict on an expanded key.
pub fn check_import<S: ParameterSet>(bytes: &[u8], verdict: Option<smaug_t::Error>) {
    assert_eq!(DecapsulationKey::<S>::from_expanded_bytes(bytes).err(), verdict);
    assert_eq!(DecapsulationKeyRef::<S>::from_expanded_bytes(bytes).err(), verdict);
    assert_eq!(PreparedDecapsulationKey::<S>::from_expanded_bytes(bytes).err(), verdict);
}

/// Batches of every small length give what loops give, with rejections among the results.
pub fn batches_equal_loops<S: ParameterSet>() {
    let dk = Stream::new("owner").key::<S>();
    let prepared = dk.prepare();
    for len in 0..10 {
        let rng = Stream::new([len as u8]);
        let mut single = rng.clone();
        let expected: Vec<_> = (0..len).map(|_| Some(single.key::<S>())).collect();
        let mut pairs = vec![None; len];
        DecapsulationKey::generate_batch(&mut rng.clone(), &mut pairs);
        assert_eq!(pairs, expected);
        let seeds: Vec<_> =
            pairs.iter_mut().map(|key| *key.take().unwrap().seed().unwrap()).collect();
        DecapsulationKey::from_seed_batch(&seeds, &mut pairs).unwrap();
        assert_eq!(pairs, expected);

        let mut single = rng.clone();
        let sent: (Vec<_>, Vec<_>) =
            (0..len).map(|_| dk.encapsulation_key().encapsulate_with_rng(&mut single)).unzip();
        let blank = (vec![Ciphertext::default(); len], vec![SharedKey::default(); len]);
        let (mut plain, mut fast) = (blank.clone(), blank.clone());
        dk.encapsulation_key()
            .encapsulate_batch(&mut rng.clone(), &mut plain.0, &mut plain.1)
            .unwrap();
        prepared
            .encapsulation_key()
            .encapsulate_batch(&mut rng.clone(), &mut fast.0, &mut fast.1)
            .unwrap();
        assert_eq!((&plain, &fast), (&sent, &sent));

        let mut ciphertexts = sent.0;
        ciphertexts
            .iter_mut()
            .skip(1)
            .step_by(3)
            .for_each(|ciphertext| *ciphertext = Ciphertext::default());
        let received: Vec<_> =
            ciphertexts.iter().map(|ciphertext| dk.decapsulate(ciphertext)).collect();
        let (mut plain, mut fast) = (blank.1.clone(), blank.1);
        dk.decapsulate_batch(&ciphertexts, &mut plain).unwrap();
        prepared.decapsulate_batch(&ciphertexts, &mut fast).unwrap();
        assert_eq!((&plain, &fast), (&received, &received));
    }
}

/// Damage to any one byte gives the key that `rejection` computes from the seed and ciphertext.
pub fn each_corrupted_byte_is_rejected<S: ParameterSet>(rejection: fn(&[u8], &[u8]) -> [u8; 32]) {
    let mut rng = Stream::new("corruption");
    let dk = rng.key::<S>();
    let (prepared, seed) = (dk.prepare(), dk.seed().unwrap());
    let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng);
    let mut seen = HashSet::from([*key.as_bytes()]);
    for at in 0..S::CIPHERTEXT_LEN {
        let mut damaged = ciphertext.as_bytes().to_vec();
        damaged[at] ^= 1 << (at % 8);
        let expected = rejection(seed.as_ref(), &damaged);
        assert_eq!(dk.decapsulate_bytes(&damaged).unwrap().as_bytes(), &expected, "byte {at}");
        assert_eq!(
            prepared.decapsulate_bytes(&damaged).unwrap().as_bytes(),
            &expected,
            "byte {at}"
        );
        assert!(seen.insert(expected));
    }
}

/// Runs `operation` on 64 KiB of stack, or 128 in a dev build. An overflow aborts the test program.
pub fn on_small_thread<T: Send>(operation: impl FnOnce() -> T + Send) -> T {
    let kib = if cfg!(debug_assertions) { 128 } else { 64 };
    let builder = std::thread::Builder::new().stack_size(kib << 10);
    std::thread::scope(|scope| builder.spawn_scoped(scope, operation).unwrap().join().unwrap())
}

pub fn operations_fit_a_small_thread<S: ParameterSet>() {
    let rng = &mut Stream::new("stack");
    let dk = on_small_thread(|| rng.key::<S>());
    let expanded = on_small_thread(|| dk.clone().to_expanded_bytes());
    on_small_thread(|| assert_eq!(DecapsulationKey::from_expanded_bytes(&expanded).unwrap(), dk));
    on_small_thread(|| DecapsulationKey::<S>::generate_batch(rng, &mut vec![None; 5]));
    on_small_thread(|| {
        DecapsulationKeyRef::<S>::from_seed_into(dk.seed().unwrap(), &mut Bytes::zeros());
    });
    let ek = on_small_thread(|| dk.encapsulation_key().prepare().clone());
    let prepared = on_small_thread(|| dk.prepare().clone());
    on_small_thread(|| {
        assert_eq!(PreparedDecapsulationKey::from_seed(dk.seed().unwrap()), prepared)
    });
    on_small_thread(|| {
        assert_eq!(PreparedDecapsulationKey::from_expanded_bytes(&expanded).unwrap(), prepared);
    });

    let (mut ciphertexts, mut sent) =
        (vec![Ciphertext::default(); 5], vec![SharedKey::default(); 5]);
    on_small_thread(|| dk.encapsulation_key().encapsulate_batch(rng, &mut ciphertexts, &mut sent))
        .unwrap();
    on_small_thread(|| ek.encapsulate_batch(rng, &mut ciphertexts[2..], &mut sent[2..])).unwrap();
    on_small_thread(|| {
        (ciphertexts[0], sent[0]) = dk.encapsulation_key().encapsulate_with_rng(rng)
    });
    on_small_thread(|| (ciphertexts[1], sent[1]) = ek.encapsulate_with_rng(rng));

    let mut received = vec![SharedKey::default(); 5];
    on_small_thread(|| dk.decapsulate_batch(&ciphertexts, &mut received)).unwrap();
    on_small_thread(|| prepared.decapsulate_batch(&ciphertexts[3..], &mut received[3..])).unwrap();
    on_small_thread(|| received[0] = dk.decapsulate(&ciphertexts[0]));
    on_small_thread(|| received[1] = prepared.decapsulate(&ciphertexts[1]));
    assert_eq!(received, sent);
}
