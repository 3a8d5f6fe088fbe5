//! Code that is generic over the set, as a user writes it: the only bound is `S: ParameterSet`.

mod common;

use std::collections::HashSet;
use std::io;

use common::{Fallible, Stream};
use sha3::{Digest, Sha3_256};
use smaug_t::rand_core::TryCryptoRng;
use smaug_t::*;

hazmat::custom_set!(Toy = Smaug<1, 1024, 256, 32, 64, 2>, Plain);

/// Calls a generic function for a set of each kind that this build has.
macro_rules! for_each_kind {
    ($function:ident) => {
        $function::<Timer>();
        $function::<hazmat::Portable<Toy>>();
        #[cfg(feature = "hybrid")]
        $function::<hybrid::Hybrid<Smaug192>>();
        #[cfg(feature = "ml-kem")]
        $function::<related::ml_kem::MlKem512>();
    };
}

#[cfg(feature = "getrandom")]
#[test]
fn the_habit_of_ml_kem_users_works() {
    fn check<S: ParameterSet>() {
        let dk = DecapsulationKey::<S>::try_generate().unwrap();
        let ek = dk.encapsulation_key();
        let (ct, k) = ek.encapsulate();
        assert_eq!(dk.decapsulate(&ct), k);
        assert_ne!(ek.encapsulate().1, k);
    }
    for_each_kind!(check);

    // With the traits in scope too.
    #[allow(unused_imports, reason = "the keys' own methods come first")]
    use kem::{Decapsulate, Encapsulate};
    let dk = DecapsulationKey::<Smaug192>::try_generate().unwrap();
    let (ct, k) = dk.encapsulation_key().encapsulate();
    assert_eq!(dk.decapsulate(&ct), k);
}

#[test]
fn a_seed_loads_from_a_slice() {
    fn check<S: ParameterSet>() {
        let key = Stream::new("seed").key::<S>();
        let stored: &[u8] = key.seed().unwrap().as_ref();
        assert_eq!(DecapsulationKey::<S>::from_seed_bytes(stored).unwrap(), key);
        assert_eq!(
            DecapsulationKey::<S>::from_seed_bytes(&stored[1..]).unwrap_err(),
            Error::Length { item: "seed", set: S::NAME, expected: 64, actual: 63 }
        );
    }
    for_each_kind!(check);
}

#[test]
fn public_keys_convert_hash_and_have_fingerprints() {
    fn check<S: ParameterSet>() {
        let [first, second] = ["a", "b"].map(|label| Stream::new(label).key::<S>());
        let bytes = first.encapsulation_key().as_bytes();
        let ek = EncapsulationKey::<S>::try_from(bytes).unwrap();
        assert!(matches!(EncapsulationKey::<S>::try_from(&bytes[1..]), Err(Error::Length { .. })));
        assert_eq!(ek.fingerprint()[..], Sha3_256::digest(bytes)[..]);

        let known = HashSet::from([ek]);
        assert!(known.contains(first.encapsulation_key()));
        assert!(!known.contains(second.encapsulation_key()));
    }
    for_each_kind!(check);
}

/// Gives this many bytes of a stream, and then fails.
fn runs_dry(mut stream: Stream, mut left: usize) -> impl TryCryptoRng<Error = io::Error> {
    Fallible(move |bytes: &mut [u8]| {
        left = left.checked_sub(bytes.len())?;
        stream.fill(bytes);
        Some(())
    })
}

#[test]
fn a_batch_of_keys_stops_where_the_generator_fails() {
    fn check<S: ParameterSet>() {
        let (mut stream, mut keys) = (Stream::new("keys"), [const { None }; 4]);
        let mut rng = runs_dry(stream.clone(), 2 * 64 + 40);
        let error = DecapsulationKey::<S>::try_generate_batch(&mut rng, &mut keys).unwrap_err();
        assert_eq!(error.to_string(), "no entropy");
        assert_eq!(keys, [Some(stream.key()), Some(stream.key()), None, None]);
    }
    for_each_kind!(check);
}

