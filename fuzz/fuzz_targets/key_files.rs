//! A key file is refused with a message, or gives a key that survives being written and read.

#![no_main]

use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, EncodePublicKey, Error, LineEnding};
use smaug_t::{DecapsulationKey, EncapsulationKey, ParameterSet};
use smaug_t_fuzz::{edited, fuzz_each_set, repeated};

fn check_format<K: PartialEq>(
    valid: &K,
    data: &[u8],
    write: impl Fn(&K) -> Vec<u8>,
    read: impl Fn(&[u8]) -> Result<K, Error>,
) {
    for file in [data, &edited(&write(valid), data)] {
        match read(file) {
            Ok(key) => assert!(read(&write(&key)).is_ok_and(|again| again == key)),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
}

fn check<S: ParameterSet + AssociatedOid>(choice: u8, data: &[u8]) {
    let secret = DecapsulationKey::<S>::from_seed(&repeated(&[choice >> 3]));
    let public = secret.encapsulation_key();
    let ending = if choice & 4 == 0 { LineEnding::LF } else { LineEnding::CRLF };
    match choice % 4 {
        0 => check_format(
            &secret,
            data,
            |key| key.to_pkcs8_der().unwrap().as_bytes().to_vec(),
            DecapsulationKey::from_pkcs8_der,
        ),
        1 => check_format(
            &secret,
            data,
            |key| key.to_pkcs8_pem(ending).unwrap().as_bytes().to_vec(),
            |file| DecapsulationKey::from_pkcs8_pem(file),
        ),
        2 => check_format(
            public,
            data,
            |key| key.to_public_key_der().unwrap().into_vec(),
            EncapsulationKey::from_public_key_der,
        ),
        _ => check_format(
            public,
            data,
            |key| key.to_public_key_pem(ending).unwrap().into_bytes(),
            |file| EncapsulationKey::from_public_key_pem(file),
        ),
    }
}

fuzz_each_set!(check);
