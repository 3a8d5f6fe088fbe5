//! The shared kernels on plain integers. ML-KEM needs its NTT on every back end.
//!
//! A vector here is two coefficients, the least that the last layer leaves together.

use super::field::Q;
use super::tables::{Constants, LAYERS, Tables, partners};
use crate::poly::{N, Poly};

const LANES: usize = 2;
type Vector = [i16; LANES];
type Sum = i32;

static TABLES: Tables = Tables::new(Q, LANES);

super::modular::modular_kernels!();
super::ntt::ntt_kernels!();
super::field::field_kernels!(TABLES);

/// Defines primitives that work on each lane, widened to 32 bits.
macro_rules! lanewise {
    ($($name:ident = |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $name(a: Vector, b: Vector) -> Vector {
            let lane = |$a: i32, $b: i32| $result as i16;
            [lane(a[0].into(), b[0].into()), lane(a[1].into(), b[1].into())]
        }
    )*};
}

lanewise! {
    add = |a, b| a.wrapping_add(b);
    sub = |a, b| a.wrapping_sub(b);
    mul_low = |a, b| a.wrapping_mul(b);
    mul_high = |a, b| a.wrapping_mul(b) >> 16;
    mul_round = |a, b| a.wrapping_mul(b).wrapping_add(1 << 14) >> 15;
}

fn load(lanes: &Vector) -> Vector {
    *lanes
}

fn store(lanes: &mut Vector, vector: Vector) {
    *lanes = vector;
}

fn splat(x: i16) -> Vector {
    [x; LANES]
}

fn swap_neighbours([a, b]: Vector) -> Vector {
    [b, a]
}

fn empty_sum() -> Sum {
    0
}

fn add_pair_products(sum: Sum, a: Vector, b: Vector) -> Sum {
    let product = |lane: usize| i32::from(a[lane]).wrapping_mul(b[lane].into());
    sum.wrapping_add(product(0)).wrapping_add(product(1))
}

fn halves(even: Sum, odd: Sum) -> (Vector, Vector) {
    ([even as i16, odd as i16], [(even >> 16) as i16, (odd >> 16) as i16])
}

/// No partners share a vector, so there is nothing for a shuffle to exchange.
fn transpose<const RUN: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
    (a, b)
}

fn zip(a: Vector, b: Vector) -> (Vector, Vector) {
    (a, b)
}

use zip as unzip;
