//! The hybrid KEM. `scripts/interop` checks the same vectors against the specification in Python.

#![cfg(feature = "hybrid")]

mod common;

use common::{Stream, laws, test_each_set};
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256};
use smaug_t::hybrid::Hybrid;
use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, Error, ParameterSet,
    Smaug128,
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

#[test]
fn an_import_checks_both_halves() {
    let key = Stream::new("import").key::<Set>();
    let expanded = key.to_expanded_bytes();
    assert_eq!(DecapsulationKey::from_expanded_bytes(&expanded), Ok(key));

    let after = |at: usize, edit: fn(u8) -> u8| {
        let mut bytes = expanded.to_vec();
        bytes[at] = edit(bytes[at]);
        DecapsulationKeyRef::<Set>::from_expanded_bytes(&bytes).err()
    };
    let point = Smaug128::DECAPSULATION_KEY_LEN;
    assert_eq!(after(0, |_| 0xFF), Some(Error::InvalidCode));
    assert_eq!(after(point, |byte| !byte), Some(Error::ForeignPublicKey));
    assert_eq!(after(point + 32 + 5, |byte| !byte), Some(Error::ForeignPublicKey));
}

#[test]
fn the_kem_traits_apply() {
    use kem::{Decapsulate, Encapsulate, Kem};

    let mut rng = Stream::new("traits");
    let (private, public) = Set::generate_keypair_from_rng(&mut rng);
    let (ciphertext, shared) = Encapsulate::encapsulate_with_rng(&public, &mut rng);
    assert_eq!(Decapsulate::decapsulate(&private, &ciphertext), shared);
}
