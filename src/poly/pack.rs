//! Polynomials as strings of fixed-width fields, lowest bit first.

use core::hint::black_box;

use bytemuck::must_cast_mut;

use super::{N, Poly, round};
use crate::bytes::{Bytes, back_mut, copy};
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
    unpack_centred_from::<W>(|room| copy(packed, room), poly);
}

/// The same for the bytes that `fill` writes. They borrow the end of `poly`, and so take no stack.
#[inline(always)]
pub(crate) fn unpack_centred_from<W: Width>(fill: impl FnOnce(&mut W::Packed), poly: &mut Poly) {
    /// A group of coefficients never reaches the fields of a later one.
    #[inline(never)]
    fn spread<W: Width>(poly: &mut Poly) {
        let down = spare_bits::<W>();
        for i in 0..N / 8 {
            let fields = eight_fields::<W>(tail::<W>(poly), i);
            let group = &mut poly.as_chunks_mut::<8>().0[i];
            for_eight!(k => group[k] = (on_top::<W>(fields, k) as i32).wrapping_shr(down) as i16);
        }
    }

    fill(tail::<W>(poly));
    spread::<W>(poly);
}

#[inline(always)]
fn tail<W: Width>(poly: &mut Poly) -> &mut W::Packed {
    back_mut(must_cast_mut::<_, [u8; 2 * N]>(&mut poly.0))
}

/// Replaces each coefficient `c` by `f(c, field)`. Fields are in `[0, 2^W)`.
#[inline(never)]
pub(crate) fn combine<W: Width>(poly: &mut Poly, packed: &W::Packed, f: impl Fn(i16, i16) -> i16) {
    let down = spare_bits::<W>();
    for (i, group) in poly.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let mut fields = eight_fields::<W>(packed, i);
        for c in group {
            *c = f(*c, on_top::<W>(fields, 0).wrapping_shr(down) as i16);
            fields >>= W::BITS;
        }
    }
}

/// Group `i` of the fields, for `i` below `N / 8`.
#[inline(always)]
fn eight_fields<W: Width>(packed: &W::Packed, i: usize) -> u128 {
    let mut fields = [0; 16];
    fields[..W::BITS].copy_from_slice(&packed.as_ref()[i * W::BITS..][..W::BITS]);
    u128::from_le_bytes(fields)
}

/// Field `k` of eight, at the top of a word.
#[inline(always)]
fn on_top<W: Width>(fields: u128, k: usize) -> u32 {
    ((fields >> (k * W::BITS)) as u32) << (32 - W::BITS)
}

/// The bits of that word below the field. The optimiser could turn arithmetic on a secret bit into
/// a branch, so it must not see a narrow field's range.
#[inline(always)]
fn spare_bits<W: Width>() -> u32 {
    let spare = 32 - W::BITS as u32;
    if W::BITS <= 6 { black_box(spare) } else { spare }
}
