//! Reading a PEM file for the traits' file methods, whose defaults bypass `from_pkcs8_pem`.

extern crate std;

use alloc::vec::Vec;
use std::fs::File;
use std::io::Read;
pub(super) use std::path::Path;

use super::buffer::Buffer;
use super::pem::MAX_LEN;

/// Stops one byte past the limit, so that the PEM reader refuses the text.
pub(super) fn read(path: &Path) -> pkcs8::der::Result<Buffer> {
    // With a byte to spare, the buffer never grows and leaves no copy behind.
    let mut text = Buffer(Vec::with_capacity(MAX_LEN + 2));
    File::open(path)?.take(MAX_LEN as u64 + 1).read_to_end(&mut text.0)?;
    Ok(text)
}
