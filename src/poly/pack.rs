//! Polynomials as strings of fixed-width fields, lowest bit first.

use super::{N, Poly};

/// A field width, as a type, so that a parameter set can choose the code that packs it.
pub trait Width {
    /// Bits in a field, from 1 to 12.
    const BITS: usize;
    /// Bytes in a packed polynomial.
    const LEN: usize = N / 8 * Self::BITS;
}

/// Fields of `W` bits.
#[derive(Debug)]
pub struct Bits<const W: usize>;

impl<const W: usize> Width for Bits<W> {
    const BITS: usize = W;
}

/// The length of a polynomial packed at the greatest width.
pub const MAX_LEN: usize = Bits::<12>::LEN;

/// Writes each coefficient, reduced modulo `2^W`.
#[inline(never)]
pub fn pack<W: Width>(poly: &Poly, bytes: &mut [u8]) {
    let groups = poly.as_chunks::<8>().0;
    for (group, bytes) in groups.iter().zip(bytes.chunks_exact_mut(W::BITS)) {
        let (mut pending, mut filled, mut at) = (0u32, 0, 0);
        for &c in group {
            pending |= (c as u32 & ((1 << W::BITS) - 1)) << filled;
            filled += W::BITS;
            while filled >= 8 {
                bytes[at] = pending as u8;
                (pending, filled, at) = (pending >> 8, filled - 8, at + 1);
            }
        }
    }
}

/// Reads each field: into `[-2^W / 2, 2^W / 2)` if `CENTRED`, otherwise into `[0, 2^W)`.
///
/// Staying out of line hides the range of a narrow field from the optimiser, which could
/// otherwise turn arithmetic on a secret bit into a branch.
#[inline(never)]
pub fn unpack<W: Width, const CENTRED: bool>(bytes: &[u8], poly: &mut Poly) {
    let groups = poly.as_chunks_mut::<8>().0;
    for (group, bytes) in groups.iter_mut().zip(bytes.chunks_exact(W::BITS)) {
        let (mut pending, mut filled, mut at) = (0u32, 0, 0);
        for c in group {
            while filled < W::BITS {
                pending |= u32::from(bytes[at]) << filled;
                (filled, at) = (filled + 8, at + 1);
            }
            let spare = 32 - W::BITS;
            let on_top = pending << spare;
            *c = if CENTRED { (on_top as i32 >> spare) as i16 } else { (on_top >> spare) as i16 };
            (pending, filled) = (pending >> W::BITS, filled - W::BITS);
        }
    }
}
