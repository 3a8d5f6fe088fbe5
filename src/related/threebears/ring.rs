//! The integers modulo `N = phi^2 - phi - 1`, where `phi = 2^1560`.
//!
//! Every product has a noise value as one factor, whose digits are tiny. So limbs of 30 bits leave
//! room to sum a whole inner product in 64 bits, with the widening multiplication that vector
//! units and microcontrollers both have, and to carry once at the end.

use core::iter::zip;

use crate::bytes::Zero;
use crate::ct::is_less;
use crate::simd::Backend;

pub(super) const DIGIT_BITS: usize = 10;
pub(super) const DIGITS: usize = 312;
/// Bytes in a packed element.
pub(super) const LEN: usize = DIGITS * DIGIT_BITS / 8;

const LIMB_BITS: usize = 3 * DIGIT_BITS;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;
const LIMBS: usize = DIGITS / 3;
/// The limbs below `phi`.
const HALF: usize = LIMBS / 2;
/// Four limbs fill a whole number of bytes.
const GROUP_LEN: usize = 4 * LIMB_BITS / 8;

/// The hash output behind one noise value: a byte for each digit.
pub(super) type NoiseStream = [u8; DIGITS];

/// An integer below `2^3120`, lowest limb first.
pub struct Element([i32; LIMBS]);

impl Element {
    /// Reads [`LEN`] bytes. Values of `N` and above need no reduction to be multiplied.
    #[inline(always)]
    fn unpack(bytes: &[u8]) -> Self {
        let mut limbs = [0; LIMBS];
        for (limbs, bytes) in zip(limbs.as_chunks_mut().0, bytes[..LEN].as_chunks::<GROUP_LEN>().0)
        {
            let word = |at: usize| u64::from_le_bytes(core::array::from_fn(|i| bytes[at + i]));
            let (low, high) = (word(0), word(7) >> 4);
            *limbs = [low, low >> LIMB_BITS, high, high >> LIMB_BITS]
                .map(|limb| (limb as i64 & LIMB_MASK) as i32);
        }
        Self(limbs)
    }

    /// Writes the first [`LEN`] bytes.
    pub fn pack(&self, bytes: &mut [u8]) {
        for (limbs, bytes) in zip(self.0.as_chunks().0, bytes[..LEN].as_chunks_mut::<GROUP_LEN>().0)
        {
            let [a, b, c, d] = limbs.map(|limb: i32| limb as u64);
            bytes[..8].copy_from_slice(&(a | b << 30 | c << 60).to_le_bytes());
            bytes[7..].copy_from_slice(&(b >> 26 | c << 4 | d << 34).to_le_bytes());
        }
    }

    /// The top `BITS` bits of each digit.
    pub fn digit_tops<const BITS: usize>(&self) -> [u8; DIGITS] {
        let mut tops = [0; DIGITS];
        for (tops, limb) in zip(tops.as_chunks_mut().0, self.0) {
            *tops =
                [1, 2, 3].map(|end| (limb >> (end * DIGIT_BITS - BITS)) as u8 & ((1 << BITS) - 1));
        }
        tops
    }
}

/// The digit, from -2 to 2, that a random byte stands for. Its variance is `variance / 128`.
#[inline(always)]
fn psi(byte: u8, variance: u8) -> i16 {
    let tails = |byte: u8, width: u8| {
        is_less((!byte).into(), width.into()).wrapping_sub(is_less(byte.into(), width.into()))
    };
    tails(byte, variance.min(64)).wrapping_add(tails(byte << 2, variance.saturating_sub(64)))
}

/// The limbs of a noise value. Their magnitudes are below `2^21.01`.
#[inline(never)]
fn noise(backend: Backend, stream: &NoiseStream, variance: u8) -> [i32; LIMBS] {
    backend.vectorised(
        #[inline(always)]
        || {
            let (mut digits, mut limbs) = ([0; DIGITS], [0; LIMBS]);
            for (digit, &byte) in zip(&mut digits, stream) {
                *digit = i32::from(psi(byte, variance));
            }
            for (limb, [low, middle, high]) in zip(&mut limbs, digits.as_chunks().0) {
                *limb =
                    low.wrapping_add(middle << DIGIT_BITS).wrapping_add(high << (2 * DIGIT_BITS));
            }
            limbs
        },
    )
}

/// A noise value `b = b0 + b1 phi`, ready to multiply.
///
/// As `phi^2 = phi + 1`, the map from `a` to `a b / phi` is a matrix of three Toeplitz blocks, and
/// takes three half-size products:
///
/// ```text
/// | A B | | a0 |   | A a0 + B a1        |
/// | B C | | a1 | = | C (a0 + a1) - A a0 |   because C = A + B.
/// ```
///
/// The diagonals of `C`, `B` and `A` are neighbouring pairs of `[b0 + b1, b1, b0, b1 - b0]`.
#[derive(Clone, Copy)]
pub struct Small([[i32; HALF]; 4]);

