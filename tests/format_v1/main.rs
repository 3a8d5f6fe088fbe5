//! What users stored in format 1 still opens.

use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet};
use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

fn sample(folder: &str, name: &str) -> Vec<u8> {
    let path = format!("{}/tests/format_v1/{folder}/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).expect(&path)
}

fn stored_key<S: ParameterSet>(folder: &str) -> DecapsulationKey<S> {
    DecapsulationKey::from_expanded_bytes(&sample(folder, "expanded")).unwrap()
}

fn check_bytes<S: ParameterSet<Seed = [u8; 64]>>(folder: &str) {
    let key = stored_key::<S>(folder);
    assert_eq!(DecapsulationKey::from_seed(&sample(folder, "seed").try_into().unwrap()), key);
    let public = EncapsulationKey::from_bytes(&sample(folder, "public")).unwrap();
    assert_eq!(&public, key.encapsulation_key());
    let shared = key.decapsulate_bytes(&sample(folder, "ciphertext")).unwrap();
    assert_eq!(shared.as_bytes()[..], sample(folder, "shared"));
}

#[test]
fn keys_and_ciphertexts() {
    check_bytes::<Timer>("timer");
    check_bytes::<Smaug128>("t128");
    check_bytes::<Smaug192>("t192");
    check_bytes::<Smaug256>("t256");
    #[cfg(feature = "hybrid")]
    check_bytes::<smaug_t::hybrid::Hybrid<Smaug192>>("hybrid-t192");
    #[cfg(feature = "ml-kem")]
    check_bytes::<smaug_t::related::ml_kem::MlKem768>("ml-kem-768");
}

#[cfg(feature = "pem")]
#[test]
fn key_files() {
    fn check<S: ParameterSet + smaug_t::pkcs8::AssociatedOid>(folder: &str) {
        let (key, file) = (stored_key::<S>(folder), |name| sample(folder, name));
        assert_eq!(DecapsulationKey::from_pkcs8_der(&file("private.der")).unwrap(), key);
        assert_eq!(DecapsulationKey::from_pkcs8_pem(file("private.pem")).unwrap(), key);
        let public = key.encapsulation_key();
        assert_eq!(&EncapsulationKey::from_public_key_der(&file("public.der")).unwrap(), public);
        assert_eq!(&EncapsulationKey::from_public_key_pem(file("public.pem")).unwrap(), public);
    }
    check::<Timer>("timer");
    check::<Smaug128>("t128");
    check::<Smaug192>("t192");
    check::<Smaug256>("t256");
}

#[cfg(feature = "encrypted-pem")]
#[test]
fn a_key_under_a_password() {
    let key =
        DecapsulationKey::from_pkcs8_encrypted_pem(sample("timer", "encrypted.pem"), "format 1");
    assert_eq!(key, Ok(stored_key::<Timer>("timer")));
}

#[cfg(feature = "serde")]
#[test]
fn serde_records() {
    #[derive(serde::Deserialize)]
    struct Record {
        private: DecapsulationKey<Timer>,
        public: EncapsulationKey<Timer>,
        ciphertext: smaug_t::Ciphertext<Timer>,
    }

    #[derive(serde::Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Hello { key: EncapsulationKey<Timer> },
    }

    let file = |name| sample("timer", name);
    let Tagged::Hello { key } = ciborium::from_reader(&file("tagged.cbor")[..]).unwrap();
    assert_eq!(key.as_bytes(), file("public"));

    let records: [Record; 4] = [
        serde_json::from_slice(&file("record.json")).unwrap(),
        postcard::from_bytes(&file("record.postcard")).unwrap(),
        ciborium::from_reader(&file("record.cbor")[..]).unwrap(),
        rmp_serde::from_slice(&file("record.msgpack")).unwrap(),
    ];
    for Record { private, public, ciphertext } in records {
        assert_eq!(private, stored_key("timer"));
        assert_eq!(public.as_bytes(), file("public"));
        assert_eq!(ciphertext.as_bytes(), file("ciphertext"));
    }
}

#[cfg(feature = "hpke")]
#[test]
fn hpke_keys_and_messages() {
    use hpke::{Deserializable, OpModeR, Serializable, aead::ChaCha20Poly1305, kdf::HkdfSha256};
    use smaug_t::hpke::Kem;

    fn check<K: hpke::Kem>(name: &str) {
        let file = |extension| sample("hpke", &format!("{name}.{extension}"));
        let private = K::PrivateKey::from_bytes(&file("private")).unwrap();
        assert_eq!(private.to_bytes()[..], file("private"));
        assert_eq!(K::derive_keypair(b"format 1").0.to_bytes()[..], file("private"));
        assert_eq!(K::PublicKey::from_bytes(&file("public")).unwrap(), K::sk_to_pk(&private));

        let message = file("message");
        let (ciphertext, body) = message.split_at(K::EncappedKey::size());
        let ciphertext = K::EncappedKey::from_bytes(ciphertext).unwrap();
        let open = hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, K>;
        let opened = open(&OpModeR::Base, &private, &ciphertext, b"info", body, b"aad");
        assert_eq!(opened.unwrap(), sample("seal", "letter.txt"));
    }
    check::<Kem<Smaug192, 0xFE31>>("t192-fe31");
    check::<Kem<Timer, 0x0020, smaug_t::hpke::OpenOnly>>("timer-0020");
    #[cfg(feature = "hybrid")]
    check::<Kem<smaug_t::hybrid::Hybrid<Smaug192>, 0xFE32>>("hybrid-t192-fe32");
    #[cfg(feature = "ml-kem")]
    check::<Kem<smaug_t::related::ml_kem::MlKem768, 0x0041>>("ml-kem-768-0041");
}
