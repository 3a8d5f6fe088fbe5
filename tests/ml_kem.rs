//! ML-KEM against the published digests and the `ml-kem` crate.

#![cfg(feature = "ml-kem")]

mod common;

use common::known::check_accumulated;
use common::laws::{
    batches_equal_loops, check_import, each_corrupted_byte_is_rejected, every_form_of_key_agrees,
};
use common::{Stream, field, on_each_backend, set_field, test_each_set};
use kem::{Decapsulate, Encapsulate, FromSeed, KeyExport};
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256};
use smaug_t::related::ml_kem::{MlKem512, MlKem768, MlKem1024};
use smaug_t::{EncapsulationKey, Error, ParameterSet};

fn accumulated_100<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(100));
}

fn accumulated_10_000<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(10_000));
}

#[test]
fn exchange_with_the_ml_kem_crate() {
    fn both_ways<S: ParameterSet, K: FromSeed<DecapsulationKey: Decapsulate>>() {
        let mut rng = Stream::new(S::NAME);
        for _ in 0..20 {
            let ours = rng.key::<S>();
            let (dk, ek) = K::from_seed(ours.seed().unwrap().as_ref().try_into().unwrap());
            assert_eq!(&ek.to_bytes()[..], ours.encapsulation_key().as_bytes());
            let (ciphertext, key) = ours.encapsulation_key().encapsulate_with_rng(&mut rng);
            assert_eq!(&dk.decapsulate_slice(ciphertext.as_bytes()).unwrap()[..], key.as_bytes());
            let (ciphertext, key) = ek.encapsulate_with_rng(&mut rng);
            assert_eq!(ours.decapsulate_bytes(&ciphertext).unwrap().as_bytes(), &key[..]);
        }
    }
    both_ways::<MlKem512, ml_kem::MlKem512>();
    both_ways::<MlKem768, ml_kem::MlKem768>();
    both_ways::<MlKem1024, ml_kem::MlKem1024>();
}

fn check_public<S: ParameterSet>(bytes: &[u8], verdict: Option<Error>) {
    assert_eq!(EncapsulationKey::<S>::from_bytes(bytes).err(), verdict);
}

fn each_coefficient_is_range_checked<S: ParameterSet>() {
    let good = Stream::new("range").key::<S>().encapsulation_key().as_bytes().to_vec();
    for position in 0..(good.len() - 32) * 8 / 12 {
        for value in [3328, 3329, 4095] {
            let mut bytes = good.clone();
            set_field(&mut bytes, 12, position, value);
            on_each_backend!(check_public::<S>(
                &bytes,
                (value > 3328).then_some(Error::CoefficientRange)
            ));
        }
    }
}

fn secret_keys_are_checked<S: ParameterSet>() {
    let good = Stream::new("hash").key::<S>().to_expanded_bytes().to_vec();
    let (public_at, hash_at) = (S::ENCAPSULATION_KEY_LEN - 32, good.len() - 64);
    for position in (0..public_at * 8 / 12).step_by(5) {
        let mut bytes = good.clone();
        set_field(&mut bytes, 12, position, (field(&good, 12, position) + 1) % 3329);
        on_each_backend!(check_import::<S>(&bytes, Some(Error::ForeignPublicKey)));
    }
    for at in [public_at, hash_at - 1, hash_at, hash_at + 31] {
        let mut bytes = good.clone();
        bytes[at] ^= 1;
        check_import::<S>(&bytes, Some(Error::HashMismatch));
    }
    let mut bytes = good;
    set_field(&mut bytes[public_at..], 12, 0, 3329);
    let hash = Sha3_256::digest(&bytes[public_at..hash_at]);
    bytes[hash_at..][..32].copy_from_slice(&hash);
    check_import::<S>(&bytes, Some(Error::CoefficientRange));
}

fn corrupted_ciphertexts_give_the_rejection_key<S: ParameterSet>() {
    fn rejection(seed: &[u8], ciphertext: &[u8]) -> [u8; 32] {
        let mut key = [0; 32];
        Shake256::digest_xof([&seed[32..], ciphertext].concat(), &mut key);
        key
    }
    on_each_backend!(each_corrupted_byte_is_rejected::<S>(rejection));
}

test_each_set! {
    [k512: MlKem512, k768: MlKem768, k1024: MlKem1024]
    accumulated_100,
    #[ignore = "slow; CI runs it with --release"]
    accumulated_10_000,
    each_coefficient_is_range_checked,
    secret_keys_are_checked,
    corrupted_ciphertexts_give_the_rejection_key,
}

test_each_set!([k1024: MlKem1024] every_form_of_key_agrees, batches_equal_loops);
