//! Where a ciphertext `(c1, c2)` goes, one polynomial at a time. Re-encryption thus needs no buffer.

use subtle::{Choice, ConstantTimeEq};

use super::pke::Packed;
use crate::bytes::{Flat, split, split_mut};
use crate::ct;
use crate::poly::Poly;
use crate::poly::pack::Width;
use crate::simd::{Backend, Scratch};

pub(crate) enum Sink<'a, C1: Width, C2: Width, const K: usize> {
    /// Into these bytes.
    Write(&'a mut Packed<C1, K>, &'a mut C2::Packed),
    /// Against these bytes. The bits that differ are gathered in the last field.
    Compare(&'a Packed<C1, K>, &'a C2::Packed, u8),
}

impl<'a, C1: Width, C2: Width, const K: usize> Sink<'a, C1, C2, K> {
    #[inline(always)]
    pub(crate) fn writing(ciphertext: &'a mut impl Flat) -> Self {
        let (c1, c2) = split_mut(ciphertext);
        Self::Write(c1, c2)
    }

    #[inline(always)]
    pub(crate) fn comparing(ciphertext: &'a impl Flat) -> Self {
        let (c1, c2) = split(ciphertext);
        Self::Compare(c1, c2, 0)
    }

    /// Takes polynomial `i` of `c1`, rounding it from modulus `2^From`.
    #[inline(always)]
    pub(crate) fn put_c1<From: Width>(&mut self, backend: Backend, i: usize, poly: &Poly) {
        match self {
            Self::Write(c1, _) => backend.pack_rounded::<From, C1>(poly, &mut c1[i]),
            Self::Compare(c1, _, bits) => *bits |= difference::<From, C1>(backend, poly, &c1[i]),
        }
    }

    /// Takes `c2`, likewise.
    #[inline(always)]
    pub(crate) fn put_c2<From: Width>(&mut self, backend: Backend, poly: &Poly) {
        match self {
            Self::Write(_, c2) => backend.pack_rounded::<From, C2>(poly, c2),
            Self::Compare(_, c2, bits) => *bits |= difference::<From, C2>(backend, poly, c2),
        }
    }

    /// Whether the ciphertext failed to match, in constant time.
    #[inline(always)]
    pub(crate) fn differs(&self) -> Choice {
        match self {
            Self::Write(..) => Choice::from(1),
            Self::Compare(.., bits) => bits.ct_ne(&0),
        }
    }
}

#[inline(never)]
fn difference<From: Width, W: Width>(backend: Backend, poly: &Poly, expected: &W::Packed) -> u8 {
    let mut packed = Scratch::<W::Packed>::NEW;
    backend.pack_rounded::<From, W>(poly, &mut packed);
    backend.vectorised(
        #[inline(always)]
        || ct::difference(packed.as_ref(), expected.as_ref()),
    )
}
