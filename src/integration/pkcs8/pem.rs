//! Taking one block from PEM as editors and other tools save it.
//!
//! `pem-rfc7468` reads only a text that ends with its first block, so this finds the block and
//! leaves the digits to `base64ct`. Each test on a line comes out the same for every Base64 digit,
//! so the branches show only the layout.

use alloc::string::String;
use alloc::vec::Vec;

use base64ct::{Base64, Encoding};
use pkcs8::der::pem;
use subtle::ConstantTimeEq;

use super::buffer::Buffer;
use super::{Error, MAX_LEN};

/// A longer label may be the key itself, on a line that lost its break.
const MAX_LABEL_LEN: usize = 40;

pub(super) const PRIVATE: &str = "PRIVATE KEY";
pub(super) const PUBLIC: &str = "PUBLIC KEY";
pub(super) const ENCRYPTED: &str = "ENCRYPTED PRIVATE KEY";

const DASHES: &[u8] = b"-----";

pub(super) type SecretText = zeroize::Zeroizing<String>;

/// The DER in the block of `text` that has this label.
pub(super) fn decode(text: &[u8], label: &str) -> Result<Buffer, Error> {
    if text.len() > MAX_LEN {
        return Err(Error::TooLong);
    }
    let mut lines = Lines(text);
    let mut found = None::<Buffer>;
    while let Some(begin) = lines.next_begin() {
        // A damaged line of the wanted label is an error, lest another key be taken in its place.
        if !begin.starts_with(label.as_bytes()) || parse_label(begin, &lines)? != label {
            continue;
        }
        let der = decode_body(&mut lines, label)?;
        if found.as_ref().is_some_and(|first| !bool::from(first.0.ct_eq(&der.0))) {
            return Err(Error::Ambiguous);
        }
        found = Some(der);
    }
    found.ok_or_else(|| explain_absence(text, label))
}

/// Reads up to the END line.
fn decode_body(lines: &mut Lines<'_>, label: &str) -> Result<Buffer, Error> {
    let body = lines.until_dash();
    let is_closed = lines.skip(b"-----END ") && lines.skip(label.as_bytes()) && lines.skip(DASHES);
    if !is_closed {
        return Err(Error::Pem(pem::Error::PostEncapsulationBoundary));
    }
    let mut digits = Buffer(Vec::with_capacity(body.len()));
    Lines(body).for_each(|line| digits.0.extend_from_slice(line));

    let mut der = Buffer::zeros(digits.0.len() / 4 * 3);
    let len =
        Base64::decode(&digits.0, &mut der.0).map_err(|cause| Error::Pem(cause.into()))?.len();
    // Only the room for the padding goes, and it was never written.
    der.0.truncate(len);
    Ok(der)
}

/// `begin` is what follows `-----BEGIN ` on its line.
fn parse_label<'a>(begin: &'a [u8], following: &Lines<'_>) -> Result<&'a str, Error> {
    let is_plain = |label: &[u8]| {
        label.len() <= MAX_LABEL_LEN
            && label
                .iter()
                .all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' ' | b'#' | b'.' | b'-'))
    };
    match begin.strip_suffix(DASHES) {
        Some(label) if is_plain(label) => str::from_utf8(label).ok(),
        None if is_plain(begin) && following.is_blank() => {
            return Err(Error::Pem(pem::Error::PostEncapsulationBoundary));
        }
        _ => None,
    }
    .ok_or(Error::Pem(pem::Error::Label))
}

/// What `text` holds instead of a block with the label `wanted`. A key says more than a certificate.
#[cold]
fn explain_absence(text: &[u8], wanted: &str) -> Error {
    let mut lines = Lines(text);
    if lines.is_blank() {
        return Error::Empty;
    }
    let mut cause = None;
    while let Some(begin) = lines.next_begin() {
        match parse_label(begin, &lines) {
            Ok(PRIVATE | ENCRYPTED) if wanted == PUBLIC => return Error::PrivateForPublic,
            Ok(PRIVATE) => return Error::NotEncrypted,
            Ok(ENCRYPTED) => return Error::Label(ENCRYPTED.into()),
            Ok(PUBLIC) => cause = Some(Error::PublicForPrivate),
            Ok(other) => cause = cause.or(Some(Error::Label(other.into()))),
            Err(fault) => cause = cause.or(Some(fault)),
        }
    }
    cause.unwrap_or(Error::Pem(pem::Error::Preamble))
}

/// The lines of a text, without the spaces around them.
struct Lines<'a>(&'a [u8]);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = Some(self.0.trim_ascii_start()).filter(|rest| !rest.is_empty())?;
        let line;
        (line, self.0) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        // A byte-order mark can start any line of files that were joined.
        let line = if let [0xEF, 0xBB, 0xBF, unmarked @ ..] = line { unmarked } else { line };
        Some(line.trim_ascii())
    }
}

impl<'a> Lines<'a> {
    fn is_blank(&self) -> bool {
        Lines(self.0).all(<[u8]>::is_empty)
    }

    /// What follows `-----BEGIN ` on the next line that has it.
    fn next_begin(&mut self) -> Option<&'a [u8]> {
        self.filter(|line| line.first() == Some(&b'-')).find_map(|line| {
            // Joining a file without a final line break puts an END marker in front.
            let glued = line.strip_prefix(b"-----END ").and_then(|end| {
                memchr::memmem::find(end, DASHES).map(|at| &end[at + DASHES.len()..])
            });
            Lines(glued.unwrap_or(line)).next()?.strip_prefix(b"-----BEGIN ")
        })
    }

    fn until_dash(&mut self) -> &'a [u8] {
        let before;
        (before, self.0) = self.0.split_at(memchr::memchr(b'-', self.0).unwrap_or(self.0.len()));
        before
    }

    fn skip(&mut self, expected: &[u8]) -> bool {
        self.0.strip_prefix(expected).map(|rest| self.0 = rest).is_some()
    }
}

/// What to look for in the file. The library's own messages speak in the terms of RFC 7468.
pub(super) fn fault(cause: &pem::Error) -> &'static str {
    match cause {
        pem::Error::Preamble => "no line starts with -----BEGIN (the text must be ASCII or UTF-8)",
        pem::Error::Label => {
            "the -----BEGIN line is malformed, or something follows it on the line"
        }
        pem::Error::PostEncapsulationBoundary => {
            "the block is truncated: no matching -----END line follows its Base64"
        }
        _ => "the block's body is not Base64",
    }
}