#[test]
fn a_batch_of_encapsulations_reports_the_generator() {
    fn check<S: ParameterSet>() {
        const COUNT: usize = 11;
        let dk = Stream::new("batch").key::<S>();
        let mut ciphertexts = vec![Ciphertext::default(); COUNT];
        let mut keys = vec![SharedKey::default(); COUNT];
        let mut send = |messages: usize| {
            let mut rng = runs_dry(Stream::new(""), messages * size_of::<S::Message>());
            dk.encapsulation_key().try_encapsulate_batch(&mut rng, &mut ciphertexts, &mut keys)
        };
        for messages in [0, 1, COUNT - 1] {
            assert!(matches!(send(messages), Err(BatchError::Generator(_))));
        }
        send(COUNT).unwrap();
        assert!(ciphertexts.iter().map(|ciphertext| dk.decapsulate(ciphertext)).eq(keys));
    }
    for_each_kind!(check);
}

#[cfg(feature = "hpke")]
#[test]
fn hpke_needs_no_other_bound() {
    use ::hpke::{Deserializable, Kem as _, OpModeR, OpModeS, Serializable};
    use ::hpke::{aead::ChaCha20Poly1305 as Aead, kdf::HkdfSha256 as Kdf};

    type Plain<S> = smaug_t::hpke::Kem<S, 0xFE31>;
    type Prepared<S> = smaug_t::hpke::Kem<S, 0xFE31, smaug_t::hpke::Prepared>;

    fn check<S: ParameterSet>() {
        let (private, public) = Plain::<S>::derive_keypair(b"keying material");
        assert_eq!(public.to_bytes()[..], *public.as_bytes());
        let seal = ::hpke::single_shot_seal::<Aead, Kdf, Plain<S>>;
        let (ciphertext, body) = seal(&OpModeS::Base, &public, b"", b"hello", b"").unwrap();
        assert_eq!(ciphertext.to_bytes().len(), S::CIPHERTEXT_LEN);

        let derived = Prepared::<S>::derive_keypair(b"keying material").0;
        let imported = Deserializable::from_bytes(&private.to_bytes()).unwrap();
        for key in [derived, imported] {
            let open = ::hpke::single_shot_open::<Aead, Kdf, Prepared<S>>;
            assert_eq!(open(&OpModeR::Base, &key, &ciphertext, b"", &body, b"").unwrap(), b"hello");
        }

        let generated = Prepared::<S>::gen_keypair_with_rng(&mut Stream::new("pair")).0;
        assert_eq!(generated, Stream::new("pair").key::<S>().prepare());
    }
    for_each_kind!(check);
}

#[cfg(feature = "serde")]
mod derives {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Record<S: ParameterSet> {
        set: S,
        key: EncapsulationKey<S>,
    }

    fn record<S: ParameterSet>() -> Record<S> {
        let key = Stream::new("record").key::<S>().encapsulation_key().clone();
        Record { set: S::default(), key }
    }

    fn to_json<S: ParameterSet>(record: &Record<S>) -> String {
        serde_json::to_string(record).unwrap()
    }

    #[test]
    fn a_record_names_its_set() {
        fn check<S: ParameterSet + DeserializeOwned>() {
            let record = record::<S>();
            let json = to_json(&record);
            assert!(json.starts_with(&format!(r#"{{"set":"{}","#, S::NAME)));
            assert_eq!(serde_json::from_str::<Record<S>>(&json).unwrap(), record);
            let bytes = postcard::to_allocvec(&record).unwrap();
            assert_eq!(postcard::from_bytes::<Record<S>>(&bytes).unwrap(), record);
        }
        for_each_kind!(check);
        #[cfg(feature = "threebears")]
        check::<related::threebears::BabyBear>();
    }

    #[test]
    fn a_record_of_another_set_with_the_same_lengths_is_refused() {
        let json = to_json(&record::<Timer>());
        let error = serde_json::from_str::<Record<Smaug128>>(&json).unwrap_err().to_string();
        assert!(error.starts_with("wrong parameter set: expected SMAUG-T128"), "{error}");
        assert!(!error.contains("TiMER"));
    }

    #[test]
    fn an_empty_serde_bound_lets_generic_code_read() {
        #[derive(Serialize, Deserialize)]
        #[serde(bound = "")]
        struct Stored<S: ParameterSet>(DecapsulationKey<S>);

        fn check<S: ParameterSet>() {
            let stored = Stored(Stream::new("stored").key::<S>());
            let json = serde_json::to_string(&stored).unwrap();
            assert_eq!(serde_json::from_str::<Stored<S>>(&json).unwrap().0, stored.0);
        }
        for_each_kind!(check);
    }
}
