//! `spCBD_r` (figure 4), for the ephemeral secret: each coefficient is +1, and likewise -1, with
//! chance `R / 16`.

use core::marker::PhantomData;

use crate::bytes::Flat;
use crate::hash::{Family, Function, Streams};
use crate::poly::Poly;
use crate::poly::pack::Width;
use crate::simd::Backend;

/// The streams of the `K` polynomials, with draws of width `W`.
pub(crate) type SpCbd<W, const K: usize> = Streams<Draws<W>, K>;

/// `SHAKE256(seed || i)` for polynomial `i`.
pub(crate) struct Draws<W>(PhantomData<W>);

impl<W: Width> Family for Draws<W> {
    const FUNCTION: Function = Function::SecretStream;

    type Stream = W::Packed;

    #[inline(always)]
    fn suffix(_: usize, i: usize) -> impl Flat {
        i as u8
    }
}

/// Turns one stream into a polynomial.
#[inline(always)]
pub(crate) fn sample<W: Width>(backend: Backend, stream: &W::Packed, out: &mut Poly) {
    backend.combine_packed::<W>(out, stream, |_, draw| {
        let (b0, b1, b2, b3) = (draw, draw >> 1, draw >> 2, draw >> 3);
        let (plus, minus) = match W::BITS {
            3 => (b0 & b1 & !b2, b0 & b1 & b2),
            4 => ((b0 | b1) & b2 & !b3, (b0 | b1) & b2 & b3),
            _ => (b0, b1),
        };
        (plus & 1).wrapping_sub(minus & 1)
    });
}
