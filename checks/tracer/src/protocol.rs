//! What the plugin and the traced program share.

/// The numbers of the system calls that start and stop a trace. Linux assigns neither.
pub const START: i64 = 0x5A00;
pub const STOP: i64 = 0x5A01;

/// Adds a word to a digest that depends on the order. A change to any one word changes it.
pub fn mix(digest: u64, word: u64) -> u64 {
    (digest.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
