//! Key files: PKCS#8 for decapsulation keys and SubjectPublicKeyInfo for encapsulation keys, in
//! DER and, with the feature `pem`, in PEM.
//!
//! The encodings are Bouncy Castle's. **Its OIDs are provisional**: no standard assigns any.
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
//! The keys' own `from_` methods return an [`Error`] that names the cause. Generic code reaches the
//! same methods through [`DecodePrivateKey`] and [`DecodePublicKey`], whose errors say less.

mod error;
#[cfg(feature = "pem")]
mod pem;

#[cfg(feature = "pem")]
pub use pkcs8::LineEnding;
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode};
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef, spki};
pub use pkcs8::{
    AssociatedOid, DecodePrivateKey, DecodePublicKey, Document, EncodePrivateKey, EncodePublicKey,
    ObjectIdentifier, SecretDocument,
};
use zeroize::Zeroizing;

pub use self::error::Error;
use crate::wipe::scrubbed;
use crate::{
    DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, ParameterSet, Smaug128, Smaug192,
    Smaug256, Timer,
};

macro_rules! oids {
    ($($set:ty = $oid:literal,)*) => {
        $(impl AssociatedOid for $set {
            const OID: ObjectIdentifier = ObjectIdentifier::new_unwrap($oid);
        })*

        const SETS: &[(ObjectIdentifier, &str)] = &[$((<$set>::OID, <$set>::NAME)),*];
    };
}

oids! {
    Smaug128 = "1.3.6.1.4.1.22554.5.11.1",
    Smaug192 = "1.3.6.1.4.1.22554.5.11.2",
    Smaug256 = "1.3.6.1.4.1.22554.5.11.3",
    Timer = "1.3.6.1.4.1.22554.5.11.4",
}

impl<S: ParameterSet + AssociatedOid> DecapsulationKey<S> {
    /// Reads PKCS#8 in DER, with the checks of [`from_expanded_bytes`](Self::from_expanded_bytes).
    ///
    /// # Errors
    /// An [`Error`] that names the cause.
    pub fn from_pkcs8_der(der: &[u8]) -> Result<Self, Error> {
        let info = PrivateKeyInfoRef::from_der(der).map_err(|cause| explain(der, cause))?;
        check_algorithm::<S>(&info.algorithm)?;
        let key =
            DecapsulationKeyRef::from_expanded_bytes(unwrap_octets(info.private_key.as_bytes())?)?;
        // Version 2 of PKCS#8 repeats the public key.
        let repeated = info.public_key.map(unwrap_bits).transpose()?;
        if repeated.is_some_and(|public| public != key.encapsulation_key().as_bytes()) {
            return Err(crate::Error::ForeignPublicKey.into());
        }
        scrubbed(0, || Ok(Self::copy_of(&key)))
    }
}

impl<S: ParameterSet + AssociatedOid> EncapsulationKey<S> {
    /// Reads a SubjectPublicKeyInfo in DER.
    ///
    /// # Errors
    /// An [`Error`] that names the cause.
    pub fn from_public_key_der(der: &[u8]) -> Result<Self, Error> {
        let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|cause| explain(der, cause))?;
        check_algorithm::<S>(&info.algorithm)?;
        Ok(Self::from_bytes(unwrap_bits(info.subject_public_key)?)?)
    }
}

/// The file holds the expanded key and not the seed.
impl<S: ParameterSet + AssociatedOid> EncodePrivateKey for DecapsulationKey<S> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let expanded = self.to_expanded_bytes();
        let wrapped = Zeroizing::new(OctetStringRef::new(&expanded)?.to_der()?);
        PrivateKeyInfoRef::new(algorithm::<S>(), OctetStringRef::new(&wrapped)?).try_into()
    }
}

impl<S: ParameterSet + AssociatedOid> EncodePublicKey for EncapsulationKey<S> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let wrapped = OctetStringRef::new(self.as_bytes())?.to_der()?;
        let subject_public_key = BitStringRef::from_bytes(&wrapped)?;
        SubjectPublicKeyInfoRef { algorithm: algorithm::<S>(), subject_public_key }.try_into()
    }
}

impl<S: ParameterSet + AssociatedOid> DecodePrivateKey for DecapsulationKey<S> {
    fn from_pkcs8_der(der: &[u8]) -> pkcs8::Result<Self> {
        scrubbed(size_of::<Self>(), || Ok(Self::from_pkcs8_der(der)?))
    }

    #[cfg(feature = "pem")]
    fn from_pkcs8_pem(text: &str) -> pkcs8::Result<Self> {
        scrubbed(size_of::<Self>(), || Ok(Self::from_pkcs8_pem(text)?))
    }
}

impl<S: ParameterSet + AssociatedOid> DecodePublicKey for EncapsulationKey<S> {
    fn from_public_key_der(der: &[u8]) -> spki::Result<Self> {
        Ok(Self::from_public_key_der(der)?)
    }

    #[cfg(feature = "pem")]
    fn from_public_key_pem(text: &str) -> spki::Result<Self> {
        Ok(Self::from_public_key_pem(text)?)
    }
}

fn algorithm<S: AssociatedOid>() -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid: S::OID, parameters: None }
}

fn check_algorithm<S: ParameterSet + AssociatedOid>(
    algorithm: &AlgorithmIdentifierRef<'_>,
) -> Result<(), Error> {
    if algorithm.oid == S::OID {
        return algorithm.parameters.map_or(Ok(()), |_| Err(Error::Parameters));
    }
    Err(match SETS.iter().find(|(oid, _)| *oid == algorithm.oid) {
        Some((_, found)) => Error::OtherSet { expected: S::NAME, found },
        None => Error::OtherAlgorithm { expected: S::NAME, found: algorithm.oid },
    })
}

/// Both formats wrap the key in an OCTET STRING of its own.
fn unwrap_octets(field: &[u8]) -> Result<&[u8], Error> {
    Ok(<&OctetStringRef>::from_der(field).map_err(Error::Der)?.as_bytes())
}

fn unwrap_bits(field: BitStringRef<'_>) -> Result<&[u8], Error> {
    let partial_byte = || Error::Der(pkcs8::der::Tag::BitString.value_error().into());
    unwrap_octets(field.as_bytes().ok_or_else(partial_byte)?)
}

/// Why `der` is not the structure that was asked for.
#[cold]
fn explain(der: &[u8], cause: pkcs8::der::Error) -> Error {
    if SubjectPublicKeyInfoRef::from_der(der).is_ok() {
        Error::PublicForPrivate
    } else if PrivateKeyInfoRef::from_der(der).is_ok() {
        Error::PrivateForPublic
    } else if is_truncated(der) {
        Error::Truncated
    } else {
        Error::Der(cause)
    }
}

/// Whether `der` ends before its outer SEQUENCE does.
fn is_truncated(der: &[u8]) -> bool {
    use pkcs8::der::{ErrorKind, asn1::SequenceRef};

    <&SequenceRef>::from_der(der)
        .is_err_and(|cause| matches!(cause.kind(), ErrorKind::Incomplete { .. }))
}
