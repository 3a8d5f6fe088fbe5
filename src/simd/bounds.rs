//! Shows that no input makes an NTT overflow.
//!
//! The real kernels and tables run on a model back end whose lanes hold worst-case magnitudes.
//! Only the three reductions are replaced, by formulas that [`reductions`] checks on every input.

use core::array::from_fn;
use core::cell::Cell;

use super::Scratch;
use super::product::GARNER;
use super::tables::{Constant, Constants, LAYERS, PRIMES, Tables, partners};
use crate::bytes::Zero;
use crate::poly::{MAX_COEFFICIENT, MAX_RANK, Multiplier, N, Operand, Poly};

/// In place of a magnitude: the lane is known only modulo 2^16.
const WRAPPED: i16 = i16::MIN;

std::thread_local! {
    /// The largest magnitude that has gone into a wrapping multiplication.
    static LARGEST_WRAPPING_FACTOR: Cell<i64> = const { Cell::new(0) };
}

/// The magnitude of a lane whose whole value is about to matter.
fn magnitude(lane: i16) -> i64 {
    assert_ne!(lane, WRAPPED, "a lane may overflow");
    lane.abs().into()
}

fn to_lane(magnitude: i64) -> i16 {
    magnitude.try_into().unwrap_or(WRAPPED)
}

fn largest(poly: &Poly) -> i64 {
    poly.iter().copied().map(magnitude).fold(0, i64::max)
}

/// Bounds `times` on any input of magnitude at most `x`.
fn times_bound(x: i64, constant: Constant, q: i16) -> i64 {
    let (value, quotient, q) =
        (i64::from(constant.value), i64::from(constant.quotient), i64::from(q));
    (x * ((value << 15) - quotient * q).abs() + (q << 14)) >> 15
}

/// Bounds `montgomery` on any sum of magnitude at most `sum`.
fn montgomery_bound(sum: i64, q: i16) -> i64 {
    assert!(sum <= i32::MAX.into(), "a 32-bit sum may overflow");
    (sum + (i64::from(q) << 15)) >> 16
}

/// The primitives of `kernels.rs` on magnitudes. Constants pass through with their signs.
macro_rules! model_primitives {
    () => {
        type Vector = [i16; LANES];
        type Sum = [i64; LANES / 2];

        fn load(lanes: &Vector) -> Vector {
            *lanes
        }

        fn store(lanes: &mut Vector, vector: Vector) {
            *lanes = vector;
        }

        fn splat(x: i16) -> Vector {
            [x; LANES]
        }

        fn add(a: Vector, b: Vector) -> Vector {
            from_fn(|i| to_lane(i64::from(a[i]).abs() + i64::from(b[i]).abs()))
        }

        fn sub(a: Vector, b: Vector) -> Vector {
            add(a, b)
        }

        fn mul_low(a: Vector, _: Vector) -> Vector {
            let so_far = LARGEST_WRAPPING_FACTOR.get();
            LARGEST_WRAPPING_FACTOR.set(a.into_iter().map(magnitude).fold(so_far, i64::max));
            splat(WRAPPED)
        }

        fn times(x: Vector, (values, quotients): (Vector, Vector), q: Vector) -> Vector {
            from_fn(|i| {
                let constant = Constant { value: values[i], quotient: quotients[i] };
                to_lane(times_bound(magnitude(x[i]), constant, q[i]))
            })
        }

        fn reduce(x: Vector, quotient: Vector, q: Vector) -> Vector {
            times(x, (splat(1), quotient), q)
        }

        fn empty_sum() -> Sum {
            [0; LANES / 2]
        }

        fn add_pair_products(sum: Sum, a: Vector, b: Vector) -> Sum {
            let product = |i: usize| magnitude(a[i]) * magnitude(b[i]);
            from_fn(|i| sum[i] + product(2 * i) + product(2 * i + 1))
        }

        fn montgomery(even: Sum, odd: Sum, _: Vector, q: Vector) -> Vector {
            from_fn(|i| to_lane(montgomery_bound([even, odd][i % 2][i / 2], q[i])))
        }

        fn swap_neighbours(a: Vector) -> Vector {
            from_fn(|i| a[i ^ 1])
        }

        /// `source` maps an output's vector and lane to the input's.
        fn shuffle(
            input: [Vector; 2],
            source: impl Fn(usize, usize) -> (usize, usize),
        ) -> (Vector, Vector) {
            let pick = |(vector, lane): (usize, usize)| input[vector][lane];
            (from_fn(|lane| pick(source(0, lane))), from_fn(|lane| pick(source(1, lane))))
        }

        fn zip(a: Vector, b: Vector) -> (Vector, Vector) {
            shuffle([a, b], |vector, lane| {
                (lane / 2 % 2, (lane & !6) + 4 * vector + (lane & 4) / 2)
            })
        }

        fn unzip(a: Vector, b: Vector) -> (Vector, Vector) {
            shuffle([a, b], |vector, lane| {
                (lane / 4 % 2, (lane & !6) + 2 * vector + (lane & 2) * 2)
            })
        }

        fn transpose<const RUN: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
            shuffle([a, b], |vector, lane| (lane / RUN % 2, (lane & !RUN) + vector * RUN))
        }
    };
}

