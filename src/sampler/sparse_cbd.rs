//! The ephemeral secret: each coefficient is +1, and likewise -1, with chance `R / 16`.

use crate::backend::Backend;
use crate::hash::{Function, Job, Streams, Suffix};
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};

const MAX_LEN: usize = Bits::<4>::LEN;

/// The streams of the `K` polynomials.
pub type Ephemeral<const K: usize> = Streams<MAX_LEN, K>;

/// The random bits that one coefficient uses.
pub const fn draw_bits(r: usize) -> usize {
    match r {
        2 => 3,
        3 => 4,
        _ => 2,
    }
}

/// The coefficient that a draw of [`draw_bits`] bits stands for.
#[inline(always)]
pub const fn coefficient(r: usize, draw: i16) -> i16 {
    let (b0, b1, b2, b3) = (draw, draw >> 1, draw >> 2, draw >> 3);
    let (plus, minus) = match r {
        2 => (b0 & b1 & !b2, b0 & b1 & b2),
        3 => ((b0 | b1) & b2 & !b3, (b0 | b1) & b2 & b3),
        _ => (b0, b1),
    };
    (plus & 1).wrapping_sub(minus & 1)
}

/// Asks for `SHAKE256(coins || i)` for each polynomial `i`.
#[inline(always)]
pub fn request<'a, const K: usize>(
    streams: &'a mut Ephemeral<K>,
    coins: &[u8],
    r: usize,
) -> impl Iterator<Item = Job<'a>> + use<'a, K> {
    streams.request(Function::SecretStream, coins, N / 8 * draw_bits(r), |_, i| Suffix::one(i))
}

/// Turns one stream into a polynomial.
#[inline(always)]
pub fn sample(backend: Backend, r: usize, stream: &[u8; MAX_LEN], out: &mut Poly) {
    match r {
        2 => sample_with::<2, Bits<{ draw_bits(2) }>>(backend, stream, out),
        3 => sample_with::<3, Bits<{ draw_bits(3) }>>(backend, stream, out),
        _ => sample_with::<4, Bits<{ draw_bits(4) }>>(backend, stream, out),
    }
}

fn sample_with<const R: usize, W: Width>(backend: Backend, stream: &[u8], out: &mut Poly) {
    backend.unpack::<W>(stream, out);
    backend.apply(out, |draw| coefficient(R, draw));
}
