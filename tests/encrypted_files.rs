//! Private keys under a password. `scripts/interop` tries them on Bouncy Castle.

#![cfg(feature = "encrypted-pem")]

mod common;

use common::Stream;
use pkcs8::EncryptedPrivateKeyInfoRef;
use pkcs8::der::Encode;
use pkcs8::der::asn1::OctetStringRef;
use pkcs8::pkcs5::pbes2::{
    EncryptionScheme, Kdf, Parameters, Pbkdf2Params, Pbkdf2Prf, ScryptParams,
};
use smaug_t::pkcs8::{DecodePrivateKey, EncodePrivateKey, Error, LineEnding};
use smaug_t::{AnyDecapsulationKey, DecapsulationKey, Timer};

type Key = DecapsulationKey<Timer>;

const CBC: EncryptionScheme = EncryptionScheme::Aes256Cbc { iv: [0; 16] };

fn key() -> Key {
    Stream::new("encrypted").key()
}

fn pbkdf2() -> Pbkdf2Params {
    Pbkdf2Params::hmac_sha256(1, b"salt salt").unwrap()
}

fn scrypt(cost_parameter: u64, block_size: u16, parallelization: u16) -> Kdf {
    let salt = pbkdf2().salt;
    ScryptParams { salt, cost_parameter, block_size, parallelization, key_length: None }.into()
}

fn file_of(kdf: impl Into<Kdf>, encryption: EncryptionScheme, data: &[u8]) -> Vec<u8> {
    let encryption_algorithm = Parameters { kdf: kdf.into(), encryption }.into();
    let encrypted_data = OctetStringRef::new(data).unwrap();
    EncryptedPrivateKeyInfoRef { encryption_algorithm, encrypted_data }.to_der().unwrap()
}

/// The key under a quick derivation, in a file that claims `kdf`.
fn file_claiming(kdf: impl Into<Kdf>) -> Vec<u8> {
    let quick = Parameters { kdf: pbkdf2().into(), encryption: CBC };
    file_of(kdf, CBC, &quick.encrypt("password", key().to_pkcs8_der().unwrap().as_bytes()).unwrap())
}

#[test]
fn the_password_opens_pem_however_it_was_saved() {
    let pem = key().to_pkcs8_encrypted_pem("암호", LineEnding::CRLF).unwrap();
    let saved = format!("\u{feff}{}Regards\n", *pem);
    assert_eq!(AnyDecapsulationKey::from_pkcs8_encrypted_pem(&saved, "암호"), Ok(key().into()));
    assert_eq!(<Key as DecodePrivateKey>::from_pkcs8_encrypted_pem(&saved, "암호"), Ok(key()));
    assert_eq!(Key::from_pkcs8_pem(&saved), Err(Error::Label("ENCRYPTED PRIVATE KEY".into())));
}

#[test]
fn each_derivation_and_cipher_is_read() {
    let ciphers = [
        EncryptionScheme::Aes128Cbc { iv: [0; 16] },
        EncryptionScheme::Aes192Cbc { iv: [0; 16] },
        EncryptionScheme::Aes128Gcm { nonce: [0; 12] },
        EncryptionScheme::Aes256Gcm { nonce: [0; 12] },
    ];
    let sha512 = Pbkdf2Params { prf: Pbkdf2Prf::HmacWithSha512, ..pbkdf2() };
    for kdf in [scrypt(2, 1, 1), sha512.into()] {
        for encryption in ciphers {
            let scheme = Parameters { kdf: kdf.clone(), encryption };
            let data = scheme.encrypt("password", key().to_pkcs8_der().unwrap().as_bytes());
            let file = file_of(kdf.clone(), encryption, &data.unwrap());
            assert_eq!(Key::from_pkcs8_encrypted_der(&file, "password"), Ok(key()), "{scheme:?}");
        }
    }
}

/// Enough of them that some give valid padding.
#[test]
fn every_wrong_password_is_named() {
    let file = file_claiming(pbkdf2());
    assert_eq!(Key::from_pkcs8_encrypted_der(&file, "password"), Ok(key()));
    for guess in 0..2000 {
        assert_eq!(
            Key::from_pkcs8_encrypted_der(&file, guess.to_string()),
            Err(Error::WrongPassword)
        );
    }
}

