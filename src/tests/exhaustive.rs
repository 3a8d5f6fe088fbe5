//! The small functions on all of their inputs.

use core::array::from_fn;

use super::backends;
use crate::bytes::{Bytes, Zero};
use crate::ct;
use crate::kem::encoding::{add_message, decode};
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly, round};
use crate::sampler::{fixed_weight, gaussian, sparse_cbd};

fn bit(bytes: &[u8], index: usize) -> i16 {
    i16::from(bytes[index / 8] >> (index % 8) & 1)
}

/// Coefficients arrive unreduced, so this covers every `i16` and not only `Z_Q`.
#[test]
fn rounding() {
    for from in 1..=11 {
        for to in 1..=from {
            let (q, m) = (1 << from, 1 << to);
            for c in i16::MIN..=i16::MAX {
                let expected = (i32::from(c) + q / (2 * m)).rem_euclid(q) / (q / m);
                assert_eq!(
                    i32::from(round(c, from, to)).rem_euclid(m),
                    expected,
                    "{c}: {q} to {m}"
                );
            }
        }
    }
}

#[test]
fn rounding_while_packing() {
    fn check<From: Width, To: Width>() {
        for (backend, first) in
            backends().flat_map(|b| (i16::MIN..=i16::MAX).step_by(N).map(move |first| (b, first)))
        {
            let (poly, mut packed, mut read) =
                (Poly(from_fn(|c| first + c as i16)), To::Packed::ZERO, Poly::ZERO);
            backend.pack_rounded::<From, To>(&poly, &mut packed);
            backend.unpack::<To>(&packed, &mut read);
            assert_eq!(
                read.0,
                poly.map(|c| round(c, From::BITS, To::BITS) & ((1 << To::BITS) - 1))
            );
        }
    }
    check::<Bits<10>, Bits<3>>();
    check::<Bits<10>, Bits<5>>();
    check::<Bits<10>, Bits<8>>();
    check::<Bits<11>, Bits<4>>();
    check::<Bits<11>, Bits<7>>();
    check::<Bits<11>, Bits<9>>();
}

/// What a core with no multiplier runs. It is linear in `x`.
#[test]
fn multiplying_by_masks() {
    fn check<const WIDTH: usize>() {
        for value in -(1 << (WIDTH - 1))..1 << (WIDTH - 1) {
            for x in (0..32).map(|bit| 1 << bit).chain([0, -1]) {
                assert_eq!(
                    ct::SmallInt::<WIDTH, false>::new(value).times(x),
                    value.wrapping_mul(x)
                );
            }
        }
    }
    check::<5>();
    check::<10>();
}

#[test]
fn scaling_of_every_word_in_every_position() {
    for (c, word) in (0..N).flat_map(|c| (0..=u16::MAX).map(move |word| (c, word))) {
        let product = usize::from(word) * (N - c);
        let expected = ((product / 65536) as u8, u8::from(product % 65536 < 65536 % (N - c)));
        assert_eq!(fixed_weight::scale::<false>(word.to_le_bytes(), c), expected);
        assert_eq!(fixed_weight::scale::<true>(word.to_le_bytes(), c), expected, "compact");
    }
}

#[test]
fn gaussian_circuit_on_every_draw_in_every_position() {
    for backend in backends() {
        for first in 0..1024 {
            let draw = |c: usize| (first + 37 * c) % 1024;
            let stream = from_fn(|at| {
                (0..8).map(|lane| ((draw(at / 10 * 8 + lane) >> (at % 10) & 1) as u8) << lane).sum()
            });
            let expected = from_fn(|c| {
                let u = draw(c) % 512;
                let magnitude = i16::from(u >= 191) + i16::from(u >= 438) + i16::from(u >= 505);
                (if draw(c) >= 512 { -magnitude } else { magnitude }) - 100
            });
            let mut sum = Poly([100; N]);
            gaussian::subtract(backend, &stream, &mut sum);
            assert_eq!(sum.0, expected);
            let mut compact = Poly([100; N]);
            gaussian::subtract_by_eights(&stream, &mut compact);
            assert_eq!(compact.0, expected);
        }
    }
}

