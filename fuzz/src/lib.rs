//! What the fuzz targets share.

use smaug_t::params::Bytes;

/// Makes a fuzz target of a generic function. The input's first byte chooses the set, and its
/// second is the function's `choice`.
#[macro_export]
macro_rules! fuzz_each_set {
    ($check:ident) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| {
            use smaug_t::{Smaug128, Smaug192, Smaug256, Timer};

            let checks =
                [$check::<Timer>, $check::<Smaug128>, $check::<Smaug192>, $check::<Smaug256>];
            if let [set, choice, data @ ..] = data {
                checks[usize::from(*set) % checks.len()](*choice, data);
            }
        });
    };
}

/// An array that repeats `pattern`, so that short inputs reach extreme polynomials.
pub fn repeated<B: Bytes>(pattern: &[u8]) -> B {
    let mut bytes = B::zeros();
    bytes.as_mut().iter_mut().zip(pattern.iter().cycle()).for_each(|(to, from)| *to = *from);
    bytes
}

/// Applies `edits`, four bytes each, to a valid encoding. Raw bytes would seldom get past the
/// first check.
pub fn edited(valid: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut bytes = valid.to_vec();
    for &[kind, low, high, byte] in edits.as_chunks().0 {
        let Some(at) = usize::from(u16::from_le_bytes([low, high])).checked_rem(bytes.len()) else {
            break;
        };
        match kind {
            0xFF => bytes.truncate(at),
            0xF8.. => bytes.insert(at, byte),
            0xF0.. => _ = bytes.remove(at),
            _ => bytes[at] ^= byte,
        }
    }
    bytes
}
