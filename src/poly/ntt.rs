//! The product for cores with a constant-time long multiplier: an NTT under one 23-bit prime.
//!
//! Six layers split `x^256 + 1` into 64 factors `x^4 - z`. An inner product is summed in that form
//! and inverted once. Both operands are transformed side by side, a quarter of the factors at a
//! time, so that they take 512 bytes together.

use core::hint::black_box;
use core::iter::zip;

use super::{MAX_COEFFICIENT, MAX_RANK, Multiplier, N, Poly, keep_rolled};
use crate::ct::for_each_of;

/// A primitive eighth root of unity. Its powers are so small that the first two layers need no
/// reduction.
const EIGHTH_ROOT: i32 = 48;
const PRIME: i32 = EIGHTH_ROOT.pow(4) + 1;
const LARGEST_SUM: i32 = (MAX_RANK * N) as i32 * MAX_COEFFICIENT as i32;

/// A constant, with its quotient for Barrett's multiplication.
#[derive(Clone, Copy)]
struct Twiddle {
    value: i32,
    quotient: i32,
}

impl Twiddle {
    const fn new(residue: i64) -> Self {
        let prime = PRIME as i64;
        let value = (residue + prime / 2).rem_euclid(prime) - prime / 2;
        let quotient = ((value << 32) + prime / 2).div_euclid(prime);
        Self { value: value as i32, quotient: quotient as i32 }
    }

    /// `sum + x * self`. The term lies in `[0, PRIME)`, give or take `PRIME * |x| / 2^33`.
    #[inline(always)]
    fn times_plus(self, x: i32, sum: i32) -> i32 {
        let multiple = (wide(x, self.quotient) >> 32) as i32;
        sum.wrapping_add(x.wrapping_mul(self.value)).wrapping_sub(multiple.wrapping_mul(PRIME))
    }

    /// The residue of `x * self` that is nearest to zero, if it is far enough from `PRIME / 2`.
    #[inline(always)]
    fn times_centred(self, x: i32) -> i32 {
        let multiple = (wide(x, self.quotient).wrapping_add(1 << 31) >> 32) as i32;
        x.wrapping_mul(self.value).wrapping_sub(multiple.wrapping_mul(PRIME))
    }

    /// `(x + y * self, x - y * self)`.
    #[inline(always)]
    fn split(self, x: i32, y: i32) -> (i32, i32) {
        let sum = self.times_plus(y, x);
        (sum, (x << 1).wrapping_sub(sum))
    }

    /// `(x + y, (y - x) * self)`.
    #[inline(always)]
    fn join(self, x: i32, y: i32) -> (i32, i32) {
        (x.wrapping_add(y), self.times_plus(y.wrapping_sub(x), 0))
    }
}

const fn power(base: i64, exponent: u32) -> i64 {
    if exponent == 0 {
        return 1;
    }
    let root = power(base, exponent / 2);
    root * root % PRIME as i64 * if exponent % 2 == 1 { base } else { 1 } % PRIME as i64
}

/// The factors form a binary tree. Node `k` splits its modulus into `x^n - TWIDDLES[k]`, which is
/// node `2k`, and `x^n + TWIDDLES[k]`. In a layer, mirrored twiddles multiply to -1.
static TWIDDLES: [Twiddle; 64] = {
    let mut generator = 2;
    while power(generator, (PRIME as u32 - 1) / 8) != EIGHTH_ROOT as i64 {
        generator += 1;
    }
    let root = power(generator, (PRIME as u32 - 1) / 128);
    let mut twiddles = [Twiddle::new(0); 64];
    let mut node = 0u8;
    while node < 64 {
        twiddles[node as usize] = Twiddle::new(power(root, node.reverse_bits() as u32 >> 2));
        node += 1;
    }
    twiddles
};

/// Undoes the 2^-32 of [`multiply_factors`] and the six doublings of the inverse transform.
const UNSCALE: Twiddle = Twiddle::new(1 << (32 - 6));

