//! Properties of SMAUG-T on arbitrary inputs.

mod common;

use common::laws::{any_bytes, batches_equal_loops, every_form_of_key_agrees, for_all};
use common::{on_each_backend, test_each_set};
use smaug_t::hazmat::cpa::{self, CpaSet};
use smaug_t::hazmat::{Portable, UpToAvx2};
use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet};

fn check_round_trips<S: CpaSet>() {
    let inputs = (any_bytes::<S::Seed>(), any_bytes::<S::Message>(), any_bytes::<[u8; 32]>());
    for_all(inputs, |(seed, message, coins)| {
        let dk = DecapsulationKey::<S>::from_seed(&seed);
        let ciphertext = cpa::encrypt(dk.encapsulation_key(), &message, &coins);
        assert_eq!(&*cpa::decrypt(&dk, &ciphertext), message.as_ref());
        let (ciphertext, key) = dk.encapsulation_key().encapsulate_deterministic(&message);
        assert_eq!(dk.decapsulate(&ciphertext), key);
        assert_eq!(&*cpa::decrypt(&dk, &ciphertext), message.as_ref());
    });
}

fn encryption_and_kem_round_trip<S: CpaSet>()
where
    Portable<S>: CpaSet,
    UpToAvx2<S>: CpaSet,
{
    on_each_backend!(check_round_trips::<S>());
}

fn back_ends_agree_on_any_public_key<S: ParameterSet>() {
    fn encapsulate<S: ParameterSet>(public: &[u8], message: &S::Message) -> (Vec<u8>, [u8; 32]) {
        let (ciphertext, key) =
            EncapsulationKey::<S>::from_bytes(public).unwrap().encapsulate_deterministic(message);
        (ciphertext.as_bytes().to_vec(), *key.as_bytes())
    }

    for_all((any_bytes::<S::PublicBytes>(), any_bytes::<S::Message>()), |(public, message)| {
        let expected = encapsulate::<Portable<S>>(public.as_ref(), &message);
        assert_eq!(encapsulate::<UpToAvx2<S>>(public.as_ref(), &message), expected);
        assert_eq!(encapsulate::<S>(public.as_ref(), &message), expected);
    });
}

test_each_set! {
    encryption_and_kem_round_trip,
    back_ends_agree_on_any_public_key,
    every_form_of_key_agrees,
    batches_equal_loops,
}
