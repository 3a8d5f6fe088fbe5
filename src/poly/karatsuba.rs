//! The portable product: Karatsuba's trick on Toeplitz matrices, exact modulo 2^16.
//!
//! Multiplying by a polynomial is multiplying by a Toeplitz matrix. One of size `n` is stored as
//! its `2n` diagonals `t`, with entry `(i, j)` at `t[n + i - j]`. Split in four blocks, it needs
//! only three half-size products:
//!
//! ```text
//! | D U | | v0 |   | D (v0 + v1) + (U - D) v1    |
//! | L D | | v1 | = | D (v0 + v1) + (D - L) (-v0) |
//! ```
//!
//! Unlike the polynomial form, this one works in place and needs no double-length results.

use core::hint::black_box;

use bytemuck::must_cast_mut as regroup;

use super::{Multiplier, N, Poly, keep_rolled};
use crate::bytes::Zero;
use crate::ct::{SmallInt, for_eight};

/// The size at which the schoolbook method takes over.
const BASE: usize = 32;

/// The bits of a sum of `N / BASE` ternary coefficients, in two's complement.
const SECRET_BITS: usize = (N / BASE).ilog2() as usize + 2;
const _: () = assert!(N / BASE < 1 << (SECRET_BITS - 1));

/// Sets `out` to the inner product of `secret` with the polynomials that `load` produces.
#[inline(never)]
pub(crate) fn dot<const COMPACT: bool, const K: usize>(
    mut load: impl FnMut(usize, &mut Poly),
    secret: &[Multiplier; K],
    out: &mut Poly,
) {
    let mut public = Poly::ZERO;
    out.fill(0);
    for (j, secret) in secret.iter().enumerate() {
        load(j, &mut public);
        multiply_add::<COMPACT>(&mut public, secret, out);
    }
}

/// Adds `public * secret` to `sum`, and spoils `public`.
#[inline(never)]
fn multiply_add<const COMPACT: bool>(public: &mut Poly, secret: &Multiplier, sum: &mut Poly) {
    let mut vector = Poly::ZERO;
    for i in 0..N / 4 {
        [vector[i], vector[i + 64], vector[i + 128], vector[i + 192]] = secret.column(i);
    }
    let public: &mut Halves<128> = regroup(&mut public.0);
    split(public, regroup(&mut vector.0), regroup(&mut sum.0), product_128::<COMPACT>);
}

#[inline(never)]
fn product_128<const COMPACT: bool>(
    t: &mut Halves<128>,
    vector: &mut [i16; 128],
    sum: &mut [i16; 128],
) {
    split(regroup::<_, Quarters<64>>(t), regroup(vector), regroup(sum), product_64::<COMPACT>);
}

#[inline(never)]
fn product_64<const COMPACT: bool>(
    t: &mut Halves<64>,
    vector: &mut [i16; 64],
    sum: &mut [i16; 64],
) {
    // As many sums as stay in registers: eight words, or four vectors.
    let base = if COMPACT { schoolbook::<8> } else { schoolbook::<BASE> };
    split(regroup::<_, Quarters<BASE>>(t), regroup(vector), regroup(sum), base);
}

type Halves<const LEN: usize> = [[i16; LEN]; 2];
type Quarters<const LEN: usize> = [[i16; LEN]; 4];

/// What a matrix holds, in the order of its turns.
#[derive(Clone, Copy)]
enum Stage {
    /// `D`.
    Shared,
    /// `U - D`.
    Upper,
    /// `D - L`.
    Lower,
    Finished,
}

/// A matrix that turns into each of its three blocks, of size `HALF`.
trait Matrix<const HALF: usize> {
    /// Takes place `i` of every part from the stage before to this one.
    fn advance(&mut self, stage: Stage, i: usize);

    fn block(&mut self, stage: Stage) -> &mut Halves<HALF>;
}