// The magnitudes at each stage, for any input.
const _: () = {
    let (prime, root) = (PRIME as i64, EIGHTH_ROOT as i64);
    let (first_layers, term) = (1 + root + root.pow(2) + root.pow(3), prime + prime / 32);
    let public = MAX_COEFFICIENT as i64 * first_layers + 4 * term;
    let secret = first_layers + 4 * term;
    assert!(public < 1 << 28, "`term` bounds `times_plus` up to here");
    let product = ((4 * public * secret) >> 32) + prime / 2 + 1;
    assert!(product * prime < public * secret, "the wrapped terms shrink to less than one");
    let inverted = 64 * MAX_RANK as i64 * product;
    assert!(inverted <= i32::MAX as i64);
    assert!(LARGEST_SUM as i64 + ((prime * inverted) >> 33) < prime / 2);
};

#[inline(always)]
fn wide(x: i32, y: i32) -> i64 {
    i64::from(x).wrapping_mul(i64::from(y))
}

/// The inverse of the prime modulo 2^32: `(1 + r^4) (1 - r^4) = 1 - r^8`, and 2^32 divides `r^8`.
const INVERSE: i32 = 2 - PRIME;

/// Sets `out` to the inner product of `secret` with the polynomials that `load` produces.
#[inline(never)]
pub(crate) fn dot<const K: usize>(
    mut load: impl FnMut(usize, &mut Poly),
    secret: &[Multiplier; K],
    out: &mut Poly,
) {
    let mut sum = [hidden_zero(); N];
    for (j, secret) in secret.iter().enumerate() {
        load(j, out);
        multiply_add(out, secret, &mut sum);
    }
    invert(&mut sum, out);
}

/// Filling an array with a visible zero would call `memset`, which takes several times as long.
#[inline(always)]
fn hidden_zero() -> i32 {
    black_box(0)
}

/// A quarter of both transforms: each coefficient of the public one, beside the secret one's.
type Quarter = [[i32; 2]; N / 4];

/// Out of line, so that the operands are off the stack while the next polynomial is hashed.
#[inline(never)]
fn multiply_add(public: &Poly, secret: &Multiplier, sum: &mut [i32; N]) {
    let mut both = [[hidden_zero(); 2]; N / 4];
    for (node, (sum, powers)) in (4..).zip(sum.as_chunks_mut().0.iter_mut().zip(&QUARTERS)) {
        first_two_layers(public, secret, powers, &mut both);
        two_layers::<32>(&mut both, node);
        two_layers::<8>(&mut both, 4 * node);
        multiply_factors(&both, &TWIDDLES.as_chunks().0[node % 8], sum);
    }
}

/// `z`, `z^2` and `z^3` for the moduli `x^64 - z` of nodes 4 to 7.
static QUARTERS: [[i32; 3]; 4] = {
    let (r, r2, r3) = (EIGHTH_ROOT, EIGHTH_ROOT.pow(2), EIGHTH_ROOT.pow(3));
    [[r, r2, r3], [-r, r2, -r3], [r3, -r2, r], [-r3, -r2, -r]]
};

/// Reduces both operands modulo `x^64 - z`.
#[inline(never)]
fn first_two_layers(public: &Poly, secret: &Multiplier, powers: &[i32; 3], both: &mut Quarter) {
    let [z, z_squared, z_cubed] = *powers;
    let residue = |[a, b, c, d]: [i16; 4]| {
        let low = i32::from(a).wrapping_add(z.wrapping_mul(b.into()));
        low.wrapping_add(z_squared.wrapping_mul(c.into()))
            .wrapping_add(z_cubed.wrapping_mul(d.into()))
    };
    // One loop for both would run out of registers.
    for (i, pair) in both.iter_mut().enumerate() {
        pair[0] = residue([public[i], public[i + 64], public[i + 128], public[i + 192]]);
    }
    for (i, pair) in both.iter_mut().enumerate() {
        pair[1] = residue(secret.column(i));
    }
}

