//! Exact inner products from NTTs under two primes.

use super::tables::{Constant, PRIMES, power};

/// The inverse of the first prime modulo the second.
pub(super) const GARNER: Constant = {
    let (first, second) = (PRIMES[0] as i32, PRIMES[1] as i32);
    Constant::new(power(first, second as usize - 2, second), second)
};

macro_rules! product_kernels {
    (#[$isa:meta]) => {
        use core::array::{from_mut, from_ref};

        static TABLES: [Tables; 2] = [Tables::new(PRIMES[0], LANES), Tables::new(PRIMES[1], LANES)];

        /// Whether the registers hold a polynomial under both primes at once.
        const SIDE_BY_SIDE: bool = LANES >= 32;

        #[inline]
        #[$isa]
        fn spectra(poly: &Poly, out: &mut [Poly; 2]) {
            if SIDE_BY_SIDE {
                forward(poly, &TABLES, out);
            } else {
                forward(poly, from_ref(&TABLES[0]), from_mut(&mut out[0]));
                forward(poly, from_ref(&TABLES[1]), from_mut(&mut out[1]));
            }
        }

        #[$isa]
        pub(super) fn multiplier(poly: &Poly, multiplier: &mut Multiplier) {
            let [even, odd] = &mut multiplier.twisted;
            spectra(poly, even);
            for prime in 0..2 {
                twist(&mut even[prime], &mut odd[prime], &TABLES[prime].twist, &TABLES[prime]);
            }
        }

        #[$isa]
        pub(super) fn dot<const K: usize>(
            public: [&[Poly; 2]; K],
            secret: &[Multiplier; K],
            out: &mut Poly,
        ) {
            let mut residues = Scratch::<[Poly; 2]>::NEW;
            let residues = &mut *residues;
            for (prime, residue) in residues.iter_mut().enumerate() {
                let term = |j: usize| {
                    (
                        &public[j][prime],
                        [&secret[j].twisted[0][prime], &secret[j].twisted[1][prime]],
                    )
                };
                accumulate::<K>(term, &TABLES[prime], residue);
            }
            if SIDE_BY_SIDE {
                inverse(residues, &TABLES);
            } else {
                inverse(from_mut(&mut residues[0]), from_ref(&TABLES[0]));
                inverse(from_mut(&mut residues[1]), from_ref(&TABLES[1]));
            }

            // Garner's formula: the sum is `first + PRIMES[0] * lift`, here modulo 2^16. The true
            // lift is within 319 of zero and the computed one within 450, so they are equal.
            let garner = (splat(GARNER.value), splat(GARNER.quotient));
            for i in 0..VECTORS {
                let first = load_at(&residues[0], i);
                let lift = times(sub(load_at(&residues[1], i), first), garner, splat(PRIMES[1]));
                store_at(out, i, add(first, mul_low(lift, splat(PRIMES[0]))));
            }
        }
    };
}

pub(crate) use product_kernels;
