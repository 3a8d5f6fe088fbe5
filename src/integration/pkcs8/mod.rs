//! Key files: PKCS#8 for decapsulation keys and SubjectPublicKeyInfo for encapsulation keys, in
//! DER and, with the feature `pem`, in PEM.
//!
//! | sets | OIDs and encodings |
//! |---|---|
//! | SMAUG-T | Bouncy Castle's. **They are provisional**: no standard assigns any. |
//! | the hybrids | this crate's own, which `docs/key-files.md` specifies |
//! | ML-KEM | NIST's OIDs, and the IETF's encodings for X.509 |
//!
//! ```
//! use smaug_t::pkcs8::{EncodePrivateKey, Error};
//! use smaug_t::{DecapsulationKey, Smaug128, Smaug192};
//!
//! let key = DecapsulationKey::<Smaug192>::try_generate_from_rng(&mut getrandom::SysRng)?;
//! let file = key.to_pkcs8_der()?;
//! assert_eq!(DecapsulationKey::from_pkcs8_der(file.as_bytes())?, key);
//!
//! let error = DecapsulationKey::<Smaug128>::from_pkcs8_der(file.as_bytes()).unwrap_err();
//! assert_eq!(error, Error::OtherSet { expected: "SMAUG-T128", found: "SMAUG-T192" });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`AnyDecapsulationKey`](crate::AnyDecapsulationKey) and
//! [`AnyEncapsulationKey`](crate::AnyEncapsulationKey) take the set from the file.
//!
//! The keys' own `from_` methods return an [`Error`] that names the cause. Generic code reaches the
//! same methods through [`DecodePrivateKey`] and [`DecodePublicKey`], whose errors say less.

pub(crate) mod any;
mod buffer;
mod der;
#[cfg(feature = "encrypted-pem")]
mod encrypted;
mod error;
#[cfg(any(unix, windows))]
mod file;
#[cfg(feature = "pem")]
mod pem;
mod readers;
mod sets;

#[cfg(feature = "pem")]
pub use pkcs8::LineEnding;
pub use pkcs8::{
    AssociatedOid, DecodePrivateKey, DecodePublicKey, Document, EncodePrivateKey, EncodePublicKey,
    ObjectIdentifier, SecretDocument,
};

pub use self::any::UnknownSet;
pub use self::error::Error;
use crate::wipe::scrubbed;

/// The largest key takes under 5 KiB. The rest is room for certificates and text around it.
const MAX_LEN: usize = 1 << 20;

/// Runs code that only moves a secret which a scrubbed operation made, and erases the `Copies`
/// that this leaves on the stack. A secret on the heap leaves none.
#[inline(always)]
fn moving<Copies, T>(pass_on: impl FnOnce() -> T) -> T {
    if cfg!(all(feature = "alloc", not(target_os = "none"))) {
        pass_on()
    } else {
        scrubbed::<Copies, T>(pass_on)
    }
}
