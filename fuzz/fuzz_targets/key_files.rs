//! A key file is refused with a message, or gives a key that survives being written and read.

#![no_main]

use smaug_t::pkcs8::{AssociatedOid, EncodePrivateKey, EncodePublicKey, Error, LineEnding};
use smaug_t::rand_core::{Infallible, TryCryptoRng, TryRng, utils};
use smaug_t::{AnyDecapsulationKey, AnyEncapsulationKey, AnySet};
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

/// Tries the format that `$choice` names on a key with the types `$private` and `$public`.
macro_rules! check_formats {
    ($private:ident, $public:ident, $secret:expr, $choice:expr, $data:expr) => {{
        let (secret, public) = ($secret, $secret.encapsulation_key().to_owned());
        let ending = if $choice & 4 == 0 { LineEnding::LF } else { LineEnding::CRLF };
        let public_pem = public.to_public_key_pem(ending).unwrap();
        match $choice % 4 {
            0 => check_format(
                secret,
                $data,
                |key| key.to_pkcs8_der().unwrap().as_bytes().to_vec(),
                $private::from_pkcs8_der,
            ),
            // Both halves in one file, so that edits reach the search for a block.
            1 => check_format(
                secret,
                $data,
                |key| [&*public_pem, &key.to_pkcs8_pem(ending).unwrap()].concat().into_bytes(),
                |file| $private::from_pkcs8_pem(file),
            ),
            2 => check_format(
                &public,
                $data,
                |key| key.to_public_key_der().unwrap().into_vec(),
                $public::from_public_key_der,
            ),
            _ => check_format(
                &public,
                $data,
                |key| key.to_public_key_pem(ending).unwrap().repeat(2).into_bytes(),
                |file| $public::from_public_key_pem(file),
            ),
        }
    }};
}

fn check<S: ParameterSet + AssociatedOid>(choice: u8, data: &[u8]) {
    if choice & 8 == 0 {
        let secret = DecapsulationKey::<S>::from_seed(&repeated(&[choice >> 4]));
        check_formats!(DecapsulationKey, EncapsulationKey, &secret, choice, data);
    } else {
        let set = AnySet::ALL[usize::from(choice >> 4) % AnySet::ALL.len()];
        let Ok(secret) = AnyDecapsulationKey::try_generate_from_rng(set, &mut Constant);
        check_formats!(AnyDecapsulationKey, AnyEncapsulationKey, &secret, choice, data);
    }
}

/// Gives the same key on every run.
struct Constant;

impl TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(7);
        Ok(())
    }
}

impl TryCryptoRng for Constant {}

fuzz_each_set!(check);
