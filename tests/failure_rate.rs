//! The model behind `examples/failure_rate`, against the real code on sets that fail often.

mod common;
#[path = "../examples/failure_rate/model.rs"]
mod model;

use std::iter::zip;

use common::Stream;
use smaug_t::Smaug;
use smaug_t::hazmat::cpa::{self, CpaSet};
use smaug_t::hazmat::custom_set;
use smaug_t::params::SmaugSet;

custom_set!(Noisy = Smaug<2, 256, 64, 8, 140, 2>, Plain);
custom_set!(NoisyD2 = Smaug<2, 256, 32, 8, 140, 3>, D2);

const TRIALS: u32 = 30_000;

/// The wrong bits of one message under a fresh key.
fn trial<S: CpaSet>(random: &mut Stream) -> f64 {
    let (key, message) = (random.key::<S>(), random.array::<S::Message>());
    let ciphertext = cpa::encrypt(key.encapsulation_key(), &message, &random.array());
    let decrypted = cpa::decrypt(&key, &ciphertext);
    zip(message.as_ref(), decrypted.iter()).map(|(a, b)| f64::from((a ^ b).count_ones())).sum()
}

fn counts_agree<S: CpaSet + SmaugSet>() {
    let random = &mut Stream::new(S::NAME);
    let counts: Vec<_> = (0..TRIALS).map(|_| trial::<S>(random)).collect();
    let measured: f64 = counts.iter().sum();
    let predicted = model::expected_wrong_bits(&S::PARAMS) * f64::from(TRIALS);

    // Wrong bits cluster in a message, so the spread comes from the trials themselves.
    let mean = measured / f64::from(TRIALS);
    let deviation = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>().sqrt();
    println!(
        "{}: {measured} wrong bits, {predicted:.0} predicted, deviation {deviation:.0}",
        S::NAME
    );
    assert!(deviation < predicted / 100.0, "too few failures to tell");
    assert!((measured - predicted).abs() < 4.0 * deviation);
}

#[test]
fn plain_encoding() {
    counts_agree::<Noisy>();
}

#[test]
fn d2_encoding() {
    counts_agree::<NoisyD2>();
}
