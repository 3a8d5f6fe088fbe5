//! What the checks need to know about a set.

use std::hint::black_box;

use crate::modes::Mode;
use crate::taint::mark;

pub type Named<T> = (&'static str, fn(&T));

/// The inputs of one set's operations. Whatever derives from [`entropy`](crate::random::entropy)
/// is marked secret, except the public keys and ciphertexts.
pub trait Subject: Sized {
    /// Different variants have unrelated secrets.
    fn new(variant: u8) -> Box<Self>;

    /// Each operation drops its results.
    fn operations() -> Vec<Named<Self>>;

    /// The public results of the operations, which may stay behind.
    fn public(&self) -> Vec<Vec<u8>>;

    /// The secrets that a caller can see.
    fn secret(&self) -> Vec<Vec<u8>>;

    /// Whether `mode` cannot judge this operation.
    fn escapes(_mode: Mode, _operation: &str) -> bool {
        false
    }
}

/// Keeps a result alive without moving it, and takes a signal while the registers are fresh.
#[inline(always)]
pub fn keep<T>(result: &T) {
    inspector::signal::interrupt();
    black_box(result);
}

pub fn publish(bytes: &[u8]) {
    mark(bytes.as_ptr(), bytes.len(), false);
}
