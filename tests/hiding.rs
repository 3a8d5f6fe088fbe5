//! Shuffled key generation gives the same keys.

#![cfg(feature = "hiding")]

mod common;

use common::{Stream, test_each_set};
use smaug_t::params::Bytes;
use smaug_t::{DecapsulationKey, DecapsulationKeyRef, HidingSet};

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

test_each_set!(keys_do_not_depend_on_the_order);
