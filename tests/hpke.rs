//! Sealing and opening through the `hpke` crate.

#![cfg(feature = "hpke")]

mod common;

use common::Stream;
use hpke::aead::ChaCha20Poly1305 as Aead;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::{Deserializable, HpkeError, Kem as _, OpModeR, OpModeS, PskBundle, Serializable};
use smaug_t::hpke::{Kem, OpenOnly, Prepared};
use smaug_t::{Ciphertext, DecapsulationKey, EncapsulationKey, Smaug128};

type Kem128 = Kem<Smaug128, 0xFE31>;
type Sealed<K> = (<K as hpke::Kem>::EncappedKey, Vec<u8>);

fn seal<K: hpke::Kem>(mode: &OpModeS<K>, key: &K::PublicKey) -> Result<Sealed<K>, HpkeError> {
    let rng = &mut Stream::new("seal");
    hpke::single_shot_seal_with_rng::<Aead, Kdf, K>(mode, key, b"info", b"hello", b"aad", rng)
}

fn open<K: hpke::Kem>(
    mode: &OpModeR<K>,
    key: &K::PrivateKey,
    (ciphertext, body): &Sealed<K>,
) -> Result<Vec<u8>, HpkeError> {
    hpke::single_shot_open::<Aead, Kdf, K>(mode, key, ciphertext, b"info", body, b"aad")
}

fn through_bytes<T: Deserializable>(value: &T) -> T {
    T::from_bytes(&value.to_bytes()).unwrap()
}

fn only_the_recipient_opens<K: hpke::Kem>() {
    let mut rng = Stream::new("hpke");
    let (private, public) = K::gen_keypair_with_rng(&mut rng);
    assert_eq!(K::sk_to_pk(&private), public);
    let (ciphertext, body) = seal::<K>(&OpModeS::Base, &through_bytes(&public)).unwrap();
    let sealed = (through_bytes(&ciphertext), body);
    assert_eq!(open::<K>(&OpModeR::Base, &through_bytes(&private), &sealed).unwrap(), b"hello");

    let (other, _) = K::gen_keypair_with_rng(&mut rng);
    assert_eq!(open::<K>(&OpModeR::Base, &other, &sealed), Err(HpkeError::OpenError));
    for at in [0, K::EncappedKey::size() - 1] {
        let mut damaged = ciphertext.to_bytes();
        damaged[at] ^= 0x80;
        let damaged = (Deserializable::from_bytes(&damaged).unwrap(), sealed.1.clone());
        assert_eq!(open::<K>(&OpModeR::Base, &private, &damaged), Err(HpkeError::OpenError));
    }
}

#[test]
fn pure() {
    only_the_recipient_opens::<Kem128>();
    only_the_recipient_opens::<Kem<smaug_t::Smaug256, 1>>();
}

#[cfg(feature = "hybrid")]
#[test]
fn hybrid() {
    only_the_recipient_opens::<Kem<smaug_t::hybrid::Hybrid<smaug_t::Smaug192>, 2>>();
}

#[test]
fn prepared_keys_give_the_same_bytes() {
    type Fast = Kem<Smaug128, 0xFE31, Prepared>;
    only_the_recipient_opens::<Fast>();

    let (private, public) = Kem128::derive_keypair(b"material");
    let sealed = seal::<Fast>(&OpModeS::Base, &public.prepare()).unwrap();
    assert_eq!(sealed, seal::<Kem128>(&OpModeS::Base, &public).unwrap());
    assert_eq!(open::<Fast>(&OpModeR::Base, &private.prepare(), &sealed).unwrap(), b"hello");
    assert_eq!(Fast::derive_keypair(b"material").0.to_bytes(), private.to_bytes());
}

#[test]
fn nothing_is_sealed_under_another_kems_identifier() {
    type Old = Kem<Smaug128, 0x0020, OpenOnly>;
    let (_, public) = Old::derive_keypair(b"material");
    assert_eq!(seal::<Old>(&OpModeS::Base, &public), Err(HpkeError::EncapError));
}

#[cfg(feature = "ml-kem")]
mod ml_kem {
    use smaug_t::hpke::{MlKem512, MlKem768, MlKem1024, SeedKey};
    use smaug_t::related::ml_kem as sets;

    use super::*;

    /// The `hpke` crate's own ML-KEM-768 and ML-KEM-1024 are the peers.
    fn agrees_with<Ours: hpke::Kem, Theirs: hpke::Kem>() {
        assert_eq!(Ours::KEM_ID, Theirs::KEM_ID);
        let (ours, our_public) = Ours::derive_keypair(&[1; 64]);
        let (theirs, their_public) = Theirs::derive_keypair(&[1; 64]);
        assert_eq!(ours.to_bytes()[..], theirs.to_bytes()[..]);
        assert_eq!(our_public.to_bytes()[..], their_public.to_bytes()[..]);

        let (ciphertext, body) = seal::<Theirs>(&OpModeS::Base, &their_public).unwrap();
        let sealed = seal::<Ours>(&OpModeS::Base, &our_public).unwrap();
        assert_eq!((&sealed.0.to_bytes()[..], &sealed.1), (&ciphertext.to_bytes()[..], &body));
        let read = Ours::PrivateKey::from_bytes(&theirs.to_bytes()).unwrap();
        assert_eq!(open::<Ours>(&OpModeR::Base, &read, &sealed).unwrap(), b"hello");
    }

