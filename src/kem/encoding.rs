//! Messages as polynomials, and back.

use crate::backend::Backend;
use crate::ct::{is_less, magnitude};
use crate::params::Encoding;
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly, round};
use crate::wipe::Zero;

/// What a message bit adds to a coefficient modulo `2^log_q`.
///
/// The bit stays 0 or 1. An all-ones mask would show clearly in a power trace.
#[inline(always)]
pub fn encode_bit(encoding: Encoding, bit: i16, log_q: usize) -> i16 {
    let half = bit << (log_q - 1);
    match encoding {
        Encoding::Plain => half,
        // The authors' D2 uses Q/2 - 1.
        Encoding::D2 => half.wrapping_sub(bit),
    }
}

/// The bit that two coefficients modulo `2^log_p` carry: 1 if together they are nearer to half
/// the modulus than to zero. A tie gives 1 only if both are below half.
#[inline(always)]
pub fn decode_pair(first: i16, second: i16, log_p: usize) -> i16 {
    let half = 1 << (log_p - 1);
    let offset = |c: i16| (c & (2 * half - 1)).wrapping_sub(half);
    let (first, second) = (offset(first), offset(second));
    let distance = magnitude(first).wrapping_add(magnitude(second));
    let minus_one_if_both_below = (first & second) >> 15;
    is_less(distance.wrapping_add(minus_one_if_both_below), half)
}

/// Adds the encoding of `message` to `sum`, modulo `Q`.
#[inline(never)]
pub fn add_message<Q: Width>(backend: Backend, encoding: Encoding, message: &[u8], sum: &mut Poly) {
    let mut bits = Poly::ZERO;
    spread(backend, message, &mut bits);
    // A closure that captured `encoding` would test it on every coefficient.
    let add = |encoding, c: i16, bit| c.wrapping_add(encode_bit(encoding, bit, Q::BITS));
    match encoding {
        Encoding::Plain => backend.combine(sum, &bits, |c, bit| add(Encoding::Plain, c, bit)),
        Encoding::D2 => backend.combine(sum, &bits, |c, bit| add(Encoding::D2, c, bit)),
    }
}

/// One bit to a coefficient. A D2 message is half as long, and so goes in twice.
fn spread(backend: Backend, message: &[u8], bits: &mut Poly) {
    let mut repeated = [0; N / 8];
    let (first, second) = repeated.split_at_mut(N / 16);
    first.copy_from_slice(&message[..N / 16]);
    second.copy_from_slice(&message[message.len() - N / 16..]);
    backend.unpack::<Bits<1>>(&repeated, bits);
}

/// Recovers the message from `noisy`, whose coefficients count modulo `P`.
#[inline(always)]
pub fn decode<P: Width>(
    backend: Backend,
    encoding: Encoding,
    noisy: &mut Poly,
    message: &mut [u8],
) {
    match encoding {
        Encoding::Plain => backend.apply(noisy, |c| round(c, P::BITS, 1)),
        Encoding::D2 => backend.vectorised(
            #[inline(always)]
            || {
                let (first, second) = noisy.split_at_mut(N / 2);
                for (first, second) in first.iter_mut().zip(second) {
                    *first = decode_pair(*first, *second, P::BITS);
                }
            },
        ),
    }
    let mut bits = [0; N / 8];
    backend.pack::<Bits<1>>(noisy, &mut bits);
    message.copy_from_slice(&bits[..message.len()]);
}
