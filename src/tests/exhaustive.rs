//! The small functions on all of their inputs.

use core::array::from_fn;

use super::backends;
use crate::ct;
use crate::kem::encoding::{add_message, decode};
use crate::params::Encoding;
use crate::poly::pack::Bits;
use crate::poly::{N, Poly, round};
use crate::sampler::{gaussian, sparse_cbd};
use crate::wipe::Zero;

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
                100 + if draw(c) >= 512 { -magnitude } else { magnitude }
            });
            let mut sum = Poly([100; N]);
            gaussian::add_to(backend, &stream, &mut sum);
            assert_eq!(sum.0, expected);
        }
    }
}

#[test]
fn sparse_cbd_on_every_draw_in_every_position() {
    type Formula = fn([i16; 4]) -> i16;
    let formulas: [(usize, usize, Formula); 3] = [
        (2, 3, |[b0, b1, b2, _]| (b0 & b1) * (1 - 2 * b2)),
        (3, 4, |[b0, b1, b2, b3]| ((b0 | b1) & b2) * (1 - 2 * b3)),
        (4, 2, |[b0, b1, ..]| b0 - b1),
    ];
    for backend in backends() {
        for (r, width, formula) in formulas {
            for first in 0..1 << width {
                let draw_bit = |c: usize, j: usize| ((first + 3 * c) >> j & 1) as u8;
                let stream = from_fn(|at| {
                    (8 * at..8 * at + 8).map(|t| draw_bit(t / width, t % width) << (t % 8)).sum()
                });
                let mut poly = Poly::ZERO;
                sparse_cbd::sample(backend, r, &stream, &mut poly);
                assert_eq!(poly.0, from_fn(|c| formula(from_fn(|j| draw_bit(c, j).into()))));
            }
        }
    }
}

#[test]
fn encoding_of_both_bits_in_every_position() {
    for backend in backends() {
        for (encoding, len, one) in [(Encoding::Plain, 32, 512), (Encoding::D2, 16, 511)] {
            for position in 0..8 * len {
                let mut message = [0; 32];
                message[position / 8] = 1 << (position % 8);
                let mut sum = Poly([7; N]);
                add_message::<Bits<10>>(backend, encoding, &message[..len], &mut sum);
                assert_eq!(sum.0, from_fn(|c| 7 + one * bit(&message, c % (8 * len))));
            }
        }
    }
}

#[test]
fn plain_decoding_of_every_coefficient() {
    for backend in backends() {
        let decoders: [fn(_, _, &mut _, &mut _); 2] = [decode::<Bits<8>>, decode::<Bits<9>>];
        for (decode, p) in decoders.into_iter().zip([256, 512]) {
            for first in (i16::MIN..=i16::MAX).step_by(N) {
                let noisy = Poly(from_fn(|c| first + c as i16));
                let mut message = [0; 32];
                decode(backend, Encoding::Plain, &mut noisy.clone(), &mut message);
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
            decode::<Bits<8>>(backend, Encoding::D2, &mut Poly(noisy), &mut message);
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
