//! Polynomials as strings of fixed-width fields, lowest bit first.

use core::hint::black_box;

use super::{N, Poly, round};
use crate::bytes::Bytes;
use crate::ct::for_eight;

/// A field width, as a type, so that a parameter set can choose the code that packs it.
pub trait Width: 'static {
    /// Bits in a field, from 1 to 12.
    const BITS: usize;
    /// Bytes in a packed polynomial.
    const LEN: usize = N / 8 * Self::BITS;

    /// A packed polynomial.
    type Packed: Bytes;
}

/// Fields of `W` bits.
#[derive(Debug)]
pub struct Bits<const W: usize>;

macro_rules! widths {
    ($($bits:literal)*) => {$(
        impl Width for Bits<$bits> {
            const BITS: usize = $bits;
            type Packed = [u8; N / 8 * $bits];
        }
    )*};
}

widths!(1 2 3 4 5 6 7 8 9 10 11 12);

/// Writes each coefficient, rounded from modulus `2^From` to `2^W`.
#[inline(always)]
pub(crate) fn pack<From: Width, W: Width>(poly: &Poly, packed: &mut W::Packed) {
    pack_fields(From::BITS, W::BITS, poly, packed.as_mut().as_chunks_mut().0);
}

/// On a small core, all widths share one copy.
#[cfg_attr(target_pointer_width = "64", inline(always))]
#[cfg_attr(not(target_pointer_width = "64"), inline(never))]
fn pack_fields(from: usize, bits: usize, poly: &Poly, pairs: &mut [[u8; 2]]) {
    let (mut pending, mut filled, mut pairs) = (0u32, 0, pairs.iter_mut());
    for &c in poly.iter() {
        pending |= (round(c, from, bits) as u32 & ((1 << bits) - 1)) << filled;
        filled += bits;
        if filled >= 16
            && let Some(pair) = pairs.next()
        {
            *pair = (pending as u16).to_le_bytes();
            (pending, filled) = (pending >> 16, filled - 16);
        }
    }
}

/// Reads coefficients in `[-2^W / 2, 2^W / 2)`.
#[inline(always)]
pub(crate) fn unpack_centred<W: Width>(packed: &W::Packed, poly: &mut Poly) {
    combine::<W, true>(poly, packed, replace);
}

#[inline(always)]
pub(crate) fn replace(_: i16, field: i16) -> i16 {
    field
}

/// Replaces each coefficient `c` by `f(c, field)`. Fields are in `[-2^W / 2, 2^W / 2)` if `CENTRED`,
/// and otherwise in `[0, 2^W)`.
#[inline(never)]
pub(crate) fn combine<W: Width, const CENTRED: bool>(
    poly: &mut Poly,
    packed: &W::Packed,
    f: impl Fn(i16, i16) -> i16,
) {
    let (bytes, spare) = (packed.as_ref(), 32 - W::BITS);
    // The optimiser could turn arithmetic on a secret bit into a branch, so it must not see a
    // narrow field's range.
    let down = if W::BITS <= 6 { black_box(spare) } else { spare };
    for (i, group) in poly.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut fields = [0; 16];
        fields[..W::BITS].copy_from_slice(&bytes[i * W::BITS..][..W::BITS]);
        let fields = u128::from_le_bytes(fields);
        for_eight!(k => {
            let on_top = ((fields >> (k * W::BITS)) as u32) << spare;
            let field = if CENTRED { (on_top as i32).wrapping_shr(down as u32) } else { on_top.wrapping_shr(down as u32) as i32 };
            group[k] = f(group[k], field as i16)
        });
    }
}