#[test]
fn sparse_cbd_on_every_draw_in_every_position() {
    fn check<W: Width>(formula: fn([i16; 4]) -> i16) {
        for backend in backends() {
            for first in 0..1 << W::BITS {
                let draw_bit = |c: usize, j: usize| ((first + 3 * c) >> j & 1) as u8;
                let (mut stream, mut poly) = (W::Packed::ZERO, Poly::ZERO);
                for t in 0..N * W::BITS {
                    stream.as_mut()[t / 8] |= draw_bit(t / W::BITS, t % W::BITS) << (t % 8);
                }
                sparse_cbd::sample::<W>(backend, &stream, &mut poly);
                assert_eq!(poly.0, from_fn(|c| formula(from_fn(|j| draw_bit(c, j).into()))));
            }
        }
    }
    check::<Bits<3>>(|[b0, b1, b2, _]| (b0 & b1) * (1 - 2 * b2));
    check::<Bits<4>>(|[b0, b1, b2, b3]| ((b0 | b1) & b2) * (1 - 2 * b3));
    check::<Bits<2>>(|[b0, b1, ..]| b0 - b1);
}

#[test]
fn encoding_of_both_bits_in_every_position() {
    fn check<M: Bytes>(one: i16) {
        for backend in backends() {
            for position in 0..8 * M::LEN {
                let mut message = M::ZERO;
                message.as_mut()[position / 8] = 1 << (position % 8);
                let mut sum = Poly([7; N]);
                add_message::<Bits<10>, M>(backend, &message, &mut sum);
                assert_eq!(sum.0, from_fn(|c| 7 + one * bit(message.as_ref(), c % (8 * M::LEN))));
            }
        }
    }
    check::<[u8; 32]>(512);
    check::<[u8; 16]>(511);
}

#[test]
fn plain_decoding_of_every_coefficient() {
    for backend in backends() {
        let decoders: [fn(_, &mut _, &mut _); 2] = [decode::<Bits<8>, _>, decode::<Bits<9>, _>];
        for (decode, p) in decoders.into_iter().zip([256, 512]) {
            for first in (i16::MIN..=i16::MAX).step_by(N) {
                let noisy = Poly(from_fn(|c| first + c as i16));
                let mut message = [0; 32];
                decode(backend, &mut { noisy }, &mut message);
                for (t, &v) in noisy.iter().enumerate() {
                    let expected = (i32::from(v) + p / 4).rem_euclid(p) / (p / 2);
                    assert_eq!(i32::from(bit(&message, t)), expected, "{v} mod {p}");
                }
            }
        }
    }
}

#[test]
fn d2_decoding_of_every_pair() {
    for backend in backends() {
        for (first, start) in (0..256).flat_map(|first| [(first, 0), (first, 128)]) {
            let pair = |t: usize| [first, start + t as i16];
            // The bits above the modulus must not matter.
            let noisy = from_fn(|c| pair(c % 128)[c / 128] | ((c as i16 * 77 + first) << 8));
            let mut message = [0; 16];
            decode::<Bits<8>, _>(backend, &mut Poly(noisy), &mut message);
            #[cfg(feature = "hiding")]
            {
                let (order, mut in_order) = (from_fn(|c| !(c as u8)), [0xFF; 16]);
                crate::kem::encoding::decode_in_order::<Bits<8>, _>(
                    &Poly(noisy),
                    &order,
                    &mut in_order,
                );
                assert_eq!(in_order, message);
            }
            for t in 0..128 {
                let [a, b] = pair(t);
                let distance = (a - 128).abs() + (b - 128).abs();
                let expected = distance < 128 || distance == 128 && a < 128 && b < 128;
                assert_eq!(bit(&message, t), expected.into(), "({a}, {b})");
            }
        }
    }
}

/// Two differences must not cancel, or a forged ciphertext could pass for its re-encryption.
#[test]
fn comparison_sees_every_pair_of_differences() {
    let original = [0x5A; 40];
    assert!(bool::from(ct::equal(&original, &original)));
    for second in 0..8 * original.len() {
        for first in 0..second {
            let mut changed = original;
            changed[first / 8] ^= 1 << (first % 8);
            changed[second / 8] ^= 1 << (second % 8);
            assert!(!bool::from(ct::equal(&original, &changed)), "bits {first} and {second}");
        }
    }
}
