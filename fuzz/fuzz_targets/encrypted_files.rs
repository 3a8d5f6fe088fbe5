//! A key file under a password is refused with a message, or gives a key that survives being
//! written and read. A file that asks for too much work is refused for that.

#![no_main]

use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::der::{Decode, Encode, pem};
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Params, ScryptParams};
use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, Error, LineEnding};
use smaug_t::{AnyDecapsulationKey as Key, DecapsulationKey, ParameterSet};
use smaug_t_fuzz::{edited, fuzz_each_set, repeated};

const PASSWORD: &str = "password";

/// The most rounds of PBKDF2, or blocks of scrypt, that are worth waiting for.
const QUICK: u128 = 256;

const CIPHERS: [EncryptionScheme; 4] = [
    EncryptionScheme::Aes128Cbc { iv: [0; 16] },
    EncryptionScheme::Aes256Cbc { iv: [0; 16] },
    EncryptionScheme::Aes128Gcm { nonce: [0; 12] },
    EncryptionScheme::Aes256Gcm { nonce: [0; 12] },
];

fn kdf(is_scrypt: bool, cost_parameter: u64, block_size: u16, parallelization: u16) -> Kdf {
    let pbkdf2 = Pbkdf2Params::hmac_sha256(1, b"salt salt").unwrap();
    if is_scrypt {
        let salt = pbkdf2.salt;
        ScryptParams { salt, cost_parameter, block_size, parallelization, key_length: None }.into()
    } else {
        Pbkdf2Params { iteration_count: cost_parameter as u32, ..pbkdf2 }.into()
    }
}

/// The work that a file asks for, and the documented limit to it.
fn work_and_limit(file: &[u8]) -> Option<(u128, u128)> {
    match &EncryptedPrivateKeyInfoRef::from_der(file).ok()?.encryption_algorithm.pbes2()?.kdf {
        Kdf::Pbkdf2(params) => Some((params.iteration_count.into(), 10_000_000)),
        Kdf::Scrypt(params) => {
            let width = u128::from(params.block_size) * u128::from(params.parallelization);
            Some((u128::from(params.cost_parameter) * width, (1 << 30) / 128))
        }
        _ => None,
    }
}

/// Returns the key, if the file is quick to open and holds one.
fn check_file(file: &[u8]) -> Option<Key> {
    let (work, limit) = work_and_limit(file).unwrap_or_default();
    if (QUICK..=limit).contains(&work) {
        return None;
    }
    let outcome = Key::from_pkcs8_encrypted_der(file, PASSWORD);
    assert_eq!(outcome == Err(Error::CostlyEncryption), work > limit);
    let text = pem::encode_string("ENCRYPTED PRIVATE KEY", LineEnding::LF, file).unwrap();
    assert_eq!(Key::from_pkcs8_encrypted_pem(text, PASSWORD), outcome);
    match &outcome {
        Ok(key) => assert_eq!(Key::from_pkcs8_der(key.to_pkcs8_der().unwrap().as_bytes()), outcome),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    outcome.ok()
}

fn check<S: ParameterSet + AssociatedOid>(choice: u8, data: &[u8]) {
    let (is_scrypt, encryption) = (choice & 4 != 0, CIPHERS[usize::from(choice >> 3) % 4]);
    let quick = Parameters { kdf: kdf(is_scrypt, 2, 1, 1), encryption };
    // `plain` under the quick derivation, in a file that claims `kdf`.
    let file_claiming = |kdf, plain: &[u8]| {
        let encrypted = quick.encrypt(PASSWORD, plain).unwrap();
        let encrypted_data = OctetStringRef::new(&encrypted).unwrap();
        let encryption_algorithm = Parameters { kdf, encryption }.into();
        EncryptedPrivateKeyInfoRef { encryption_algorithm, encrypted_data }.to_der().unwrap()
    };
    let valid = DecapsulationKey::<S>::from_seed(&repeated(&[7])).to_pkcs8_der().unwrap();
    match choice % 4 {
        0 => _ = check_file(data),
        1 => _ = check_file(&edited(&file_claiming(quick.kdf.clone(), valid.as_bytes()), data)),
        // Edits under the cipher: the password must change nothing about which keys are taken.
        2 => {
            let plain = edited(valid.as_bytes(), data);
            let opened = check_file(&file_claiming(quick.kdf.clone(), &plain));
            assert_eq!(opened, Key::from_pkcs8_der(&plain).ok());
        }
        // Edits would seldom lengthen a number and every structure around it.
        _ => {
            let mut numbers = [0; 16];
            numbers.iter_mut().zip(data).for_each(|(to, from)| *to = *from);
            let bits = u128::from_le_bytes(numbers);
            let claimed = kdf(is_scrypt, (bits >> 32) as u64, (bits >> 16) as u16, bits as u16);
            check_file(&file_claiming(claimed, valid.as_bytes()));
        }
    }
}

fuzz_each_set!(check);
