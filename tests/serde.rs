//! Keys and ciphertexts through a readable format and a binary one.

#![cfg(feature = "serde")]

mod common;

use std::fmt::Debug;

use common::{Stream, test_each_set};
use serdect::serde::Serialize;
use serdect::serde::de::DeserializeOwned;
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

/// Neither format takes `bytes` as a `T`, and JSON says why.
#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(bytes: &[u8], cause: &str) {
    let message = serde_json::from_value::<T>(hex::encode(bytes).into()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
    assert!(postcard::from_bytes::<T>(&postcard::to_allocvec(bytes).unwrap()).is_err());
}

#[test]
fn wrong_lengths_are_refused() {
    assert_refused::<EncapsulationKey<Smaug128>>(&[0; 671], "expected 672 bytes, got 671");
    assert_refused::<Ciphertext<Smaug128>>(&[], "expected 672 bytes, got 0");
    assert_refused::<DecapsulationKey<Smaug128>>(&[0; 64], "expected 832 bytes, got 64");
    assert_refused::<EncapsulationKey<Smaug128>>(&[0; 1088], "expected 1344 hex digits");
}

#[test]
fn a_private_key_is_checked() {
    assert_refused::<DecapsulationKey<Smaug128>>(&[0xFF; 832], "invalid coefficient code");
}

#[test]
fn an_error_does_not_quote_the_secret() {
    let text = format!("{}zz", "5a".repeat(831));
    let error = serde_json::from_value::<DecapsulationKey<Smaug128>>(text.into()).unwrap_err();
    assert!(!error.to_string().contains("5a5a"), "{error}");
}