    #[test]
    fn the_standard_kems_interoperate() {
        agrees_with::<MlKem768, hpke::kem::MlKem768>();
        agrees_with::<MlKem768<Prepared>, hpke::kem::MlKem768>();
        agrees_with::<MlKem1024, hpke::kem::MlKem1024>();
        only_the_recipient_opens::<MlKem512>();
        assert_eq!(<MlKem512>::KEM_ID, 0x0040);
    }

    #[test]
    fn a_key_opens_from_its_seed_or_its_expanded_form() {
        type Expanded = Kem<sets::MlKem768, 0x0041>;
        let (private, public) = <MlKem768>::derive_keypair(b"material");
        let sealed = seal::<MlKem768>(&OpModeS::Base, &public).unwrap();
        for stored in [&private.to_bytes()[..], &private.as_key().to_expanded_bytes()] {
            let key = Deserializable::from_bytes(stored).unwrap();
            assert_eq!(open::<Expanded>(&OpModeR::Base, &key, &sealed).unwrap(), b"hello");
        }
    }

    #[test]
    fn a_seed_key_always_has_its_seed() {
        type Key = SeedKey<sets::MlKem768>;
        let key = DecapsulationKey::from_seed(&[7; 64]);
        let seeded = Key::from_key(&key).unwrap();
        assert_eq!(seeded.to_bytes(), [7; 64]);
        assert_eq!(format!("{seeded:?}"), "SeedKey<ML-KEM-768>(<redacted>)");

        let expanded = key.to_expanded_bytes();
        assert!(
            Key::from_key(&DecapsulationKey::from_expanded_bytes(&expanded).unwrap()).is_none()
        );
        assert_eq!(
            Key::from_bytes(&expanded).err(),
            Some(HpkeError::IncorrectInputLength(64, 2400))
        );
    }
}

#[test]
fn the_identifier_enters_the_key_schedule() {
    let (private, public) = Kem128::derive_keypair(b"material");
    let sealed = seal::<Kem128>(&OpModeS::Base, &public).unwrap();
    let opened = open::<Kem<Smaug128, 0xFE32>>(&OpModeR::Base, &private, &sealed);
    assert_eq!(opened, Err(HpkeError::OpenError));
}

#[test]
fn a_derived_seed_is_the_labelled_hash() {
    use shake::{ExtendableOutput, Shake256, Update, XofReader};

    let mut seed = [0; 64];
    let input = b"materialHPKE-v1KEM\xFE\x31\x00\x0DDeriveKeyPair\x00\x40";
    Shake256::default().chain(input).finalize_xof().read(&mut seed);
    assert_eq!(Kem128::derive_keypair(b"material").0.seed(), Some(&seed));
}

#[test]
fn psk_works_and_auth_is_an_error() {
    let (private, public) = Kem128::derive_keypair(b"material");
    let psk = PskBundle::new(&[1; 32], b"name").unwrap();
    let sealed = seal::<Kem128>(&OpModeS::Psk(psk), &public).unwrap();
    assert_eq!(open::<Kem128>(&OpModeR::Psk(psk), &private, &sealed).unwrap(), b"hello");

    let sender = OpModeS::Auth((private.clone(), public.clone()));
    assert_eq!(seal::<Kem128>(&sender, &public), Err(HpkeError::EncapError));
    let opened = open::<Kem128>(&OpModeR::Auth(public), &private, &sealed);
    assert_eq!(opened, Err(HpkeError::DecapError));
}

#[test]
fn imports_are_checked() {
    fn refusal<T: Deserializable>(bytes: &[u8]) -> Option<HpkeError> {
        T::from_bytes(bytes).err()
    }
    let wrong_length = |expected| Some(HpkeError::IncorrectInputLength(expected, 5));
    assert_eq!(refusal::<EncapsulationKey<Smaug128>>(&[0; 5]), wrong_length(672));
    let seed = refusal::<DecapsulationKey<Smaug128>>(&[0; 64]);
    assert_eq!(seed, Some(HpkeError::IncorrectInputLength(832, 64)));
    assert_eq!(refusal::<Ciphertext<Smaug128>>(&[0; 5]), wrong_length(672));
    assert_eq!(refusal::<DecapsulationKey<Smaug128>>(&[0; 5]), wrong_length(832));
    assert_eq!(
        refusal::<DecapsulationKey<Smaug128>>(&[0xFF; 832]),
        Some(HpkeError::ValidationError)
    );
}
