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
    /// Line endings, line width, spaces around lines, blank lines, a byte-order mark and text above
    /// the block make no difference.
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
    let text = tidy(text);
    let mut decoder = Decoder::new_detect_wrap(&text).map_err(Error::Pem)?;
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

/// Drops a byte-order mark, blank lines, and spaces around lines, all of which the decoder refuses.
/// Each test comes out the same for every Base64 digit, so the branches show only the layout.
fn tidy(text: &[u8]) -> Zeroizing<Vec<u8>> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // Never grows, so leaves no copy behind.
    let mut tidy = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    for line in lines.filter(|line| !line.is_empty()) {
        tidy.extend_from_slice(line);
        tidy.push(b'\n');
    }
    tidy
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
        _ => "the body must be one block of Base64 in lines of equal length",
    }
}
