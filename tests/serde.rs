//! Keys and ciphertexts through readable formats and binary ones.

#![cfg(feature = "serde")]

mod common;

use std::fmt::Debug;

use common::{Stream, test_each_set};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, Smaug128};

fn check_forms<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, bytes: &[u8]) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(json, format!("\"{}\"", hex::encode(bytes)));
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
    assert_eq!(&serde_json::from_reader::<_, T>(json.to_uppercase().as_bytes()).unwrap(), value);

    // Postcard puts the length first, which here takes two bytes.
    let binary = postcard::to_allocvec(value).unwrap();
    assert_eq!(&binary[2..], bytes);
    assert_eq!(&postcard::from_bytes::<T>(&binary).unwrap(), value);
}

fn round_trip<S: ParameterSet>() {
    let mut rng = Stream::new("serde");
    let key = rng.key::<S>();
    let (ciphertext, _) = key.encapsulation_key().encapsulate_with_rng(&mut rng);
    check_forms(&key, &key.to_expanded_bytes());
    check_forms(key.encapsulation_key(), key.encapsulation_key().as_bytes());
    check_forms(&ciphertext, ciphertext.as_bytes());
}

test_each_set!([timer: smaug_t::Timer, t192: smaug_t::Smaug192] round_trip);
#[cfg(feature = "hybrid")]
#[test]
fn hybrid_round_trip() {
    round_trip::<smaug_t::hybrid::Hybrid<Smaug128>>();
}

/// No format takes `bytes` as a `T`, and those with messages say why.
#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(bytes: &[u8], cause: &str) {
    let message = serde_json::from_value::<T>(hex::encode(bytes).into()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    let packed = [&[0xC5][..], &(bytes.len() as u16).to_be_bytes(), bytes].concat();
    let message = rmp_serde::from_slice::<T>(&packed).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    assert!(postcard::from_bytes::<T>(&postcard::to_allocvec(bytes).unwrap()).is_err());
}

#[test]
fn wrong_lengths_are_refused() {
    assert_refused::<EncapsulationKey<Smaug128>>(&[0; 671], "expected 672 bytes, got 671");
    assert_refused::<Ciphertext<Smaug128>>(&[], "expected 672 bytes, got 0");
    assert_refused::<DecapsulationKey<Smaug128>>(&[0; 64], "expected 832 bytes, got 64");
    assert_refused::<EncapsulationKey<Smaug128>>(&[0; 1088], "expected 672 bytes, got 1088");
}

#[test]
fn a_private_key_is_checked() {
    assert_refused::<DecapsulationKey<Smaug128>>(&[0xFF; 832], "invalid coefficient code");
}

#[test]
fn malformed_hex_is_named() {
    for (text, cause) in [("a".repeat(1343), "odd number"), ("z".repeat(1344), "not hex")] {
        let error = serde_json::from_value::<Ciphertext<Smaug128>>(text.into()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

fn cbor(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    bytes
}

#[test]
fn an_error_does_not_quote_the_secret() {
    type Key = DecapsulationKey<Smaug128>;
    for text in ["5a".repeat(832), "5a".repeat(831) + "zz", "5a".repeat(900), "5a".repeat(9) + "5"]
    {
        let errors = [
            format!("{:?}", serde_json::from_value::<Key>(text.clone().into()).unwrap_err()),
            format!(
                "{:?}",
                rmp_serde::from_slice::<Key>(&rmp_serde::to_vec(&text).unwrap()).unwrap_err()
            ),
            format!("{:?}", ciborium::from_reader::<Key, _>(&cbor(&text)[..]).unwrap_err()),
        ];
        for error in errors {
            assert!(!error.contains("5a") && error.len() < 200, "{error}");
        }
    }
}

#[test]
fn hex_is_read_from_a_binary_format() {
    let key = Stream::new("converted").key::<Smaug128>();
    let packed = rmp_serde::to_vec(&serde_json::to_value(&key).unwrap()).unwrap();
    assert_eq!(rmp_serde::from_slice::<DecapsulationKey<Smaug128>>(&packed).unwrap(), key);
}

/// Serde buffers these shapes, and then claims to be a readable format whatever the real one is.
#[test]
fn tagged_untagged_and_flattened_records_are_read_back() {
    #[derive(Serialize, Deserialize, PartialEq, Debug, Clone)]
    struct Fields {
        private: DecapsulationKey<Smaug128>,
        public: EncapsulationKey<Smaug128>,
        ciphertext: Ciphertext<Smaug128>,
    }
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    #[serde(tag = "type")]
    enum Tagged {
        Hello(Fields),
    }
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    #[serde(untagged)]
    enum Untagged {
        Hello(Fields),
    }
    #[derive(Serialize, Deserialize, PartialEq, Debug)]
    struct Flattened {
        #[serde(flatten)]
        fields: Fields,
    }

    fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
        assert_eq!(ciborium::from_reader::<T, _>(&cbor(&value)[..]).unwrap(), value);
        let packed = rmp_serde::to_vec_named(&value).unwrap();
        assert_eq!(rmp_serde::from_slice::<T>(&packed).unwrap(), value);
        let json = serde_json::to_vec(&value).unwrap();
        assert_eq!(serde_json::from_slice::<T>(&json).unwrap(), value);
    }

    let mut rng = Stream::new("records");
    let private = rng.key::<Smaug128>();
    let public = private.encapsulation_key().clone();
    let fields = Fields { ciphertext: public.encapsulate_with_rng(&mut rng).0, private, public };
    check(Tagged::Hello(fields.clone()));
    check(Untagged::Hello(fields.clone()));
    check(Flattened { fields });
}
