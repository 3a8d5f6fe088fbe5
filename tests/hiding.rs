//! Shuffled operations give the same keys. `src/kem/order.rs` tests that they follow their orders.

#![cfg(feature = "hiding")]

mod common;

use common::{Stream, test_each_set};
use smaug_t::params::Bytes;
use smaug_t::{Ciphertext, DecapsulationKey, DecapsulationKeyRef, HidingSet, SharedKey};

fn keys_do_not_depend_on_the_order<S: HidingSet>() {
    let mut rng = Stream::new("hiding");
    for _ in 0..20 {
        let seed = rng.array();
        let plain = DecapsulationKey::<S>::from_seed(&seed);

        let mut after_one_draw = rng.clone();
        after_one_draw.array::<[u8; 32]>();
        let Ok(hidden) = DecapsulationKey::<S>::from_seed_hiding(&seed, &mut rng);
        assert_eq!((&hidden, hidden.seed()), (&plain, Some(&seed)));
        assert_eq!(rng.array::<[u8; 8]>(), after_one_draw.array::<[u8; 8]>());

        let mut expanded = S::ExpandedBytes::zeros();
        let Ok(_) = DecapsulationKeyRef::<S>::from_seed_hiding_into(&seed, &mut rng, &mut expanded);
        assert_eq!(expanded.as_ref(), &*plain.to_expanded_bytes());
    }
}

fn shared_keys_do_not_depend_on_the_order<S: HidingSet>() {
    let mut rng = Stream::new("hiding");
    let owned = rng.key::<S>();
    let (prepared, expanded) = (owned.prepare(), owned.to_expanded_bytes());
    let borrowed = DecapsulationKeyRef::<S>::from_expanded_bytes(&expanded).unwrap();
    for _ in 0..20 {
        let mut honest = S::CiphertextBytes::zeros();
        let Ok(sent) = owned.encapsulation_key().encapsulate_into(&mut rng, &mut honest);
        let (mut bad_start, mut bad_end) = (honest, honest);
        bad_start.as_mut()[0] ^= 1;
        bad_end.as_mut()[S::CIPHERTEXT_LEN - 1] ^= 0x80;

        for bytes in [honest, bad_start, bad_end, rng.array()] {
            let ciphertext = Ciphertext::from_bytes(bytes.as_ref()).unwrap();
            let plain = owned.decapsulate(&ciphertext);
            assert_eq!(plain == sent, bytes == honest);

            let mut after_one_draw = rng.clone();
            after_one_draw.array::<[u8; 32]>();
            assert_eq!(owned.decapsulate_hiding(&mut rng, &ciphertext).unwrap(), plain);
            assert_eq!(rng.array::<[u8; 8]>(), after_one_draw.array::<[u8; 8]>());

            assert_eq!(prepared.decapsulate_hiding(&mut rng, &ciphertext).unwrap(), plain);
            let mut in_place = SharedKey::default();
            let Ok(()) = borrowed.decapsulate_hiding_in_place(&mut rng, &bytes, &mut in_place);
            assert_eq!(in_place, plain);
        }
    }
}

test_each_set!(keys_do_not_depend_on_the_order, shared_keys_do_not_depend_on_the_order);
