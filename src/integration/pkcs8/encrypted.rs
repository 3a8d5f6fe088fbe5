//! Opening a private key that is stored under a password.

use pkcs8::der::Decode;
use pkcs8::pkcs5::pbes2::Kdf;
use pkcs8::{EncryptedPrivateKeyInfoRef, PrivateKeyInfoRef, pkcs5};

use super::buffer::Buffer;
use super::{Error, MAX_LEN, der};

/// Far above what tools choose, and low enough that a damaged file cannot stall a service.
const MAX_PBKDF2_ITERATIONS: u32 = 10_000_000;
/// The most that scrypt's `N r p` may be: at 128 bytes each, 1 GiB.
const MAX_SCRYPT_BLOCKS: u64 = 1 << 23;

/// Stack for the key derivation and AES's round keys.
pub(super) type Stack = [u8; 16 << 10];

/// Passes the PKCS#8 inside an EncryptedPrivateKeyInfo to `read`. The caller scrubs a [`Stack`].
pub(super) fn decrypt<K>(
    encrypted: &[u8],
    password: &[u8],
    read: fn(&PrivateKeyInfoRef<'_>) -> Result<K, Error>,
) -> Result<K, Error> {
    if encrypted.len() > MAX_LEN {
        return Err(Error::TooLong);
    }
    let info =
        der::parse::<EncryptedPrivateKeyInfoRef<'_>>(encrypted).map_err(|cause| match cause {
            Error::Encrypted => Error::UnsupportedEncryption,
            Error::PrivateForPublic => Error::NotEncrypted,
            other => other,
        })?;
    let scheme = info.encryption_algorithm.pbes2().ok_or(Error::UnsupportedEncryption)?;
    check_cost(&scheme.kdf)?;

    let mut buffer = Buffer(info.encrypted_data.as_bytes().into());
    let plain = scheme.decrypt_in_place(password, &mut buffer.0).map_err(|cause| match cause {
        pkcs5::Error::DecryptFailed => Error::WrongPassword,
        _ => Error::UnsupportedEncryption,
    })?;
    // CBC's padding is right by chance for one wrong password in 256.
    read(&PrivateKeyInfoRef::from_der(plain).map_err(|_| Error::WrongPassword)?)
}

fn check_cost(kdf: &Kdf) -> Result<(), Error> {
    let is_affordable = match kdf {
        Kdf::Pbkdf2(params) => params.iteration_count <= MAX_PBKDF2_ITERATIONS,
        // `pkcs5` panics on a cost of zero.
        Kdf::Scrypt(params) if params.cost_parameter > 0 => {
            let width = u64::from(params.block_size) * u64::from(params.parallelization);
            params.cost_parameter.saturating_mul(width) <= MAX_SCRYPT_BLOCKS
        }
        _ => return Err(Error::UnsupportedEncryption),
    };
    if is_affordable { Ok(()) } else { Err(Error::CostlyEncryption) }
}