/// Splits each block of `4 * PART` words in four. The first block is node `first`.
#[inline(never)]
fn two_layers<const PART: usize>(both: &mut Quarter, first: usize) {
    let blocks = both.as_flattened_mut().as_chunks_mut::<PART>().0.as_chunks_mut().0;
    for (node, [a, b, c, d]) in (first..).zip(blocks) {
        let (outer, left, right) = family(node);
        for i in 0..PART {
            let ((w, y), (x, z)) = (outer.split(a[i], c[i]), outer.split(b[i], d[i]));
            ((a[i], b[i]), (c[i], d[i])) = (left.split(w, x), right.split(y, z));
            keep_rolled();
        }
    }
}

/// Adds the products modulo each `x^4 - z` to `sum`, divided by 2^32. Each twiddle serves two
/// factors, with opposite signs.
#[inline(never)]
fn multiply_factors(both: &Quarter, twiddles: &[Twiddle; 8], sum: &mut [i32; N / 4]) {
    // With these two in sight, the optimiser widens the reduction to 64-bit multiplications.
    let (prime, minus_inverse) = black_box((PRIME, -INVERSE));
    // Montgomery's reduction.
    let reduce = |exact: i64| {
        let multiple = wide((exact as i32).wrapping_mul(minus_inverse), prime);
        (exact.wrapping_add(multiple) >> 32) as i32
    };
    let mut signed_prime = PRIME;
    for (i, (factor, sum)) in zip(both.as_chunks().0, sum.as_chunks_mut::<4>().0).enumerate() {
        // `z * 2^32`, centred.
        signed_prime = -signed_prime;
        let z = twiddles[i / 2].quotient.wrapping_mul(signed_prime);
        for_each_of!(k in [0 1 2 3] => {
            // Reading the operands again costs less than the spills of keeping them.
            let factor = black_box(factor);
            let wrapped = if k < 3 { wide(reduce(convolve(factor, k + 4)), z) } else { 0 };
            sum[k] = sum[k].wrapping_add(reduce(wrapped.wrapping_add(convolve(factor, k))));
        });
    }
}

/// The coefficient of `x^degree` in the product of two cubics.
#[inline(always)]
fn convolve(factor: &[[i32; 2]; 4], degree: usize) -> i64 {
    let mut sum = 0i64;
    for_each_of!(i in [0 1 2 3] => if let Some([_, secret]) = factor.get(degree.wrapping_sub(i)) {
        sum = sum.wrapping_add(wide(factor[i][0], *secret));
    });
    sum
}

#[inline(never)]
fn invert(sum: &mut [i32; N], out: &mut Poly) {
    for pass in 1..4 {
        undo_two_layers(sum, 2 * pass);
    }
    for (out, &c) in out.iter_mut().zip(&*sum) {
        *out = UNSCALE.times_centred(c) as i16;
    }
}

/// The inverse of [`two_layers`], times four, on a whole transform with parts of `2^log_part` words.
#[inline(always)]
fn undo_two_layers(words: &mut [i32; N], log_part: usize) {
    let blocks = (N / 4) >> log_part;
    for block in 0..blocks {
        // A twiddle in sight would be rebuilt for each use, in two instructions.
        let (outer, right, left) = family(black_box(2 * blocks - 1 - block));
        for i in 0..1 << log_part {
            let at = |part: usize| (((4 * block + part) << log_part) + i) % N;
            let (a, b, c, d) = (at(0), at(1), at(2), at(3));
            let ((w, x), (y, z)) = (left.join(words[a], words[b]), right.join(words[c], words[d]));
            ((words[a], words[c]), (words[b], words[d])) = (outer.join(w, y), outer.join(x, z));
            keep_rolled();
        }
    }
}

/// The twiddles of a node and of its two children.
#[inline(always)]
fn family(node: usize) -> (Twiddle, Twiddle, Twiddle) {
    let node = node % 32;
    (TWIDDLES[node], TWIDDLES[2 * node], TWIDDLES[2 * node + 1])
}
