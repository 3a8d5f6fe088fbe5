//! The ring `Z[x]/(x^256 + 1)`: its elements, their byte form and their products.
//!
//! Every SMAUG-T modulus divides 2^16, so coefficients wrap freely and are reduced only when
//! they are packed.

pub(crate) mod karatsuba;
pub(crate) mod ntt;
pub(crate) mod pack;

use core::ops::{Deref, DerefMut};

use crate::bytes::Zero;
use crate::target::{COMPACT, USES_NTT, WIDE};

/// The number of coefficients in a polynomial.
pub(crate) const N: usize = 256;

/// The most products that one inner product may sum.
pub(crate) const MAX_RANK: usize = 4;

/// The most bits in a public operand's coefficients.
pub(crate) const MAX_OPERAND_BITS: usize = 11;

/// Their largest magnitude, once centred.
pub(crate) const MAX_COEFFICIENT: i16 = 1 << (MAX_OPERAND_BITS - 1);

/// A polynomial, lowest coefficient first.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(align(64)))]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), repr(align(4)))]
pub struct Poly(pub [i16; N]);

impl Poly {
    /// Replaces each coefficient `c` by `f(c)`.
    #[inline(always)]
    pub fn apply(&mut self, f: impl Fn(i16) -> i16) {
        for c in &mut self.0 {
            *c = f(*c);
        }
    }

    /// Replaces each coefficient `c` by `f(c, d)`, where `d` is its partner in `other`.
    #[cfg(any(feature = "ml-kem", feature = "tiger"))]
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, f: impl Fn(i16, i16) -> i16) {
        for (c, &d) in self.0.iter_mut().zip(&other.0) {
            *c = f(*c, d);
        }
    }
}

impl Zero for Poly {
    const ZERO: Self = Self([0; N]);
}

impl Deref for Poly {
    type Target = [i16; N];

    #[inline(always)]
    fn deref(&self) -> &[i16; N] {
        &self.0
    }
}

impl DerefMut for Poly {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i16; N] {
        &mut self.0
    }
}

/// A public polynomial, ready to be multiplied by the back end that made it.
///
/// A vector back end keeps a spectrum (an NTT) for each of its two primes. The portable one keeps the
/// coefficients in the first place.
pub(crate) type Operand = [Poly; if WIDE { 2 } else { 1 }];

/// A ternary polynomial, ready to multiply any number of [`Operand`]s.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Multiplier {
    /// For the portable back end: a byte for each [`column`](Self::column).
    packed: [u8; N / 4],
    /// For a vector back end: two twisted copies of the spectra.
    pub twisted: [Operand; if WIDE { 2 } else { 0 }],
}

impl Multiplier {
    /// Fills in the portable form.
    #[inline(never)]
    pub fn pack(&mut self, poly: &Poly) {
        for (i, byte) in self.packed.iter_mut().enumerate() {
            let field = |quarter: usize| (poly[quarter * (N / 4) + i] as u8 & 3) << (2 * quarter);
            *byte = field(0) | field(1) | field(2) | field(3);
        }
    }

    /// Coefficient `i` of each quarter of the polynomial.
    #[inline(always)]
    fn column(&self, i: usize) -> [i16; 4] {
        let field = |quarter: usize| (i32::from(self.packed[i]) << (30 - 2 * quarter) >> 30) as i16;
        [field(0), field(1), field(2), field(3)]
    }
}

impl Zero for Multiplier {
    const ZERO: Self = Self { packed: Zero::ZERO, twisted: Zero::ZERO };
}

/// Sets `out` to the inner product of `secret` with the polynomials that `load` produces, modulo
/// 2^16, without vector instructions.
#[inline(always)]
pub(crate) fn dot<const K: usize>(
    load: impl FnMut(usize, &mut Poly),
    secret: &[Multiplier; K],
    out: &mut Poly,
) {
    if USES_NTT {
        ntt::dot(load, secret, out)
    } else {
        karatsuba::dot::<COMPACT, K>(load, secret, out)
    }
}

/// Stops the optimiser from unrolling or vectorising a loop whose body already fills the registers.
#[inline(always)]
fn keep_rolled() {
    core::hint::black_box(());
}

/// Maps a coefficient modulo `2^from` to the nearest one modulo `2^to`. Ties go up.
#[inline(always)]
pub(crate) fn round(c: i16, from: usize, to: usize) -> i16 {
    let dropped = from - to;
    c.wrapping_add((1 << dropped) >> 1) >> dropped
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform;
    use proptest::prelude::*;

    use super::*;

    /// Whether both products agree when every term of a longest sum is `public * secret`.
    fn agree(public: Poly, secret: &Poly) -> bool {
        let mut multipliers = [Multiplier::ZERO; MAX_RANK];
        multipliers.iter_mut().for_each(|multiplier| multiplier.pack(secret));
        let (mut by_ntt, mut by_karatsuba) = (Poly::ZERO, Poly::ZERO);
        ntt::dot(|_, out| *out = public, &multipliers, &mut by_ntt);
        karatsuba::dot::<COMPACT, _>(|_, out| *out = public, &multipliers, &mut by_karatsuba);
        by_ntt.0 == by_karatsuba.0
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn products_agree(
            public in uniform(-MAX_COEFFICIENT..=MAX_COEFFICIENT),
            secret in uniform(-1i16..=1),
        ) {
            prop_assert!(agree(Poly(public), &Poly(secret)));
        }

        #[test]
        fn products_agree_on_the_largest_sums(positive in [any::<bool>(); N], negated: bool) {
            let secret = Poly(positive.map(|positive| if positive { 1 } else { -1 }));
            // Every term of the highest coefficient has the same sign.
            let mut public = secret;
            public.reverse();
            public.apply(|sign| sign * if negated { -MAX_COEFFICIENT } else { MAX_COEFFICIENT });
            prop_assert!(agree(public, &secret));
        }
    }
}
