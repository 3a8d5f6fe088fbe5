//! An import refuses its bytes, or gives a key that works and exports the same bytes.

#![no_main]

use smaug_t::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, Error, ParameterSet,
};
use smaug_t_fuzz::{edited, fuzz_each_set, repeated};

fn check<S: ParameterSet>(choice: u8, data: &[u8]) {
    let valid = DecapsulationKey::<S>::from_seed(&repeated(&[choice]));
    for bytes in [data, &edited(&valid.to_expanded_bytes(), data)] {
        let imported = DecapsulationKey::<S>::from_expanded_bytes(bytes);
        let refusal = imported.as_ref().err().copied();
        assert_eq!(DecapsulationKeyRef::<S>::from_expanded_bytes(bytes).err(), refusal);
        let is_wrong_length = matches!(refusal, Some(Error::Length { .. }));
        assert_eq!(is_wrong_length, bytes.len() != S::DECAPSULATION_KEY_LEN);
        if let Ok(key) = imported {
            assert_eq!(*key.to_expanded_bytes(), *bytes);
            let (ciphertext, sent) =
                key.encapsulation_key().encapsulate_deterministic(&repeated(data));
            assert_eq!(key.decapsulate(&ciphertext), sent);
        }
    }

    let bytes = edited(valid.encapsulation_key().as_bytes(), data);
    let public = EncapsulationKey::<S>::from_bytes(&bytes).ok();
    let expected = (bytes.len() == S::ENCAPSULATION_KEY_LEN).then_some(&bytes[..]);
    assert_eq!(public.as_ref().map(EncapsulationKey::as_bytes), expected);
    assert_eq!(Ciphertext::<S>::from_bytes(data).is_ok(), data.len() == S::CIPHERTEXT_LEN);
}

fuzz_each_set!(check);
