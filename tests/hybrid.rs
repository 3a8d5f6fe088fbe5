//! The hybrid KEM. `scripts/interop` checks the same vectors against the specification in Python.

#![cfg(feature = "hybrid")]

mod common;

use common::{Stream, laws, test_each_set};
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256};
use smaug_t::hazmat::Portable;
use smaug_t::hybrid::Hybrid;
use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, SharedKey, Smaug128,
};
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};

type Set = Hybrid<Smaug128>;

fn array<B: Bytes>(bytes: &[u8]) -> B {
    let mut array = B::zeros();
    array.as_mut().copy_from_slice(bytes);
    array
}

/// Holds both `Hybrid<S>` and `S` itself to the vector. Python then ties the two together.
fn pinned_vector<S: ParameterSet>()
where
    Hybrid<S>: ParameterSet,
{
    fn check<S: ParameterSet>(seed: &[u8], message: &[u8], expected: [&[u8]; 3]) {
        let key = DecapsulationKey::<S>::from_seed(&array(seed));
        let (ciphertext, shared) =
            key.encapsulation_key().encapsulate_deterministic(&array(message));
        assert_eq!(
            [key.encapsulation_key().as_bytes(), ciphertext.as_bytes(), shared.as_ref()],
            expected
        );
        assert_eq!(key.decapsulate(&ciphertext), shared);
    }

    let vectors: serde_json::Value =
        serde_json::from_str(include_str!("../kat/hybrid.json")).unwrap();
    let [seed, message, pk, ct, key, seed_s, key_s] =
        ["seed", "message", "pk", "ct", "key", "seed_s", "key_s"]
            .map(|field| hex::decode(vectors[Hybrid::<S>::NAME][field].as_str().unwrap()).unwrap());
    check::<Hybrid<S>>(&seed, &message, [&pk, &ct, &key]);
    let [message_s, pk_s, ct_s] = [&message, &pk, &ct].map(|both| &both[..both.len() - 32]);
    check::<S>(&seed_s, message_s, [pk_s, ct_s, &key_s]);
}

test_each_set!(pinned_vector);

#[test]
fn obeys_the_laws_of_every_set() {
    laws::every_form_of_key_agrees::<Set>();
    laws::batches_equal_loops::<Set>();
}

/// Among the changes is the top bit of the point, which X25519 ignores and the combiner must not.
#[test]
fn a_damaged_ciphertext_gives_the_specified_key() {
    laws::each_corrupted_byte_is_rejected::<Set>(|seed, ciphertext| {
        let mut seeds = [0; 96];
        Shake256::digest_xof([seed, Set::NAME.as_bytes()].concat(), &mut seeds);
        let inner = DecapsulationKey::<Smaug128>::from_seed(&array(&seeds[..64]));
        let multiply = |point| x25519(array(&seeds[64..]), point);
        let (inner_ciphertext, point) = ciphertext.split_at(Smaug128::CIPHERTEXT_LEN);
        let public = Sha3_256::new_with_prefix(inner.encapsulation_key())
            .chain_update(multiply(X25519_BASEPOINT_BYTES))
            .chain_update(Set::NAME);
        Sha3_256::new_with_prefix(inner.decapsulate_bytes(inner_ciphertext).unwrap())
            .chain_update(multiply(array(point)))
            .chain_update(Sha3_256::digest(ciphertext))
            .chain_update(public.finalize())
            .finalize()
            .into()
    });
}

#[test]
fn a_low_order_point_leaves_the_key_to_smaug() {
    let mut rng = Stream::new("low order");
    let mut public = rng.key::<Set>().encapsulation_key().as_bytes().to_vec();
    public[Smaug128::ENCAPSULATION_KEY_LEN..].fill(0);
    let public = EncapsulationKey::<Set>::from_bytes(&public).unwrap();
    assert_ne!(public.encapsulate_with_rng(&mut rng).1, public.encapsulate_with_rng(&mut rng).1);

    let [a, b] = [(); 2].map(|()| rng.key::<Set>().decapsulate(&Ciphertext::default()));
    assert_ne!(a, b);
}

/// The portable back end uses `x25519-dalek`, and on most hosts the others use `graviola`.
#[test]
fn both_libraries_agree_on_odd_points() {
    fn exchange<S: ParameterSet>(point: &[u8]) -> [SharedKey; 2] {
        let mut rng = Stream::new("odd points");
        let key = rng.key::<S>();
        let with_point = |bytes: &[u8]| [&bytes[..bytes.len() - 32], point].concat();
        let public = with_point(key.encapsulation_key().as_bytes());
        let (ciphertext, sent) =
            EncapsulationKey::<S>::from_bytes(&public).unwrap().encapsulate_with_rng(&mut rng);
        [sent, key.decapsulate_bytes(&with_point(ciphertext.as_bytes())).unwrap()]
    }

    // Those of low order, also when not reduced, and 2, which lies on the twist.
    let small = [0, 1, 2].map(|low| array::<[u8; 32]>(&[&[low][..], &[0; 31]].concat()));
    let near_p = [0xEC, 0xED, 0xEE].map(|low| array(&[&[low][..], &[0xFF; 30], &[0x7F]].concat()));
    let of_order_8 = [
        "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
        "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
    ]
    .map(|text| array(&hex::decode(text).unwrap()));
    assert_eq!(of_order_8.map(|point| x25519([1; 32], point)), [[0; 32]; 2]);
    for mut point in small.into_iter().chain(near_p).chain(of_order_8) {
        for top_bit in [0, 0x80] {
            point[31] |= top_bit;
            assert_eq!(exchange::<Set>(&point), exchange::<Portable<Set>>(&point), "{point:?}");
        }
    }
}

#[test]
fn an_import_checks_both_halves() {
    let key = Stream::new("import").key::<Set>();
    let expanded = key.to_expanded_bytes();
    assert_eq!(DecapsulationKey::from_expanded_bytes(&expanded), Ok(key));

    let check = |at: usize, edit: fn(u8) -> u8, error| {
        let mut bytes = expanded.to_vec();
        bytes[at] = edit(bytes[at]);
        laws::check_import::<Set>(&bytes, Some(error));
    };
    let point = Smaug128::DECAPSULATION_KEY_LEN;
    check(0, |_| 0xFF, Error::InvalidCode);
    check(point, |byte| !byte, Error::ForeignPublicKey);
    check(point + 32 + 5, |byte| !byte, Error::ForeignPublicKey);
}

#[test]
fn the_kem_traits_apply() {
    use kem::{Decapsulate, Encapsulate, Kem};

    let mut rng = Stream::new("traits");
    let (private, public) = Set::generate_keypair_from_rng(&mut rng);
    let (ciphertext, shared) = Encapsulate::encapsulate_with_rng(&public, &mut rng);
    assert_eq!(Decapsulate::decapsulate(&private, &ciphertext), shared);
}