macro_rules! analyse {
    ($($module:ident: $lanes:literal),*) => {$(
        mod $module {
            use super::*;

            const LANES: usize = $lanes;
            model_primitives!();
            crate::simd::ntt::ntt_kernels!();
            crate::simd::product::product_kernels!(#[cfg(test)]);

            fn worst_inputs() -> ([Operand; MAX_RANK], [Multiplier; MAX_RANK]) {
                let (mut public, mut secret) = (Operand::ZERO, Multiplier::ZERO);
                spectra(&Poly([MAX_COEFFICIENT; N]), &mut public);
                multiplier(&Poly([1; N]), &mut secret);
                ([public; MAX_RANK], [secret; MAX_RANK])
            }

            /// The bounds after `forward`, `accumulate` and `inverse`.
            fn stages(prime: usize) -> [i64; 3] {
                let ((public, secret), mut sum) = (worst_inputs(), Poly::ZERO);
                let term = |j: usize| (&public[j][prime], secret[j].twisted.each_ref().map(|side| &side[prime]));
                accumulate::<MAX_RANK>(term, &TABLES[prime], &mut sum);
                let accumulated = largest(&sum);
                inverse(from_mut(&mut sum), from_ref(&TABLES[prime]));
                [largest(&public[0][prime]), accumulated, largest(&sum)]
            }

            #[test]
            fn ntts_keep_their_stated_bounds() {
                for (prime, tables) in TABLES.iter().enumerate() {
                    let [spectrum, accumulated, _] = stages(prime);
                    assert!(spectrum < 15_100 && accumulated < 8_192, "{spectrum}, {accumulated}");
                    let mut sum = Poly([8_191; N]);
                    inverse(from_mut(&mut sum), from_ref(tables));
                    assert!(largest(&sum) < 11_600, "{}", largest(&sum));
                }
            }

            /// The true and the computed lift are congruent, so they are equal if they are close.
            #[test]
            fn inner_product_is_exact() {
                let (public, secret) = worst_inputs();
                LARGEST_WRAPPING_FACTOR.set(0);
                dot(public.each_ref(), &secret, &mut Poly([0; N]));
                let computed = LARGEST_WRAPPING_FACTOR.get();

                let largest_sum = (MAX_RANK * N) as i64 * i64::from(MAX_COEFFICIENT);
                let [.., first_residue] = stages(0);
                let actual = (largest_sum + first_residue) / i64::from(PRIMES[0]);
                assert!(computed > 0 && actual + computed < PRIMES[1].into(), "{actual}, {computed}");
            }

            /// ML-KEM takes NTTs of 12-bit fields, and multiplies a spectrum by such fields.
            #[test]
            fn the_field_keeps_its_stated_bounds() {
                let (tables, bytes, mut spectrum) = (&TABLES[0], Poly([4_095; N]), Poly::ZERO);
                forward(&bytes, from_ref(tables), from_mut(&mut spectrum));
                let spectrum = Poly([to_lane(largest(&spectrum)); N]);
                assert!(largest(&spectrum) < 19_500, "{}", largest(&spectrum));
                for (public, secret) in [(&bytes, &spectrum), (&spectrum, &bytes)] {
                    let (mut even, mut odd, mut sum) = (*secret, Poly::ZERO, Poly::ZERO);
                    twist(&mut even, &mut odd, &tables.twist, tables);
                    accumulate::<MAX_RANK>(|_| (public, [&even, &odd]), tables, &mut sum);
                    assert!(largest(&sum) < 8_192, "{}", largest(&sum));
                }
            }

            #[test]
            #[should_panic = "a lane may overflow"]
            fn an_overflow_is_noticed() {
                inverse(&mut [Poly([8_192; N])], from_ref(&TABLES[0]));
            }
        }
    )*};
}

analyse!(neon: 8, avx2: 16, avx512: 32);

/// The real reductions on one lane, against the formulas above.
mod reductions {
    use std::collections::BTreeSet;

    use super::*;

    type Vector = i16;
    type Sum = i32;

    crate::simd::modular::modular_kernels!();

    fn sub(a: i16, b: i16) -> i16 {
        a.wrapping_sub(b)
    }

    fn mul_low(a: i16, b: i16) -> i16 {
        a.wrapping_mul(b)
    }

    fn mul_high(a: i16, b: i16) -> i16 {
        ((i32::from(a) * i32::from(b)) >> 16) as i16
    }

    fn mul_round(a: i16, b: i16) -> i16 {
        ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16
    }

    fn halves(even: i32, _: i32) -> (i16, i16) {
        (even as i16, (even >> 16) as i16)
    }

    /// Every constant that a kernel multiplies by. The vector width changes only their order.
    fn constants(tables: &Tables) -> BTreeSet<(i16, i16)> {
        fn pairs<const LEN: usize>(constants: &Constants<LEN>) -> impl Iterator<Item = (i16, i16)> {
            constants.values.into_iter().zip(constants.quotients)
        }
        let garner = (tables.q == PRIMES[1]).then_some(GARNER);
        let single = [tables.one, tables.scale].into_iter().chain(garner);
        let twiddles = tables.forward.iter().chain(&tables.inverse).flat_map(pairs);
        twiddles.chain(pairs(&tables.twist)).chain(single.map(|f| (f.value, f.quotient))).collect()
    }

    #[test]
    fn times_is_right_for_every_constant_and_input() {
        for q in PRIMES {
            for (value, quotient) in constants(&Tables::new(q, 16)) {
                for x in i16::MIN..=i16::MAX {
                    let product = i32::from(times(x, (value, quotient), q));
                    let bound = times_bound(i64::from(x).abs(), Constant { value, quotient }, q);
                    assert!(i64::from(product.abs()) <= bound, "{x} * {value} mod {q}");
                    assert_eq!((i32::from(x) * i32::from(value) - product) % i32::from(q), 0);
                }
            }
        }
    }

    #[test]
    fn reduce_is_times_one() {
        for q in PRIMES {
            let quotient = Tables::new(q, 16).one.quotient;
            for x in i16::MIN..=i16::MAX {
                assert_eq!(reduce(x, quotient, q), times(x, (1, quotient), q));
            }
        }
    }

    /// The high half is only added to the result, so a few values of it stand for all.
    #[test]
    fn montgomery_is_right_for_every_low_half() {
        for q in PRIMES {
            let q_inverse = Tables::new(q, 16).q_inverse;
            for high in [-30_000, -1, 0, 1, 30_000] {
                for sum in (high << 16)..((high + 1) << 16) {
                    let (reduced, sum) =
                        (i64::from(montgomery(sum, 0, q_inverse, q)), i64::from(sum));
                    assert!(reduced.abs() <= montgomery_bound(sum.abs(), q), "{sum} mod {q}");
                    assert_eq!(((reduced << 16) - sum) % i64::from(q), 0);
                }
            }
        }
    }
}
