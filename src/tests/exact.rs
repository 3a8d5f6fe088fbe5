//! Products and packing on a basis, which settles every input.
//!
//! Nothing overflows (see `simd/bounds.rs` and `poly/ntt.rs`), so each product is bilinear under its
//! modulus and is fixed by what it does to pairs of monomials. Packing only moves bits, and is fixed
//! by what it does to each one.

use std::vec::Vec;

use super::backends;
use crate::bytes::Zero;
use crate::poly::pack::{Bits, Width};
use crate::poly::{MAX_COEFFICIENT, Multiplier, N, Operand, Poly, karatsuba, ntt};
use crate::simd::Backend;

/// `c x^power`.
fn monomial(c: i16, power: usize) -> Poly {
    let mut poly = Poly::ZERO;
    poly[power % N] = if power < N { c } else { -c };
    poly
}

/// The coefficients of the public and the secret monomial.
///
/// Results are seen only modulo 2^16, so one that is off by `2^16 k` passes the first pair. The second
/// is then off by `2^26 k - j M` for the odd modulus `M` and `|j| <= 512`, which passes only if `j`,
/// and with it `k`, is zero.
const SCALES: [(i16, i16); 2] = [(1, 1), (-MAX_COEFFICIENT, -1)];

fn check_monomials<P, S>(
    label: &str,
    scales: &[(i16, i16)],
    (public, secret): (impl Fn(&Poly) -> P, impl Fn(&Poly) -> S),
    multiply: impl Fn(&P, &S, &mut Poly),
) {
    let mut product = Poly::ZERO;
    for &(a, b) in scales {
        let secrets: Vec<S> = (0..N).map(|j| secret(&monomial(b, j))).collect();
        for i in 0..N {
            let public = public(&monomial(a, i));
            for (j, secret) in secrets.iter().enumerate() {
                multiply(&public, secret, &mut product);
                assert!(
                    product.0 == monomial(a * b, i + j).0,
                    "{label}: {a} x^{i} times {b} x^{j}"
                );
            }
        }
    }
}

fn multiplier(backend: Backend, poly: &Poly) -> [Multiplier; 1] {
    let mut multiplier = [Multiplier::ZERO];
    backend.multiplier(poly, &mut multiplier[0]);
    multiplier
}

#[test]
fn vector_products_of_all_monomials() {
    for backend in backends().filter(|backend| backend.name() != "portable") {
        let operand = |poly: &Poly| {
            let (mut packed, mut operand) = (Zero::ZERO, Operand::ZERO);
            backend.pack::<Bits<11>>(poly, &mut packed);
            backend.operand::<Bits<11>>(&packed, &mut operand);
            operand
        };
        let prepare = (operand, |poly: &Poly| multiplier(backend, poly));
        check_monomials(backend.name(), &SCALES, prepare, |a, s, out| backend.dot([a], s, out));
    }
}

#[test]
fn arm_ntt_products_of_all_monomials() {
    let prepare = (|poly: &Poly| *poly, |poly: &Poly| multiplier(Backend::widest(0), poly));
    check_monomials("ntt", &SCALES, prepare, |a, s, out| ntt::dot(|_, out| *out = *a, s, out));
}

/// Its modulus is 2^16 itself, so one scale shows everything.
#[test]
fn karatsuba_products_of_all_monomials() {
    let prepare = (|poly: &Poly| *poly, |poly: &Poly| multiplier(Backend::widest(0), poly));
    check_monomials("karatsuba", &[(1, -1)], prepare, |a, s, out| {
        karatsuba::dot::<false, 1>(|_, out| *out = *a, s, out)
    });
    check_monomials("compact karatsuba", &[(1, -1)], prepare, |a, s, out| {
        karatsuba::dot::<true, 1>(|_, out| *out = *a, s, out)
    });
}

#[test]
#[cfg(feature = "ml-kem")]
fn field_products_of_all_monomials() {
    use crate::simd::field::Q;

    for backend in backends() {
        let spectrum = |poly: &Poly| {
            let mut spectrum = Poly::ZERO;
            backend.field_ntt(poly, &mut spectrum);
            spectrum
        };
        let twisted = |poly: &Poly| {
            let mut pair = [spectrum(poly), Poly::ZERO];
            backend.field_twist(&mut pair);
            [pair]
        };
        check_monomials(backend.name(), &[(1, 1)], (spectrum, twisted), |a, s, out| {
            backend.field_dot([a], s, out);
            backend.field_inverse_ntt(out);
            out.apply(|c| (c + Q / 2).rem_euclid(Q) - Q / 2);
        });
    }
}

fn check_single_bits<W: Width>(
    backend: Backend,
    read_centred: Option<fn(Backend, &W::Packed, &mut Poly)>,
) {
    for (c, bit) in (0..N).flat_map(|c| (0..16).map(move |bit| (c, bit))) {
        let label = (backend.name(), W::BITS, c, bit);
        let (mut expected, mut packed, mut read) =
            (W::Packed::ZERO, W::Packed::ZERO, Poly([-1; N]));
        packed.as_mut().fill(0xFF);
        backend.pack::<W>(&monomial((1u16 << bit) as i16, c), &mut packed);
        if bit < W::BITS {
            let at = c * W::BITS + bit;
            expected.as_mut()[at / 8] = 1 << (at % 8);
            backend.unpack::<W>(&expected, &mut read);
            assert!(read.0 == monomial(1 << bit, c).0, "{label:?}");
            if let Some(read_centred) = read_centred {
                read_centred(backend, &expected, &mut read);
                let sign = if bit == W::BITS - 1 { -1 } else { 1 };
                assert!(read.0 == monomial(sign << bit, c).0, "{label:?}, centred");
            }
        }
        assert!(packed == expected, "{label:?}");
    }
}

/// Products are the only readers of centred fields, so this multiplies by one.
fn times_one<W: Width>(backend: Backend, packed: &W::Packed, out: &mut Poly) {
    backend.dot_packed::<W, 1>([packed], &multiplier(backend, &monomial(1, 0)), out);
}

#[test]
fn packing_of_every_bit_at_every_width() {
    for backend in backends() {
        macro_rules! at_widths {
            ($($bits:literal)*) => { $(check_single_bits::<Bits<$bits>>(backend, Some(times_one::<Bits<$bits>>));)* };
        }
        at_widths!(1 2 3 4 5 6 7 8 9 10 11);
        check_single_bits::<Bits<12>>(backend, None);
    }
}
