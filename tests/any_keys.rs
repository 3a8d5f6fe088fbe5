//! Keys whose set comes from a file or a name.

#![cfg(feature = "pem")]

mod common;

use common::Stream;
use pkcs8::der::Decode;
use pkcs8::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use smaug_t::pkcs8::{EncodePrivateKey, EncodePublicKey, Error, LineEnding, ObjectIdentifier};
use smaug_t::{
    AnyDecapsulationKey, AnyEncapsulationKey, AnySet, EncapsulationKey, Smaug128, Timer,
};

fn key_of(set: AnySet) -> AnyDecapsulationKey {
    AnyDecapsulationKey::try_generate_from_rng(set, &mut Stream::new("any")).unwrap()
}

#[test]
fn every_set_goes_from_its_name_through_files_to_a_shared_key() {
    for &set in AnySet::ALL {
        let made = key_of(set.to_string().parse().unwrap());
        let file = made.encapsulation_key().to_public_key_pem(LineEnding::LF).unwrap()
            + &made.to_pkcs8_pem(LineEnding::LF).unwrap();
        let private = AnyDecapsulationKey::from_pkcs8_pem(&file).unwrap();
        let public = AnyEncapsulationKey::from_public_key_pem(&file).unwrap();
        assert_eq!((private.set(), public.set()), (set, set));
        assert_eq!(private, made.clone());
        assert!(format!("{private:?}").ends_with(&format!("<{set}>(<redacted>))")));

        let (ciphertext, shared) =
            public.try_encapsulate_with_rng(&mut Stream::new("sender")).unwrap();
        assert_eq!(private.decapsulate_bytes(&ciphertext), Ok(shared));
        let error = private.decapsulate_bytes(&ciphertext[1..]).unwrap_err();
        assert!(error.to_string().contains(set.name()), "{error}");
    }
}

#[test]
fn it_is_the_key_of_its_set() {
    let typed = Stream::new("any").key::<Timer>();
    assert_eq!(
        key_of(AnySet::Timer).encapsulation_key().as_bytes(),
        typed.encapsulation_key().as_bytes()
    );
    assert_eq!(key_of(AnySet::Timer), typed.into());
}

#[test]
fn a_name_is_read_in_any_case_or_the_choices_are_listed() {
    assert_eq!("smaug-t128\n".parse(), Ok(AnySet::Smaug128));
    let message = "SMAUG-T".parse::<AnySet>().unwrap_err().to_string();
    assert!(message.contains("TiMER SMAUG-T128 SMAUG-T192 SMAUG-T256"), "{message}");
}

#[test]
fn a_key_comes_from_a_certificates_field() {
    let key = key_of(AnySet::Smaug128).encapsulation_key();
    let der = key.to_public_key_der().unwrap();
    let mut info = SubjectPublicKeyInfoOwned::from_der(der.as_bytes()).unwrap();
    let borrowed = SubjectPublicKeyInfoRef::from_der(der.as_bytes()).unwrap();
    assert_eq!(AnyEncapsulationKey::try_from(&info).as_ref(), Ok(&key));
    assert_eq!(
        EncapsulationKey::<Smaug128>::try_from(borrowed).unwrap().as_bytes(),
        key.as_bytes()
    );
    let other_set = Error::OtherSet { expected: "TiMER", found: "SMAUG-T128" };
    assert_eq!(EncapsulationKey::<Timer>::try_from(&info), Err(other_set));

    let mut refusal = |oid| {
        info.algorithm.oid = ObjectIdentifier::new_unwrap(oid);
        AnyEncapsulationKey::try_from(&info).unwrap_err().to_string()
    };
    assert!(refusal("1.3.101.110").contains("unknown algorithm (OID 1.3.101.110)"));
    let ml_kem = refusal("2.16.840.1.101.3.4.4.2");
    assert_eq!(ml_kem.contains("the feature `ml-kem`"), cfg!(not(feature = "ml-kem")));
}