#[test]
fn a_missing_or_needless_password_is_named() {
    assert_eq!(Key::from_pkcs8_der(&file_claiming(pbkdf2())), Err(Error::Encrypted));
    let (der, pem) = (key().to_pkcs8_der().unwrap(), key().to_pkcs8_pem(LineEnding::LF).unwrap());
    assert_eq!(Key::from_pkcs8_encrypted_der(der.as_bytes(), ""), Err(Error::NotEncrypted));
    assert_eq!(Key::from_pkcs8_encrypted_pem(pem, ""), Err(Error::NotEncrypted));
}

#[test]
fn absurd_derivations_are_refused() {
    for (kdf, cause) in [
        (scrypt(0, 8, 1), Error::UnsupportedEncryption),
        (scrypt(3, 8, 1), Error::UnsupportedEncryption),
        (scrypt(1 << 63, 0, 1), Error::UnsupportedEncryption),
        (scrypt(1 << 40, 8, 1), Error::CostlyEncryption),
        (scrypt(1 << 20, 8, 2), Error::CostlyEncryption),
        (scrypt(u64::MAX, u16::MAX, 1), Error::CostlyEncryption),
        (scrypt(2, u16::MAX, u16::MAX), Error::CostlyEncryption),
        (Pbkdf2Params { iteration_count: 10_000_001, ..pbkdf2() }.into(), Error::CostlyEncryption),
        (
            Pbkdf2Params { prf: Pbkdf2Prf::HmacWithSha1, ..pbkdf2() }.into(),
            Error::UnsupportedEncryption,
        ),
    ] {
        assert_eq!(Key::from_pkcs8_encrypted_der(&file_claiming(kdf), "password"), Err(cause));
    }
}

#[test]
fn no_damaged_header_gives_another_key() {
    let file = file_claiming(pbkdf2());
    for bit in 0..8 * 110 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let read = Key::from_pkcs8_encrypted_der(&damaged, "password");
        assert!(read.is_err() || read == Ok(key()), "{bit}");
    }
}

#[test]
fn the_smallest_inputs_are_errors() {
    let ciphers = [
        EncryptionScheme::Aes128Cbc { iv: [0; 16] },
        EncryptionScheme::Aes256Gcm { nonce: [0; 12] },
    ];
    for kdf in [scrypt(1, 1, 1), Pbkdf2Params { iteration_count: 0, ..pbkdf2() }.into()] {
        for (encryption, len) in
            ciphers.into_iter().flat_map(|cipher| [0, 1, 16, 17].map(|len| (cipher, len)))
        {
            let file = file_of(kdf.clone(), encryption, &[0; 17][..len]);
            assert!(
                Key::from_pkcs8_encrypted_der(&file, "password").is_err(),
                "{encryption:?} {len}"
            );
        }
    }
}

#[test]
fn an_oversized_file_is_refused_before_it_is_decrypted() {
    let file = file_of(pbkdf2(), CBC, &vec![0; 1 << 20]);
    assert_eq!(Key::from_pkcs8_encrypted_der(&file, "password"), Err(Error::TooLong));
}

/// An ML-KEM seed makes a file of under 256 bytes, whose length is written in a shorter form.
#[test]
fn a_short_file_of_another_length_says_so() {
    let mut file = file_of(pbkdf2(), CBC, &[0; 96]);
    for len in 0..file.len() {
        assert_eq!(Key::from_pkcs8_encrypted_der(&file[..len], ""), Err(Error::Truncated), "{len}");
    }
    file.push(b'\n');
    assert_eq!(Key::from_pkcs8_encrypted_der(&file, ""), Err(Error::TrailingData));
}

#[test]
fn a_reader_with_a_password_does_not_ask_for_an_unencrypted_key() {
    let certificate = "-----BEGIN CERTIFICATE-----\nMAA=\n-----END CERTIFICATE-----\n";
    let message = Key::from_pkcs8_encrypted_pem(certificate, "").unwrap_err().to_string();
    assert_eq!(message, "expected PEM of a PUBLIC KEY or a PRIVATE KEY, found CERTIFICATE");
}
