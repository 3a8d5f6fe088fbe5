//! The product for cores with a constant-time long multiplier: an NTT under one 23-bit prime.
//!
//! Six layers split `x^256 + 1` into 64 factors `x^4 - z`. An inner product is summed in that form
//! and inverted once. Both operands are transformed side by side, half of the factors at a time,
//! so that they take 1 KiB together.

use core::hint::black_box;

use super::{MAX_COEFFICIENT, MAX_RANK, Multiplier, N, Poly, keep_rolled};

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
    let mut sum = [0; N];
    for (j, secret) in secret.iter().enumerate() {
        load(j, out);
        multiply_add(out, secret, &mut sum);
    }
    invert(&mut sum, out);
}

/// Out of line, so that the operands are off the stack while the next polynomial is hashed.
#[inline(never)]
fn multiply_add(public: &Poly, secret: &Multiplier, sum: &mut [i32; N]) {
    // Half of each transform: a public coefficient, then a secret one, and so on. Filling it with
    // a visible zero would call `memset`, which takes several times as long.
    let mut both = [black_box(0); N];
    for (half, sum) in sum.as_chunks_mut().0.iter_mut().enumerate() {
        first_two_layers(public, secret, half, &mut both);
        two_layers::<32>(&mut both, 4 + 2 * half);
        two_layers::<8>(&mut both, 16 + 8 * half);
        multiply_factors(&both, 32 + 16 * half, sum);
    }
}

/// Reduces both operands modulo `x^64 - z` and `x^64 + z`, where `z` is node `2 + half`'s twiddle.
#[inline(never)]
fn first_two_layers(public: &Poly, secret: &Multiplier, half: usize, both: &mut [i32; N]) {
    const R: i32 = EIGHTH_ROOT;
    let (z, z_squared, z_cubed) =
        if half == 0 { (R, R * R, R * R * R) } else { (R * R * R, -R * R, R) };
    let residues = |[a, b, c, d]: [i16; 4]| {
        let even = i32::from(a).wrapping_add(z_squared.wrapping_mul(c.into()));
        let odd = z.wrapping_mul(b.into()).wrapping_add(z_cubed.wrapping_mul(d.into()));
        (even.wrapping_add(odd), even.wrapping_sub(odd))
    };
    for i in 0..N / 4 {
        let column = [public[i], public[i + 64], public[i + 128], public[i + 192]];
        (both[2 * i], both[N / 2 + 2 * i]) = residues(column);
    }
    for i in 0..N / 4 {
        (both[2 * i + 1], both[N / 2 + 2 * i + 1]) = residues(secret.column(i));
    }
}

/// Splits each block of `4 * QUARTER` words in four. The first block is node `first`.
#[inline(never)]
fn two_layers<const QUARTER: usize>(words: &mut [i32; N], first: usize) {
    for (node, [a, b, c, d]) in (first..).zip(blocks::<QUARTER>(words)) {
        let (outer, left, right) = family(node);
        for i in 0..QUARTER {
            let ((w, y), (x, z)) = (outer.split(a[i], c[i]), outer.split(b[i], d[i]));
            ((a[i], b[i]), (c[i], d[i])) = (left.split(w, x), right.split(y, z));
            keep_rolled();
        }
    }
}

#[inline(always)]
fn blocks<const QUARTER: usize>(words: &mut [i32; N]) -> &mut [[[i32; QUARTER]; 4]] {
    words.as_chunks_mut().0.as_chunks_mut().0
}

/// Adds the products modulo each `x^4 - z` to `sum`, divided by 2^32. The first two factors are
/// node `first`'s.
#[inline(never)]
fn multiply_factors(both: &[i32; N], first: usize, sum: &mut [i32; N / 2]) {
    // With these two in sight, the optimiser widens the reduction to 64-bit multiplications.
    let (prime, minus_inverse) = black_box((PRIME, -INVERSE));
    let (mut node, mut z) = (first, Twiddle::new(0));
    let factors = both.as_chunks().0.iter().zip(sum.as_chunks_mut::<4>().0);
    for (i, (&[a0, s0, a1, s1, a2, s2, a3, s3], sum)) in factors.enumerate() {
        if i % 2 == 0 {
            (z, node) = (TWIDDLES[node % 64], node + 1);
        } else {
            z = Twiddle { value: -z.value, quotient: -z.quotient };
        }
        let mut window = [s3, s2, s1, s0];
        for sum in sum.iter_mut().rev() {
            let [t0, t1, t2, t3] = window;
            let low = wide(a0, t0).wrapping_add(wide(a1, t1));
            let exact = low.wrapping_add(wide(a2, t2)).wrapping_add(wide(a3, t3));
            // Montgomery's reduction.
            let multiple = wide((exact as i32).wrapping_mul(minus_inverse), prime);
            *sum = sum.wrapping_add((exact.wrapping_add(multiple) >> 32) as i32);
            window = [t1, t2, t3, z.times_plus(t0, 0)];
        }
    }
}

#[inline(never)]
fn invert(sum: &mut [i32; N], out: &mut Poly) {
    for pass in 1..4 {
        undo_two_layers(sum, 1 << (2 * pass), N >> (2 * pass + 1));
    }
    for (out, &c) in out.iter_mut().zip(&*sum) {
        *out = UNSCALE.times_centred(c) as i16;
    }
}

/// The inverse of [`two_layers`], times four. The blocks' nodes end just before `end`.
#[inline(always)]
fn undo_two_layers(mut words: &mut [i32], quarter: usize, end: usize) {
    let mut mirror = end;
    while let Some(block) = words.split_off_mut(..4 * quarter) {
        let (low, high) = block.split_at_mut(2 * quarter);
        let ((a, b), (c, d)) = (low.split_at_mut(quarter), high.split_at_mut(quarter));
        mirror -= 1;
        let (outer, right, left) = family(mirror);
        for i in 0..quarter {
            let ((w, x), (y, z)) = (left.join(a[i], b[i]), right.join(c[i], d[i]));
            ((a[i], c[i]), (b[i], d[i])) = (outer.join(w, y), outer.join(x, z));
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
