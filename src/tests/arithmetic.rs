//! Each back end's products and packing, against the definitions.

use std::vec::Vec;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::backends;
use crate::bytes::Zero;
use crate::poly::pack::{Bits, Width};
use crate::poly::{MAX_COEFFICIENT, Multiplier, N, Operand, Poly};

fn schoolbook(terms: &[(Vec<i16>, Vec<i16>)]) -> [i16; N] {
    let mut sum = [0i32; N];
    for (a, b) in terms {
        for (i, &a) in a.iter().enumerate() {
            for (j, &b) in b.iter().enumerate() {
                sum[(i + j) % N] += i32::from(a * b) * if i + j < N { 1 } else { -1 };
            }
        }
    }
    sum.map(|c| c as i16)
}

fn check_products<const K: usize>(terms: &[(Vec<i16>, Vec<i16>)]) {
    let expected = schoolbook(&terms[..K]);
    let poly = |coefficients: &[i16]| Poly(coefficients.try_into().unwrap());
    for backend in backends() {
        let (mut public, mut secret) = ([Operand::ZERO; K], [Multiplier::ZERO; K]);
        let mut packed = [Zero::ZERO; K];
        for j in 0..K {
            backend.pack::<Bits<11>>(&poly(&terms[j].0), &mut packed[j]);
            backend.operand::<Bits<11>>(&packed[j], &mut public[j]);
            backend.multiplier(&poly(&terms[j].1), &mut secret[j]);
        }
        let mut product = Poly([99; N]);
        backend.dot(public.each_ref(), &secret, &mut product);
        assert_eq!(product.0, expected, "{}", backend.name());
        backend.dot_packed::<Bits<11>, K>(packed.each_ref(), &secret, &mut product);
        assert_eq!(product.0, expected, "{}", backend.name());
    }
}

fn check_packing<W: Width>(coefficients: &[i16]) {
    let mut expected = std::vec![0; W::LEN];
    for t in 0..N * W::BITS {
        expected[t / 8] |= ((coefficients[t / W::BITS] >> (t % W::BITS) & 1) as u8) << (t % 8);
    }
    let spare = 16 - W::BITS;
    for backend in backends() {
        let mut poly = Poly(coefficients.try_into().unwrap());
        let (unsigned, centred) =
            (poly.map(|c| c & ((1 << W::BITS) - 1)), poly.map(|c| c << spare >> spare));
        let mut bytes = [W::Packed::ZERO; 2];
        bytes.iter_mut().for_each(|bytes| bytes.as_mut().fill(0xA5));
        let [bytes, beyond] = &mut bytes;
        backend.pack::<W>(&poly, bytes);
        assert_eq!(bytes.as_ref(), expected, "{} at {} bits", backend.name(), W::BITS);
        assert!(beyond.as_ref().iter().all(|&byte| byte == 0xA5));
        backend.unpack::<W>(bytes, &mut poly);
        assert_eq!(poly.0, unsigned, "{} at {} bits", backend.name(), W::BITS);
        crate::poly::pack::unpack_centred::<W>(bytes, &mut poly);
        assert_eq!(poly.0, centred, "{} at {} bits", backend.name(), W::BITS);
    }
}

/// Anywhere in the range, or only at its ends.
fn polynomial(low: i16, high: i16) -> impl Strategy<Value = Vec<i16>> {
    use proptest::collection::vec;
    prop_oneof![vec(low..=high, N), vec(prop_oneof![Just(low), Just(high)], N)]
}

#[test]
fn the_largest_sums_are_exact() {
    for public in [-MAX_COEFFICIENT, MAX_COEFFICIENT - 1] {
        for secret in [-1, 1] {
            check_products::<4>(&std::vec![(std::vec![public; N], std::vec![secret; N]); 4]);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn products_match_schoolbook(
        terms in proptest::collection::vec((polynomial(-MAX_COEFFICIENT, MAX_COEFFICIENT - 1), polynomial(-1, 1)), 4),
    ) {
        check_products::<1>(&terms);
        check_products::<2>(&terms);
        check_products::<3>(&terms);
        check_products::<4>(&terms);
    }

    #[test]
    fn packing_matches_the_bit_layout(coefficients in polynomial(i16::MIN, i16::MAX)) {
        macro_rules! at_widths {
            ($($bits:literal)*) => { $(check_packing::<Bits<$bits>>(&coefficients);)* };
        }
        at_widths!(1 2 3 4 5 6 7 8 9 10 11 12);
    }
}