impl Zero for Small {
    const ZERO: Self = Self([[0; HALF]; 4]);
}

impl Small {
    pub fn sample(&mut self, backend: Backend, stream: &NoiseStream, variance: u8) {
        let b = noise(backend, stream, variance);
        for i in 0..HALF {
            let (b0, b1) = (b[i], b[HALF + i]);
            self.0[0][i] = b0.wrapping_add(b1);
            self.0[1][i] = b1;
            self.0[2][i] = b0;
            self.0[3][i] = b1.wrapping_sub(b0);
        }
    }

    fn block(&self, index: usize) -> &[i32] {
        self.0[index..][..2].as_flattened()
    }
}

/// Adds the product of a Toeplitz matrix, whose entry `(i, j)` is `diagonals[HALF + i - j]`.
#[inline(never)]
fn multiply_add(backend: Backend, diagonals: &[i32], vector: &[i32], sum: &mut [i64; HALF]) {
    backend.vectorised(
        #[inline(always)]
        || {
            let (diagonals, vector) = (&diagonals[..2 * HALF], &vector[..HALF]);
            let mut total = *sum;
            for (j, &v) in vector.iter().enumerate() {
                for (total, &t) in zip(&mut total, &diagonals[HALF - j..][..HALF]) {
                    *total = total.wrapping_add(i64::from(t).wrapping_mul(v.into()));
                }
            }
            *sum = total;
        },
    );
}

/// An integer whose limbs have not been carried. Their magnitudes stay below `2^61`.
pub struct Sum([i64; LIMBS]);

impl Sum {
    /// The sum of `public(j) * secret[j] / phi`, where `public` gives packed elements.
    #[inline(always)]
    pub fn dot<'a, const D: usize>(
        backend: Backend,
        public: impl Fn(usize) -> &'a [u8],
        secret: &[Small; D],
    ) -> Self {
        // A limb of the result is at most `HALF * D` terms below `(2^21.01 + 2^22.01) * 2^30`.
        const { assert!(D <= 4) };
        let mut products = [[0; HALF]; 3];
        for (j, secret) in secret.iter().enumerate() {
            Self::add_products(backend, public(j), secret, &mut products);
        }
        let ([c, b, a], mut sum) = (&products, [0; LIMBS]);
        for i in 0..HALF {
            (sum[i], sum[HALF + i]) = (a[i].wrapping_add(b[i]), c[i].wrapping_sub(a[i]));
        }
        Self(sum)
    }

    #[inline(never)]
    fn add_products(
        backend: Backend,
        public: &[u8],
        secret: &Small,
        products: &mut [[i64; HALF]; 3],
    ) {
        let public = Element::unpack(public);
        let (a0, a1) = public.0.split_at(HALF);
        let both: [i32; HALF] = core::array::from_fn(|i| a0[i] + a1[i]);
        for (block, (vector, product)) in zip([&both, a1, a0], products).enumerate() {
            multiply_add(backend, secret.block(block), vector, product);
        }
    }

    pub fn add_noise(&mut self, backend: Backend, stream: &NoiseStream, variance: u8) {
        for (limb, noise) in zip(&mut self.0, noise(backend, stream, variance)) {
            *limb = limb.wrapping_add(noise.into());
        }
    }

    /// The representative in `[0, N)`.
    #[inline(never)]
    pub fn reduce(&mut self) -> Element {
        let limbs = &mut self.0;
        // Folding the nearest multiple of `phi^2` leaves a magnitude below `2^3119 + 2^3092 < N`.
        let top = limbs[LIMBS - 1].wrapping_add(limbs[LIMBS - 2] >> LIMB_BITS);
        let excess = top.wrapping_add(1 << (LIMB_BITS - 1)) >> LIMB_BITS;
        limbs[LIMBS - 2] &= LIMB_MASK;
        limbs[LIMBS - 1] = top.wrapping_sub(excess << LIMB_BITS);
        // The borrow is -1 if that is negative. Folding it then adds `N`.
        let borrow = self.fold(excess);
        self.fold(borrow);
        Element(self.0.map(|limb| limb as i32))
    }

    /// Adds `excess * (phi + 1)` and carries. Returns what leaves the top limb.
    fn fold(&mut self, excess: i64) -> i64 {
        let mut carry = 0i64;
        for half in self.0.as_chunks_mut::<HALF>().0 {
            carry = carry.wrapping_add(excess);
            for limb in half {
                carry = carry.wrapping_add(*limb);
                (*limb, carry) = (carry & LIMB_MASK, carry >> LIMB_BITS);
            }
        }
        carry
    }
}
