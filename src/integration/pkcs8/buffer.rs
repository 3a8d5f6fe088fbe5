//! Heap space for the bytes of a key file.

use alloc::vec::Vec;

/// Wiped on drop in one sweep, where `Zeroizing<Vec<u8>>` makes a store for each byte. Allocate
/// the capacity up front and never shorten it: only the present contents are wiped.
pub(super) struct Buffer(pub Vec<u8>);

impl Buffer {
    pub(super) fn zeros(len: usize) -> Self {
        Self(alloc::vec![0; len])
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        zeroize::zeroize_bytes(&mut self.0);
    }
}
