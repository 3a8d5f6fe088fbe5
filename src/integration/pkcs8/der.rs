//! Keys to and from their ASN.1 structures.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef, SequenceRef};
use pkcs8::der::{self, Decode, Encode, ErrorKind, Reader, Tag, TagNumber, Tagged};
use pkcs8::{
    AlgorithmIdentifierRef, AssociatedOid, Document, EncodePrivateKey, EncodePublicKey,
    PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef, spki,
};
use subtle::ConstantTimeEq;

use super::buffer::Buffer;
use super::{Error, sets};
use crate::keys::SecretForm;
use crate::params::Bytes;
use crate::wipe::scrubbed;
use crate::{AnySet, DecapsulationKey, EncapsulationKey, ParameterSet};

/// Marks an ML-KEM private key that is only a seed.
const SEED: Tag = Tag::ContextSpecific { constructed: false, number: TagNumber(0) };

impl<S: ParameterSet + AssociatedOid> DecapsulationKey<S> {
    pub(super) fn from_info(info: &PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
        check_algorithm::<S>(&info.algorithm)?;
        let damaged = || malformed(Tag::OctetString);
        let field = AnyRef::from_der(info.private_key.as_bytes()).map_err(|_| damaged())?;
        let key = match field.tag() {
            Tag::OctetString => Self::from_expanded_bytes(field.value())?,
            SEED if sets::is_ml_kem(S::OID) => Self::from_seed_bytes(field.value())?,
            Tag::Sequence if sets::is_ml_kem(S::OID) => {
                let (seed, expanded) = two_strings(field).map_err(|_| damaged())?;
                let key = Self::from_seed_bytes(seed)?;
                if !bool::from(key.to_expanded_bytes()[..].ct_eq(expanded)) {
                    return Err(Error::SeedMismatch);
                }
                key
            }
            _ => return Err(damaged()),
        };
        // Version 2 of PKCS#8 repeats the public key.
        let repeated = info.public_key.map(public_bytes::<S>).transpose()?;
        if repeated.is_some_and(|public| public != key.encapsulation_key().as_bytes()) {
            return Err(crate::Error::ForeignPublicKey.into());
        }
        Ok(key)
    }
}

impl<S: ParameterSet + AssociatedOid> EncapsulationKey<S> {
    pub(super) fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        check_algorithm::<S>(&info.algorithm)?;
        Ok(Self::from_bytes(public_bytes::<S>(info.subject_public_key)?)?)
    }
}

/// The file holds the expanded key. For ML-KEM it holds the seed instead, if the key knows it.
impl<S: ParameterSet + AssociatedOid> EncodePrivateKey for DecapsulationKey<S> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        scrubbed::<S::ExpandedBytes, _>(|| private_document(self))
    }

    // The default would leave digits on the stack and in registers.
    #[cfg(feature = "pem")]
    fn to_pkcs8_pem(&self, ending: pkcs8::LineEnding) -> pkcs8::Result<super::pem::SecretText> {
        scrubbed::<S::ExpandedBytes, _>(|| {
            Ok(private_document(self)?.to_pem(super::pem::PRIVATE, ending)?)
        })
    }
}

/// The caller scrubs.
fn private_document<S: ParameterSet + AssociatedOid>(
    key: &DecapsulationKey<S>,
) -> pkcs8::Result<SecretDocument> {
    let field = match key.seed().filter(|_| sets::is_ml_kem(S::OID)) {
        Some(seed) => tagged(SEED, seed.as_ref()),
        None => {
            let mut expanded = S::ExpandedBytes::zeros();
            key.export(&mut expanded);
            tagged(Tag::OctetString, expanded.as_ref())
        }
    }?;
    PrivateKeyInfoRef::new(algorithm::<S>(), OctetStringRef::new(&field.0)?).try_into()
}

impl<S: ParameterSet + AssociatedOid> EncodePublicKey for EncapsulationKey<S> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let field = if sets::is_ml_kem(S::OID) {
            self.as_bytes()
        } else {
            &tagged(Tag::OctetString, self.as_bytes())?.0
        };
        let subject_public_key = BitStringRef::from_bytes(field)?;
        SubjectPublicKeyInfoRef { algorithm: algorithm::<S>(), subject_public_key }.try_into()
    }
}

fn tagged(tag: Tag, bytes: &[u8]) -> der::Result<Buffer> {
    let value = AnyRef::new(tag, bytes)?;
    let mut encoded = Buffer::zeros(value.encoded_len()?.try_into()?);
    value.encode_to_slice(&mut encoded.0)?;
    Ok(encoded)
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
    Err(match AnySet::from_oid(algorithm.oid) {
        Some(found) => Error::OtherSet { expected: S::NAME, found: found.name() },
        None => Error::OtherAlgorithm { expected: S::NAME, found: algorithm.oid },
    })
}

fn two_strings(sequence: AnyRef<'_>) -> der::Result<(&[u8], &[u8])> {
    sequence.sequence(|reader| {
        let mut next = || reader.decode().map(OctetStringRef::as_bytes);
        Ok((next()?, next()?))
    })
}

/// Bouncy Castle wraps the key in an OCTET STRING. ML-KEM's is bare.
fn public_bytes<S: AssociatedOid>(field: BitStringRef<'_>) -> Result<&[u8], Error> {
    let bytes = field.as_bytes().ok_or(malformed(Tag::BitString))?;
    if sets::is_ml_kem(S::OID) {
        return Ok(bytes);
    }
    Ok(<&OctetStringRef>::from_der(bytes).map_err(|_| malformed(Tag::OctetString))?.as_bytes())
}

/// Parses the outer structure of a key file.
pub(super) fn parse<'a, T: Decode<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    T::from_der(bytes).map_err(|_| explain(bytes))
}

/// Why `bytes` are not the structure that was asked for. The parser's own error is dropped: it
/// quotes tags and lengths, which are secret bytes if the input is a bare key.
#[cold]
fn explain(bytes: &[u8]) -> Error {
    if SubjectPublicKeyInfoRef::from_der(bytes).is_ok() {
        return Error::PublicForPrivate;
    }
    if PrivateKeyInfoRef::from_der(bytes).is_ok() {
        return Error::PrivateForPublic;
    }
    if is_encrypted(bytes) {
        return Error::Encrypted;
    }
    // Even the verdicts below would tell that a bare key starts with the byte of a SEQUENCE.
    let starts_like_a_file = bytes.len() < 4
        || matches!(bytes, [0x30, 0x82, ..] | [0x30, 0x81, _, 0x30, ..] | [0x30, _, 2, 1, ..]);
    match <&SequenceRef>::from_der(bytes).map_err(der::Error::kind) {
        Err(ErrorKind::Incomplete { .. }) if starts_like_a_file => Error::Truncated,
        Err(ErrorKind::TrailingData { .. }) if starts_like_a_file => Error::TrailingData,
        _ => malformed(Tag::Sequence),
    }
}

/// Whether `bytes` have the shape of an EncryptedPrivateKeyInfo.
fn is_encrypted(bytes: &[u8]) -> bool {
    let fields = |reader: &mut _| {
        AlgorithmIdentifierRef::decode(reader).and_then(|_| <&OctetStringRef>::decode(reader))
    };
    AnyRef::from_der(bytes).and_then(|outer| outer.sequence(fields)).is_ok()
}

fn malformed(tag: Tag) -> Error {
    Error::Der(tag.value_error().into())
}
