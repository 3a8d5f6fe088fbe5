//! Exact inner products from NTTs under two primes.

use super::tables::{Constant, PRIMES, power};

/// The inverse of the first prime modulo the second.
pub(super) const GARNER: Constant = {
    let (first, second) = (PRIMES[0] as i32, PRIMES[1] as i32);
    Constant::new(power(first, second as usize - 2, second), second)
};

macro_rules! product_kernels {
    (#[$isa:meta]) => {
        static TABLES: [Tables; 2] = [Tables::new(PRIMES[0], LANES), Tables::new(PRIMES[1], LANES)];

        #[$isa]
        fn spectra(poly: &Poly, operand: &mut Operand) {
            for (spectrum, tables) in operand.iter_mut().zip(&TABLES) {
                forward(poly, tables, spectrum);
            }
        }

        #[$isa]
        pub(super) fn multiplier(poly: &Poly, multiplier: &mut Multiplier) {
            for (twisted, tables) in multiplier.twisted.iter_mut().zip(&TABLES) {
                forward(poly, tables, &mut twisted[0]);
                twist(twisted, &tables.twist, tables);
            }
        }

        #[$isa]
        pub(super) fn dot<const K: usize>(
            public: [&Operand; K],
            secret: &[Multiplier; K],
            out: &mut Poly,
        ) {
            let mut second = Poly::ZERO;
            for (prime, residue) in [&mut *out, &mut second].into_iter().enumerate() {
                let term = |j: usize| (&public[j][prime], &secret[j].twisted[prime]);
                accumulate::<K>(term, &TABLES[prime], residue);
                inverse(residue, &TABLES[prime]);
            }

            // Garner's formula: the sum is `first + PRIMES[0] * lift`, here modulo 2^16. The true
            // lift is within 319 of zero and the computed one within 450, so they are equal.
            let garner = (splat(GARNER.value), splat(GARNER.quotient));
            for i in 0..VECTORS {
                let first = load_at(out, i);
                let lift = times(sub(load_at(&second, i), first), garner, splat(PRIMES[1]));
                store_at(out, i, add(first, mul_low(lift, splat(PRIMES[0]))));
            }
        }
    };
}

pub(crate) use product_kernels;
