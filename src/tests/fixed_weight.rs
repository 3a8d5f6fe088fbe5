//! The fixed-weight sampler on streams that no seed would give: many discards, and too many.

use super::backends;
use crate::hash::{self, Fips202, Function, Suite, seeded};
use crate::poly::N;
use crate::sampler::fixed_weight::{self, Hwt, LEN};

const K: usize = 2;
const WEIGHT: usize = 70;
const SPARES: usize = 52;

/// How far `word` is above the discarded words of position `c`. Negative if it is one of them.
fn margin(word: u16, c: usize) -> i32 {
    let left = (N - c) as i32;
    i32::from(word) * left % 65536 - 65536 % left
}

/// The first word from `start` on that position `c` only just keeps, or only just discards.
fn borderline(start: u16, c: usize, is_kept: bool) -> Option<u16> {
    // The margins of a position are the multiples of this.
    let step = 1 << (N - c).trailing_zeros();
    let wanted = if is_kept { 0 } else { -step };
    (0..=u16::MAX).map(|i| start.wrapping_add(i)).find(|&word| margin(word, c) == wanted)
}

/// What [`Rigged`] does to SHAKE256's streams. It travels in the seed.
#[derive(Clone, Copy)]
struct Plan {
    /// From this position on, main words are borderline.
    start: u8,
    /// How many main words are discarded.
    main: u8,
    /// How many spares are discarded as well.
    spares: u8,
    /// How many attempts are rigged.
    attempts: u8,
}

struct Rigged;

impl Suite for Rigged {
    const IS_KECCAK: bool = false;

    type Stack = ();

    fn hash(function: Function, input: [&[u8]; 2], output: &mut [u8]) {
        Fips202::hash(function, input, output);
        let [&[start, mut main, spares, attempts, ..], &[_, attempt]] = input else {
            panic!("not a stream of the fixed-weight sampler");
        };
        if attempt >= attempts {
            return;
        }
        let words = output.as_chunks_mut().0;
        for (c, bytes) in words[..N].iter_mut().enumerate().skip(start.into()) {
            let word = u16::from_le_bytes(*bytes);
            let is_kept = main == 0 || (N - c).is_power_of_two();
            main -= u8::from(!is_kept);
            *bytes = borderline(word, c, is_kept).expect("such a word exists").to_le_bytes();
        }
        for spare in &mut words[N..][..SPARES] {
            let mut later = u16::from_le_bytes(*spare)..=u16::MAX;
            let always_kept = later.find(|&word| (0..N).all(|c| margin(word, c) >= 0));
            *spare = always_kept.expect("the last word is one").to_le_bytes();
        }
        words[N..][..spares.into()].fill([0; 2]);
    }
}

/// The specification, step by step. Also gives the attempt that succeeded and the spares it used.
fn model(sigma: &[u8], i: usize) -> ([i16; N], (u8, usize)) {
    let try_attempt = |attempt| {
        let (mut stream, suffix) = ([0; LEN], [(i * K) as u8, attempt]);
        Rigged::hash(Function::SecretStream, [sigma, &suffix], &mut stream);
        let word = |index: usize| u16::from_le_bytes([stream[2 * index], stream[2 * index + 1]]);
        let (mut poly, mut zeros, mut spares) = ([0; N], N - WEIGHT, 0..SPARES);
        for (c, coefficient) in poly.iter_mut().enumerate() {
            let mut w = word(c);
            while margin(w, c) < 0 {
                w = word(N + spares.next()?);
            }
            if usize::from(w) * (N - c) / 65536 < zeros {
                zeros -= 1;
            } else {
                let sign = stream[616 + 16 * (c / 128) + c % 16] >> (c / 16 % 8) & 1;
                *coefficient = if sign == 1 { 1 } else { -1 };
            }
        }
        Some((poly, (attempt, spares.start)))
    };
    (0..).find_map(try_attempt).expect("some attempt succeeds")
}

/// Compares each back end with the model. Gives the first polynomial's attempt and spares.
fn follow(Plan { start, main, spares, attempts }: Plan) -> (u8, usize) {
    let mut sigma = [0; 32];
    sigma[..4].copy_from_slice(&[start, main, spares, attempts]);
    let expected = [0, 1].map(|i| model(&sigma, i));
    for backend in backends() {
        let mut streams = Hwt::<K>::NEW;
        hash::run::<Rigged>(backend, seeded(&sigma, streams.request(0)));
        let mut polys = [[0; N]; K];
        let takers = polys.iter_mut().map(|out| |poly: &mut crate::poly::Poly| *out = poly.0);
        fixed_weight::sample::<Rigged, K>(backend, (&sigma, &streams), WEIGHT, takers);
        assert_eq!(polys, expected.map(|(poly, _)| poly), "on {}", backend.name());
    }
    expected[0].1
}

#[test]
fn every_position_discards_exactly_up_to_its_limit() {
    for start in (0..=224).step_by(32) {
        for main in [0, 32] {
            let (attempt, used) = follow(Plan { start, main, spares: 0, attempts: 1 });
            assert!(attempt == 0 && used >= usize::from(main) * 3 / 4);
        }
    }
}

#[test]
fn the_last_spare_can_be_used() {
    assert_eq!(follow(Plan { start: 0, main: 52, spares: 0, attempts: 1 }), (0, SPARES));
    assert_eq!(follow(Plan { start: 0, main: 1, spares: 51, attempts: 1 }), (0, SPARES));
}

#[test]
fn running_out_of_spares_starts_the_next_attempt() {
    assert_eq!(follow(Plan { start: 0, main: 53, spares: 0, attempts: 1 }).0, 1);
    assert_eq!(follow(Plan { start: 0, main: 1, spares: 52, attempts: 3 }).0, 3);
}
