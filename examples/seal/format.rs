//! The sealed file: a header, the KEM's ciphertext, the contents under ChaCha20-Poly1305, and the
//! tag. The header is also HPKE's `info`.
//!
//! Format 2's header is two lines, the second the name of the set. Format 1, which is only opened,
//! has one line and is always SMAUG-T192.

use hpke::aead::{AeadTag, ChaCha20Poly1305 as Aead};
use hpke::hybrid_array::AssocArraySize;
use hpke::kdf::HkdfSha256 as Kdf;
use hpke::{Deserializable, OpModeR, OpModeS, Serializable};
use smaug_t::{
    AnyDecapsulationKey, AnyEncapsulationKey, AnySet, Ciphertext, DecapsulationKey,
    EncapsulationKey, KemSet,
};

use crate::Result;

/// No HPKE identifier is assigned to SMAUG-T. This one is the example's own choice.
type Kem<S> = smaug_t::hpke::Kem<S, 0xFE31>;

const FORMAT_1: &str = "smaug-t sealed file 1\n";
const FORMAT_2: &str = "smaug-t sealed file 2\n";
const TAG_LEN: usize = 16;
const TRUNCATED: &str = "the sealed file is truncated";

/// More than any header, ciphertext and tag take.
pub const MAX_OVERHEAD: usize = 2 << 10;

/// Calls a generic function with the key inside an `Any` key, since HPKE needs the set as a type.
macro_rules! with_typed_key {
    ($any:ident, $function:ident($key:expr, $first:expr, $second:expr)) => {
        match $key {
            $any::Timer(key) => $function(key, $first, $second),
            $any::Smaug128(key) => $function(key, $first, $second),
            $any::Smaug192(key) => $function(key, $first, $second),
            $any::Smaug256(key) => $function(key, $first, $second),
            $any::HybridTimer(key) => $function(key, $first, $second),
            $any::HybridSmaug128(key) => $function(key, $first, $second),
            $any::HybridSmaug192(key) => $function(key, $first, $second),
            $any::HybridSmaug256(key) => $function(key, $first, $second),
            #[cfg(feature = "ml-kem")]
            $any::MlKem512(key) => $function(key, $first, $second),
            #[cfg(feature = "ml-kem")]
            $any::MlKem768(key) => $function(key, $first, $second),
            #[cfg(feature = "ml-kem")]
            $any::MlKem1024(key) => $function(key, $first, $second),
            other => Err(format!("{} keys are not supported", other.set()).into()),
        }
    };
}

pub fn header(set: AnySet) -> String {
    format!("{FORMAT_2}{set}\n")
}

/// Encrypts `contents` in place, and returns what goes before and after them.
pub fn seal(key: &AnyEncapsulationKey, contents: &mut [u8]) -> Result<[Vec<u8>; 2]> {
    with_typed_key!(AnyEncapsulationKey, seal_to(key, header(key.set()).as_bytes(), contents))
}

/// Decrypts a sealed file in place, and returns its contents.
pub fn open<'a>(key: &AnyDecapsulationKey, sealed: &'a mut [u8]) -> Result<&'a [u8]> {
    let (set, header_len) = parse_header(sealed)?;
    if set != key.set() {
        return Err(format!("sealed to a {set} key, and this is a {} key", key.set()).into());
    }
    let (header, rest) = sealed.split_at_mut(header_len);
    with_typed_key!(AnyDecapsulationKey, open_with(key, header, rest))
}

fn parse_header(sealed: &[u8]) -> Result<(AnySet, usize)> {
    let current = AnySet::ALL.iter().map(|&set| (set, header(set)));
    for (set, header) in current.chain([(AnySet::Smaug192, FORMAT_1.into())]) {
        if sealed.starts_with(header.as_bytes()) {
            return Ok((set, header.len()));
        } else if header.as_bytes().starts_with(sealed) {
            return Err(TRUNCATED.into());
        }
    }
    let is_sealed = sealed.starts_with(FORMAT_2.as_bytes());
    Err(if is_sealed { "sealed to a set that this build lacks" } else { "not a sealed file" }
        .into())
}

fn seal_to<S: KemSet<ExpandedBytes: AssocArraySize>>(
    key: &EncapsulationKey<S>,
    header: &[u8],
    contents: &mut [u8],
) -> Result<[Vec<u8>; 2]> {
    let seal = hpke::single_shot_seal_inout_detached::<Aead, Kdf, Kem<S>>;
    let (ciphertext, tag) = seal(&OpModeS::Base, key, header, contents.into(), b"")?;
    Ok([[header, ciphertext.as_bytes()].concat(), tag.to_bytes().to_vec()])
}

fn open_with<'a, S: KemSet<ExpandedBytes: AssocArraySize>>(
    key: &DecapsulationKey<S>,
    header: &[u8],
    rest: &'a mut [u8],
) -> Result<&'a [u8]> {
    let (ciphertext, rest) = rest.split_at_mut_checked(S::CIPHERTEXT_LEN).ok_or(TRUNCATED)?;
    let (contents, tag) = rest.split_last_chunk_mut::<TAG_LEN>().ok_or(TRUNCATED)?;
    let (ciphertext, tag) = (Ciphertext::from_bytes(ciphertext)?, AeadTag::from_bytes(tag)?);
    let open = hpke::single_shot_open_inout_detached::<Aead, Kdf, Kem<S>>;
    open(&OpModeR::Base, key, &ciphertext, header, contents.into(), b"", &tag)
        .map_err(|_| "the file is damaged, or was sealed to another key")?;
    Ok(contents)
}
