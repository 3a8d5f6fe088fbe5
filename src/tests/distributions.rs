//! Each sampler's distribution, position by position, from real hash streams.
//!
//! Round trips cannot see a sampler that leaves some positions zero. The seeds are fixed, so the
//! outcome is too.

use std::vec;

use crate::bytes::Zero;
use crate::hash::{self, Family, Fips202, Seed, Streams, seeded};
use crate::params::NOISE_WEIGHTS;
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};
use crate::sampler::{fixed_weight, gaussian, matrix, sparse_cbd};
use crate::simd::Backend;

const K: usize = 2;
const SEEDS: u32 = 8192;

/// Requires each value from `least` up to have its share of `weights`: within six standard
/// deviations in each position of each polynomial, and in all of them together.
fn assert_distribution(least: i16, weights: &[u32], sample: impl Fn(Backend, &Seed) -> [Poly; K]) {
    let mut counts = vec![[0u32; K * N]; weights.len()];
    for index in 0..SEEDS {
        let mut seed = [0; 32];
        seed[..4].copy_from_slice(&index.to_le_bytes());
        let polys = sample(Backend::widest(usize::MAX), &seed);
        for (position, c) in polys.iter().flat_map(|poly| poly.0).enumerate() {
            counts[(c - least) as usize][position] += 1;
        }
    }
    for ((value, &weight), counts) in (least..).zip(weights).zip(counts) {
        let chance = f64::from(weight) / f64::from(weights.iter().sum::<u32>());
        let is_plausible = |count: u32, trials: u32| {
            let expected = chance * f64::from(trials);
            (f64::from(count) - expected).abs() < 6.0 * (expected * (1.0 - chance)).sqrt()
        };
        for (position, &count) in counts.iter().enumerate() {
            assert!(is_plausible(count, SEEDS), "{value} came {count} times at {position}");
        }
        assert!(is_plausible(counts.iter().sum(), SEEDS * (K * N) as u32), "{value} overall");
    }
}

/// The polynomials that `sample` makes of one group of streams.
fn from_streams<F: Family>(
    backend: Backend,
    seed: &Seed,
    sample: impl Fn(&F::Stream, &mut Poly),
) -> [Poly; K] {
    let (mut streams, mut polys) = (Streams::<F, K>::NEW, [Poly::ZERO; K]);
    hash::run::<Fips202>(backend, seeded(seed, streams.request(0)));
    for (i, poly) in polys.iter_mut().enumerate() {
        streams.read::<Fips202, _>(seed, (0, i), |stream| sample(stream, poly));
    }
    polys
}

#[test]
fn secret() {
    for weight in [70, 87, 88] {
        assert_distribution(-1, &[weight, 2 * (256 - weight), weight], |backend, seed| {
            let (mut streams, mut polys) = (fixed_weight::Hwt::<K>::NEW, [Poly::ZERO; K]);
            hash::run::<Fips202>(backend, seeded(seed, streams.request(0)));
            fixed_weight::sample::<Fips202, K>(
                backend,
                (seed, &streams),
                weight as usize,
                polys.iter_mut().map(|out| {
                    move |poly: &mut Poly| {
                        assert_eq!(poly.iter().filter(|&&c| c != 0).count(), weight as usize);
                        *out = *poly;
                    }
                }),
            );
            polys
        });
    }
}

#[test]
fn noise() {
    assert_eq!(NOISE_WEIGHTS, [7, 67, 247, 382, 247, 67, 7]);
    assert_distribution(-3, &NOISE_WEIGHTS.map(u32::from), |backend, seed| {
        from_streams::<gaussian::Noise<K>>(backend, seed, |stream, poly| {
            gaussian::subtract(backend, stream, poly)
        })
    });
}

#[test]
fn ephemeral() {
    fn check<W: Width>(r: u32) {
        assert_distribution(-1, &[r, 16 - 2 * r, r], |backend, seed| {
            from_streams::<sparse_cbd::Draws<W>>(backend, seed, |stream, poly| {
                sparse_cbd::sample::<W>(backend, stream, poly)
            })
        });
    }
    check::<Bits<3>>(2);
    check::<Bits<4>>(3);
    check::<Bits<2>>(4);
}

/// Four bits at a time, so that each value comes often enough to count.
#[test]
fn matrix_entries() {
    for shift in [0, 4, 7] {
        assert_distribution(0, &[1; 16], |backend, seed| {
            from_streams::<matrix::Entry<_>>(backend, seed, |stream, poly| {
                backend.unpack::<Bits<11>>(stream, poly);
                poly.apply(|c| c >> shift & 15);
            })
        });
    }
}
