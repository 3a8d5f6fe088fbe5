//! Reading a file for the traits' file methods. Their defaults bypass this crate's readers, take
//! any length, and neither wipe what they refuse nor keep it out of their errors.

extern crate std;

use alloc::vec::Vec;
use std::fs::File;
use std::io::Read;
pub(super) use std::path::Path;

use pkcs8::der::{self, ErrorKind};

use super::MAX_LEN;
use super::buffer::Buffer;

pub(super) fn read(path: &Path) -> der::Result<Buffer> {
    // With a byte to spare, the buffer never grows and leaves no copy behind.
    let mut contents = Buffer(Vec::with_capacity(MAX_LEN + 2));
    let len = File::open(path)?.take(MAX_LEN as u64 + 1).read_to_end(&mut contents.0)?;
    if len > MAX_LEN { Err(ErrorKind::Overlength.into()) } else { Ok(contents) }
}
