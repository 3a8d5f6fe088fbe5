//! Reading PEM as editors and other tools save it.

use alloc::vec::Vec;

use pkcs8::AssociatedOid;
use pkcs8::der::pem::{self, Decoder};
use zeroize::Zeroizing;

use super::Error;
use crate::wipe::scrubbed;
use crate::{DecapsulationKey, EncapsulationKey, ParameterSet};

/// The largest key takes under 3 KiB. The rest is room for text above it.
pub const MAX_LEN: usize = 64 << 10;

const PRIVATE: &str = "PRIVATE KEY";
const PUBLIC: &str = "PUBLIC KEY";

impl<S: ParameterSet + AssociatedOid> DecapsulationKey<S> {
    /// [`from_pkcs8_der`](Self::from_pkcs8_der) for PEM, as text or as the bytes of a file.
    ///
    /// Line endings, line width, a byte-order mark, text above the block and blank lines below it
    /// make no difference.
    ///
    /// # Errors
    /// An [`Error`] that names the cause.
    pub fn from_pkcs8_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        scrubbed(size_of::<Self>(), || Self::from_pkcs8_der(&decode(text.as_ref(), PRIVATE)?))
    }
}

impl<S: ParameterSet + AssociatedOid> EncapsulationKey<S> {
    /// [`from_public_key_der`](Self::from_public_key_der) for PEM, which is read as in
    /// [`DecapsulationKey::from_pkcs8_pem`].
    ///
    /// # Errors
    /// An [`Error`] that names the cause.
    pub fn from_public_key_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_public_key_der(&decode(text.as_ref(), PUBLIC)?)
    }
}

fn decode(text: &[u8], label: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    if text.len() > MAX_LEN {
        return Err(Error::TooLong);
    }
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii();
    let mut decoder = Decoder::new_detect_wrap(text).map_err(Error::Pem)?;
    match decoder.type_label() {
        found if found == label => {}
        PUBLIC => return Err(Error::PublicForPrivate),
        PRIVATE => return Err(Error::PrivateForPublic),
        found => return Err(Error::Label(found.into())),
    }
    let mut der = Zeroizing::new(Vec::new());
    decoder.decode_to_end(&mut der).map_err(Error::Pem)?;
    Ok(der)
}

/// What to look for in the file. The decoder's own messages speak in the terms of RFC 7468, and
/// blame the first line when the last is missing.
pub fn fault(cause: &pem::Error) -> &'static str {
    match cause {
        pem::Error::Preamble => "no line starts with -----BEGIN (the text must be ASCII or UTF-8)",
        pem::Error::Label => {
            "the -----BEGIN line is malformed, or something follows it on the line"
        }
        pem::Error::PreEncapsulationBoundary | pem::Error::PostEncapsulationBoundary => {
            "the last line is not the matching -----END line (the text is truncated, or goes on)"
        }
        _ => "the body must be one block of Base64 in equal lines, with no spaces or blank lines",
    }
}
