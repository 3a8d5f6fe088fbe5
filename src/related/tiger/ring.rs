//! The ring `Z_256[x]/(x^n + 1)` for `n = 256 K`, on top of the crate's 256-coefficient code.

use core::iter::zip;

use crate::bytes::Zero;
use crate::poly::pack::{Bits, Width};
use crate::poly::{Multiplier, N, Operand, Poly, round};
use crate::simd::Backend;

/// The bits of the modulus.
pub(super) const LOG_Q: usize = 8;

/// An element in runs of 256 coefficients, lowest first. Only their low bytes count.
pub(super) type Ring<const K: usize> = [Poly; K];

/// Fills `bytes` with the first fields of `poly`, highest bit first.
///
/// That is the usual order seen in a mirror: reverse the fields, pack, and reverse the bytes.
#[inline(never)]
pub(super) fn pack<W: Width>(backend: Backend, poly: &Poly, bytes: &mut [u8]) {
    let mut mirrored = Poly::ZERO;
    let mut packed = W::Packed::ZERO;
    mirror(backend, &poly.0, &mut mirrored.0);
    backend.pack::<W>(&mirrored, &mut packed);
    mirror(backend, packed.as_ref(), bytes);
}

/// Undoes [`pack`]. Fields past the end of `bytes` are zero.
#[inline(never)]
pub(super) fn unpack<W: Width>(backend: Backend, bytes: &[u8], poly: &mut Poly) {
    let mut mirrored = Poly::ZERO;
    let mut packed = W::Packed::ZERO;
    mirror(backend, bytes, &mut packed.as_mut()[W::LEN - bytes.len()..]);
    backend.unpack::<W>(&packed, &mut mirrored);
    mirror(backend, &mirrored.0, &mut poly.0);
}

#[inline(always)]
fn mirror<T: Copy>(backend: Backend, from: &[T], to: &mut [T]) {
    backend.vectorised(
        #[inline(always)]
        || zip(to, from.iter().rev()).for_each(|(to, from)| *to = *from),
    );
}

/// Rounds each coefficient to `W` bits, in place, and packs them.
pub(super) fn compress<W: Width, const K: usize>(
    backend: Backend,
    ring: &mut Ring<K>,
    bytes: &mut [u8],
) {
    for (run, bytes) in zip(ring, bytes.chunks_exact_mut(W::LEN)) {
        backend.apply(run, |c| round(c, LOG_Q, W::BITS));
        pack::<W>(backend, run, bytes);
    }
}

pub(super) fn decompress<W: Width, const K: usize>(
    backend: Backend,
    bytes: &[u8],
    ring: &mut Ring<K>,
) {
    for (run, bytes) in zip(ring, bytes.chunks_exact(W::LEN)) {
        unpack::<W>(backend, bytes, run);
        backend.apply(run, |c| c << (LOG_Q - W::BITS));
    }
}

/// A ternary element, ready to multiply.
///
/// With `y = x^K`, an element is the sum of `x^j a_j(y)` over `K` parts in `Z[y]/(y^256 + 1)`.
/// Part `k` of `a s` is the inner product of `a` with `s_k, ..., s_0, y s_(K-1), ..., y s_(k+1)`.
/// Those are all windows of one list, which is kept here. Its last entry is never used.
#[derive(Clone, Copy)]
pub(crate) struct Ternary<const K: usize>([[Multiplier; K]; 2]);

impl<const K: usize> Zero for Ternary<K> {
    const ZERO: Self = Self(Zero::ZERO);
}

impl<const K: usize> Ternary<K> {
    #[inline(never)]
    pub(crate) fn prepare(&mut self, backend: Backend, ring: &Ring<K>) {
        let mut parts = [[0; N]; K];
        let mut part = Poly::ZERO;
        let mut shifted = Poly::ZERO;
        split(backend, ring, &mut parts);
        for (j, packed) in parts.iter().rev().enumerate() {
            backend.combine_packed::<Bits<LOG_Q>>(&mut part, packed, |_, c| (c as i8).into());
            backend.multiplier(&part, &mut self.0[0][j]);
            if j < K - 1 {
                shifted[0] = part[N - 1].wrapping_neg();
                shifted[1..].copy_from_slice(&part[..N - 1]);
                backend.multiplier(&shifted, &mut self.0[1][j]);
            }
        }
    }

    /// Replaces `ring` by its product with this element.
    #[inline(never)]
    pub(crate) fn multiply(&self, backend: Backend, ring: &mut Ring<K>) {
        let mut parts = [Poly::ZERO; K];
        let mut operands = [Operand::ZERO; K];
        let mut packed = [[0; N]; K];
        split(backend, ring, &mut packed);
        zip(&packed, &mut operands)
            .for_each(|(part, operand)| backend.operand::<Bits<LOG_Q>>(part, operand));
        let windows = (0..K).filter_map(|j| self.0.as_flattened()[j..].first_chunk());
        for (part, window) in zip(parts.iter_mut().rev(), windows) {
            backend.dot(operands.each_ref(), window, part);
        }
        join(backend, &parts, ring);
    }
}

/// Deals the coefficients out to the parts, a byte for each. Shifting the bytes out of a word
/// vectorises better than reading every `K`th coefficient.
#[inline(always)]
fn split<const K: usize>(backend: Backend, ring: &Ring<K>, parts: &mut [[u8; N]; K]) {
    backend.vectorised(
        #[inline(always)]
        move || {
            let mut bytes = [[0; N]; K];
            for (bytes, run) in zip(&mut bytes, ring) {
                zip(bytes, run.iter()).for_each(|(byte, &c)| *byte = c as u8);
            }
            for (j, part) in parts.iter_mut().enumerate() {
                for (c, group) in zip(part.iter_mut(), bytes.as_flattened().as_chunks::<K>().0) {
                    let mut word = [0; 4];
                    word[..K].copy_from_slice(group);
                    *c = (u32::from_le_bytes(word) >> (8 * j)) as u8;
                }
            }
        },
    );
}

#[inline(always)]
fn join<const K: usize>(backend: Backend, parts: &[Poly; K], ring: &mut Ring<K>) {
    backend.vectorised(
        #[inline(always)]
        move || {
            for (index, run) in ring.iter_mut().enumerate() {
                for (i, group) in run.as_chunks_mut::<K>().0.iter_mut().enumerate() {
                    for j in 0..K {
                        group[j] = parts[j][index * (N / K) + i];
                    }
                }
            }
        },
    );
}
