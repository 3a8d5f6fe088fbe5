//! The portable product: Karatsuba's trick on Toeplitz matrices, exact modulo 2^16.
//!
//! Multiplying by a polynomial is multiplying by a Toeplitz matrix. One of size `n` is stored as
//! its `2n` diagonals `t`, with entry `(i, j)` at `t[n + i - j]`. Split in four blocks, it needs
//! only three half-size products:
//!
//! ```text
//! | D U | | v0 |   | D (v0 + v1) + (U - D) v1 |
//! | L D | | v1 | = | D (v0 + v1) + (L - D) v0 |
//! ```
//!
//! Unlike the polynomial form, this one accumulates in place and needs no double-length results.

use super::{Multiplier, N, Poly, keep_rolled};
use crate::bytes::Zero;
use crate::ct::{SmallInt, for_eight};
use crate::target::COMPACT;

/// The size at which the schoolbook method takes over.
const BASE: usize = 32;

/// How many of its sums stay in registers: eight words, or four vectors.
const STRIP: usize = if COMPACT { 8 } else { BASE };
const GROUPS: usize = STRIP / 8;

/// The bits of a sum of `N / BASE` ternary coefficients, in two's complement.
const SECRET_BITS: usize = (N / BASE).ilog2() as usize + 2;

/// Sets `out` to the inner product of `secret` with the polynomials that `load` produces.
#[inline(never)]
pub(crate) fn dot<const K: usize>(
    mut load: impl FnMut(usize, &mut Poly),
    secret: &[Multiplier; K],
    out: &mut Poly,
) {
    let mut public = Poly::ZERO;
    out.fill(0);
    for (j, secret) in secret.iter().enumerate() {
        load(j, &mut public);
        multiply_add(&public, secret, out);
    }
}

/// Adds `public * secret` to `sum`.
#[inline(never)]
fn multiply_add(public: &Poly, secret: &Multiplier, sum: &mut Poly) {
    let mut vector = Poly::ZERO;
    for i in 0..N / 4 {
        [vector[i], vector[i + 64], vector[i + 128], vector[i + 192]] = secret.column(i);
    }
    // As x^256 = -1, the diagonals are `-public` followed by `public`.
    let diagonal = |quarter: usize, i: usize| {
        let c = public[quarter % 2 * (N / 2) + i];
        if quarter < 2 { c.wrapping_neg() } else { c }
    };
    split::<128>(diagonal, &mut vector.0, &mut sum.0, product_128);
}

fn product_128(t: &[i16], vector: &mut [i16], sum: &mut [i16]) {
    let t = &t[..256];
    split::<64>(|quarter, i| t[quarter * 64 + i], vector, sum, product_64);
}

fn product_64(t: &[i16], vector: &mut [i16], sum: &mut [i16]) {
    let t = &t[..128];
    split::<BASE>(|quarter, i| t[quarter * BASE + i], vector, sum, schoolbook);
}

/// One level of the recursion. `vector` is restored before it returns.
#[inline(always)]
fn split<const HALF: usize>(
    diagonal: impl Fn(usize, usize) -> i16,
    vector: &mut [i16],
    sum: &mut [i16],
    product: fn(&[i16], &mut [i16], &mut [i16]),
) {
    let (v0, v1) = vector[..2 * HALF].split_at_mut(HALF);
    let (sum0, sum1) = sum[..2 * HALF].split_at_mut(HALF);
    let mut block = [[0; HALF]; 2];

    // The shared product is added to `sum0` only; the steps around it copy it to `sum1`.
    for i in 0..HALF {
        block[0][i] = diagonal(1, i);
        block[1][i] = diagonal(2, i);
        v0[i] = v0[i].wrapping_add(v1[i]);
        sum1[i] = sum1[i].wrapping_sub(sum0[i]);
    }
    product(block.as_flattened(), v0, sum0);

    for i in 0..HALF {
        v0[i] = v0[i].wrapping_sub(v1[i]);
        sum1[i] = sum1[i].wrapping_add(sum0[i]);
        block[0][i] = diagonal(0, i).wrapping_sub(diagonal(1, i));
        block[1][i] = diagonal(1, i).wrapping_sub(diagonal(2, i));
    }
    product(block.as_flattened(), v1, sum0);

    let [first, second] = &mut block;
    for i in 0..HALF {
        first[i] = diagonal(2, i).wrapping_sub(diagonal(1, i));
        second[i] = diagonal(3, i).wrapping_sub(diagonal(2, i));
    }
    product(block.as_flattened(), v0, sum1);
}

#[inline(never)]
fn schoolbook(t: &[i16], vector: &mut [i16], sum: &mut [i16]) {
    let (t, vector) = (&t[..2 * BASE], &vector[..BASE]);
    for (strip, sum) in sum[..BASE].as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut running = *sum;
        // Columns that are eight apart read mostly the same vectors, so they go together.
        for first in 0..BASE / GROUPS {
            for j in (0..GROUPS).map(|group| first + 8 * group) {
                let v = SmallInt::<SECRET_BITS>::new(vector[j].into());
                let column = t[BASE + strip * STRIP - j..][..STRIP].as_chunks::<8>().0;
                for (sum, t) in running.as_chunks_mut::<8>().0.iter_mut().zip(column) {
                    for_eight!(i => sum[i] = sum[i].wrapping_add(v.times(t[i].into()) as i16));
                }
            }
            keep_rolled();
        }
        *sum = running;
    }
}
