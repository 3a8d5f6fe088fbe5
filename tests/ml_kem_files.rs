//! ML-KEM's key files, in the three forms that the IETF defines.

#![cfg(all(feature = "pkcs8", feature = "ml-kem"))]

use pkcs8::der::asn1::AnyRef;
use pkcs8::der::{Decode, Encode, Tag};
use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, EncodePublicKey, Error};
use smaug_t::related::ml_kem::{MlKem512, MlKem768, MlKem1024};
use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet, Timer};

const SEED: [u8; 64] = [7; 64];

fn value(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    AnyRef::new(Tag::from_der(&[tag]).unwrap(), &parts.concat()).unwrap().to_der().unwrap()
}

/// The AlgorithmIdentifier of 2.16.840.1.101.3.4.4.`number`.
fn algorithm(number: u8) -> Vec<u8> {
    value(0x30, &[&value(6, &[b"\x60\x86\x48\x01\x65\x03\x04\x04", &[number]])])
}

fn file(algorithm: &[u8], field: &[u8]) -> Vec<u8> {
    value(0x30, &[&[2, 1, 0], algorithm, &value(4, &[field])])
}

fn both(seed: &[u8], expanded: &[u8]) -> Vec<u8> {
    value(0x30, &[&value(4, &[seed]), &value(4, &[expanded])])
}

fn check_forms<S: ParameterSet<Seed = [u8; 64]> + AssociatedOid>(number: u8) {
    let (key, algorithm) = (DecapsulationKey::<S>::from_seed(&SEED), algorithm(number));
    let expanded = key.to_expanded_bytes();
    let [seed, expanded, both] =
        [value(0x80, &[&SEED]), value(4, &[&expanded]), both(&SEED, &expanded)]
            .map(|field| file(&algorithm, &field));
    for (stored, written) in [(&seed, &seed), (&expanded, &expanded), (&both, &seed)] {
        let read = DecapsulationKey::<S>::from_pkcs8_der(stored).unwrap();
        assert_eq!(read, key);
        assert_eq!(read.to_pkcs8_der().unwrap().as_bytes(), written);
    }
    for len in 0..seed.len() {
        assert_eq!(DecapsulationKey::<S>::from_pkcs8_der(&seed[..len]), Err(Error::Truncated));
    }

    let public = value(0x30, &[&algorithm, &value(3, &[&[0], key.encapsulation_key().as_bytes()])]);
    assert_eq!(key.encapsulation_key().to_public_key_der().unwrap().as_bytes(), public);
    assert_eq!(&EncapsulationKey::from_public_key_der(&public).unwrap(), key.encapsulation_key());
}

#[test]
fn every_form_is_read_and_the_seed_is_written() {
    check_forms::<MlKem512>(1);
    check_forms::<MlKem768>(2);
    check_forms::<MlKem1024>(3);
}

#[test]
fn an_inconsistent_key_is_refused() {
    type Key = DecapsulationKey<MlKem512>;
    let read = |field: Vec<u8>| Key::from_pkcs8_der(&file(&algorithm(1), &field));
    let expanded = Key::from_seed(&SEED).to_expanded_bytes();
    // In the secret, the public key, its hash, and the rejection key.
    for at in [0, 768, 1568, 1631] {
        let mut damaged = expanded.to_vec();
        damaged[at] ^= 1;
        assert_eq!(read(both(&SEED, &damaged)), Err(Error::SeedMismatch), "{at}");
    }
    assert_eq!(read(both(&SEED, &expanded[..1631])), Err(Error::SeedMismatch));

    let parts = [value(4, &[&SEED]), value(4, &[&expanded]), value(4, &[])];
    for count in [1, 3] {
        let field = value(0x30, &[&parts[..count].concat()]);
        assert!(matches!(read(field), Err(Error::Der(_))), "{count}");
    }

    let mut damaged = expanded.to_vec();
    damaged[1568] ^= 1;
    assert_eq!(read(value(4, &[&damaged])), Err(smaug_t::Error::HashMismatch.into()));
    let message = read(value(0x80, &[&SEED[..32]])).unwrap_err().to_string();
    assert!(message.contains("seed: expected 64 bytes, got 32"), "{message}");
}

#[test]
fn no_other_set_takes_a_seed() {
    let algorithm = value(0x30, &[&Timer::OID.to_der().unwrap()]);
    let read = DecapsulationKey::<Timer>::from_pkcs8_der(&file(&algorithm, &value(0x80, &[&SEED])));
    assert!(matches!(read, Err(Error::Der(_))));
}