/// Any diagonals. They are restored at the end.
impl<const HALF: usize> Matrix<HALF> for Quarters<HALF> {
    #[inline(always)]
    fn advance(&mut self, stage: Stage, i: usize) {
        let [a, b, c, d] = self;
        match stage {
            Stage::Shared | Stage::Lower => {}
            Stage::Upper => {
                a[i] = a[i].wrapping_sub(b[i]);
                b[i] = b[i].wrapping_sub(c[i]);
                c[i] = c[i].wrapping_sub(d[i]);
            }
            Stage::Finished => {
                c[i] = c[i].wrapping_add(d[i]);
                b[i] = b[i].wrapping_add(c[i]);
                a[i] = a[i].wrapping_add(b[i]);
            }
        }
    }

    #[inline(always)]
    fn block(&mut self, stage: Stage) -> &mut Halves<HALF> {
        match (stage, self) {
            (Stage::Upper, [block @ .., _, _]) | (_, [_, block @ .., _]) => block,
        }
    }
}

/// A polynomial `p`. As `x^256 = -1`, its diagonals are `-p` followed by `p`.
impl Matrix<{ N / 2 }> for Halves<{ N / 2 }> {
    #[inline(always)]
    fn advance(&mut self, stage: Stage, i: usize) {
        let (a, b) = (self[0][i], self[1][i]);
        (self[0][i], self[1][i]) = match stage {
            Stage::Shared => (b.wrapping_neg(), a),
            Stage::Upper => (a.wrapping_add(b).wrapping_neg(), a.wrapping_sub(b)),
            Stage::Lower => (b, a.wrapping_neg()),
            Stage::Finished => (a, b),
        };
    }

    #[inline(always)]
    fn block(&mut self, _: Stage) -> &mut Self {
        self
    }
}

/// One level of the recursion. The vector is restored before it returns.
#[inline(always)]
fn split<const HALF: usize>(
    matrix: &mut impl Matrix<HALF>,
    [v0, v1]: &mut Halves<HALF>,
    [sum0, sum1]: &mut Halves<HALF>,
    product: impl Fn(&mut Halves<HALF>, &mut [i16; HALF], &mut [i16; HALF]),
) {
    // The shared product is added to `sum0` only; the steps around it copy it to `sum1`.
    for i in 0..HALF {
        matrix.advance(Stage::Shared, i);
        v0[i] = v0[i].wrapping_add(v1[i]);
        sum1[i] = sum1[i].wrapping_sub(sum0[i]);
    }
    product(matrix.block(Stage::Shared), v0, sum0);

    for i in 0..HALF {
        matrix.advance(Stage::Upper, i);
        v0[i] = v1[i].wrapping_sub(v0[i]);
        sum1[i] = sum1[i].wrapping_add(sum0[i]);
    }
    product(matrix.block(Stage::Upper), v1, sum0);

    (0..HALF).for_each(|i| matrix.advance(Stage::Lower, i));
    product(matrix.block(Stage::Lower), v0, sum1);

    for (i, v) in v0.iter_mut().enumerate() {
        matrix.advance(Stage::Finished, i);
        *v = v.wrapping_neg();
    }
}

#[inline(never)]
fn schoolbook<const STRIP: usize>(
    t: &mut Halves<BASE>,
    vector: &mut [i16; BASE],
    sum: &mut [i16; BASE],
) {
    let (t, groups) = (t.as_flattened(), STRIP / 8);
    for (strip, sum) in sum.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let mut running = *sum;
        // Columns that are eight apart read mostly the same vectors, so they go together.
        for first in 0..const { BASE * 8 / STRIP } {
            for j in (0..groups).map(|group| first + 8 * group) {
                let v = SmallInt::<SECRET_BITS>::new(vector[j].into());
                let column = t[BASE + strip * STRIP - j..][..STRIP].as_chunks::<8>().0;
                for (sum, t) in running.as_chunks_mut::<8>().0.iter_mut().zip(column) {
                    // From an address in sight, a Cortex-M0 takes two instructions for each load.
                    let t = if STRIP == 8 { black_box(t) } else { t };
                    for_eight!(i => sum[i] = sum[i].wrapping_add(v.times(t[i].into()) as i16));
                }
            }
            keep_rolled();
        }
        *sum = running;
    }
}
