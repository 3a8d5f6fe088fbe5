//! Messages as polynomials, and back.
//!
//! A message of 32 bytes has a coefficient for each bit. One of 16 bytes, as in TiMER, has two:
//! that is `D2Enc` and `D2Dec` of figure 6.

use crate::bytes::Bytes;
use crate::ct::{is_less, magnitude};
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};
use crate::simd::Backend;

#[inline(always)]
const fn is_d2<M: Bytes>() -> bool {
    const { assert!(M::LEN == N / 8 || M::LEN == N / 16) };
    M::LEN == N / 16
}

/// What a message bit adds to a coefficient modulo `2^log_q`.
///
/// The bit stays 0 or 1. An all-ones mask would show clearly in a power trace.
#[inline(always)]
fn encode_bit<M: Bytes>(bit: i16, log_q: usize) -> i16 {
    let half = bit << (log_q - 1);
    // The authors' D2 uses q/2 - 1.
    if is_d2::<M>() { half.wrapping_sub(bit) } else { half }
}

/// The bit that two coefficients modulo `2^log_p` carry: 1 if together they are nearer to half
/// the modulus than to zero. A tie gives 1 only if both are below half.
#[inline(always)]
fn decode_pair(first: i16, second: i16, log_p: usize) -> i16 {
    let half = 1 << (log_p - 1);
    let offset = |c: i16| (c & (2 * half - 1)).wrapping_sub(half);
    let (first, second) = (offset(first), offset(second));
    let distance = magnitude(first).wrapping_add(magnitude(second));
    let minus_one_if_both_below = (first & second) >> 15;
    is_less(distance.wrapping_add(minus_one_if_both_below), half)
}

/// Adds the encoding of `message` to `sum`, modulo `2^Q`.
#[inline(always)]
pub(crate) fn add_message<Q: Width, M: Bytes>(backend: Backend, message: &M, sum: &mut Poly) {
    // A D2 message is half as long, and so goes in twice.
    let mut repeated = [0u8; N / 8];
    bytemuck::cast_slice_mut(&mut repeated).fill(*message);
    backend.combine_packed::<Bits<1>>(sum, &repeated, |c, bit| {
        c.wrapping_add(encode_bit::<M>(bit, Q::BITS))
    });
}

/// Recovers the message from `noisy`, whose coefficients count modulo `2^P`.
#[inline(always)]
pub(crate) fn decode<P: Width, M: Bytes>(backend: Backend, noisy: &mut Poly, message: &mut M) {
    let mut bits = [0; N / 8];
    if is_d2::<M>() {
        backend.vectorised(
            #[inline(always)]
            || {
                let (first, second) = noisy.split_at_mut(N / 2);
                for (first, second) in first.iter_mut().zip(second) {
                    *first = decode_pair(*first, *second, P::BITS);
                }
            },
        );
        backend.pack::<Bits<1>>(noisy, &mut bits);
    } else {
        backend.pack_rounded::<P, Bits<1>>(noisy, &mut bits);
    }
    message.as_mut().copy_from_slice(&bits[..M::LEN]);
}

/// [`add_message`], one coefficient at a time.
#[cfg(feature = "hiding")]
#[inline(never)]
pub(crate) fn add_message_in_order<Q: Width, M: Bytes>(
    message: &M,
    order: &[u8; N],
    sum: &mut Poly,
) {
    for position in order.iter().map(|&position| usize::from(position)) {
        let byte = message.as_ref()[(position / 8) & (M::LEN - 1)];
        // The barrier keeps the optimiser from seeing a single bit that it could branch on.
        let bit = core::hint::black_box(i16::from(byte >> (position % 8) & 1));
        sum[position] = sum[position].wrapping_add(encode_bit::<M>(bit, Q::BITS));
    }
}

/// [`decode`], one bit at a time. D2 takes a bit's turn from the first of its two positions.
#[cfg(feature = "hiding")]
#[inline(never)]
pub(crate) fn decode_in_order<P: Width, M: Bytes>(noisy: &Poly, order: &[u8; N], message: &mut M) {
    *message = M::zeros();
    for position in order.iter().map(|&position| usize::from(position)) {
        let Some(byte) = message.as_mut().get_mut(position / 8) else { continue };
        let bit = if is_d2::<M>() {
            decode_pair(noisy[position], noisy[position | (N / 2)], P::BITS)
        } else {
            crate::poly::round(noisy[position], P::BITS, 1) & 1
        };
        *byte |= (core::hint::black_box(bit) as u8) << (position % 8);
    }
}
