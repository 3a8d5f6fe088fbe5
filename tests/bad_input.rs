//! Malformed keys, damaged ciphertexts and failing generators.

mod common;

use std::io;

use common::drbg::Drbg;
use common::known::{recorded, sha256_hex};
use common::laws::{check_import, each_corrupted_byte_is_rejected};
use common::{Fallible, Stream, field, on_each_backend, set_field, test_each_set};
use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake256};
use smaug_t::params::{Bytes, SmaugSet};
use smaug_t::rand_core::TryCryptoRng;
use smaug_t::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, SharedKey, Smaug192,
};

fn wrong_lengths_are_stated<S: ParameterSet>() {
    let dk = Stream::new("lengths").key::<S>();
    let check = |item, expected: usize, parse: &dyn Fn(&[u8]) -> Option<Error>| {
        for actual in [0, expected - 1, expected + 1, 1 << 24] {
            assert_eq!(
                parse(&vec![0; actual]),
                Some(Error::Length { item, set: S::NAME, expected, actual })
            );
        }
    };
    check("encapsulation key", S::ENCAPSULATION_KEY_LEN, &|b| {
        EncapsulationKey::<S>::from_bytes(b).err()
    });
    check("ciphertext", S::CIPHERTEXT_LEN, &|b| Ciphertext::<S>::from_bytes(b).err());
    check("ciphertext", S::CIPHERTEXT_LEN, &|b| dk.decapsulate_bytes(b).err());
    let len = S::DECAPSULATION_KEY_LEN;
    check("decapsulation key", len, &|b| DecapsulationKey::<S>::from_expanded_bytes(b).err());
    check("decapsulation key", len, &|b| {
        DecapsulationKey::<S>::from_expanded_bytes_unchecked(b).err()
    });
}

#[test]
fn messages_name_the_cause() {
    assert_eq!(
        Ciphertext::<Smaug192>::from_bytes(&[0; 672]).unwrap_err().to_string(),
        "wrong length for a SMAUG-T192 ciphertext: expected 992 bytes, got 672"
    );
    for (error, words) in [
        (Error::InvalidCode, "invalid coefficient code"),
        (Error::WrongWeight, "wrong weight"),
        (Error::ForeignPublicKey, "not its own"),
        (Error::WeakNoise, "v1.1.1"),
        (Error::BatchLength { expected: 2, actual: 3 }, "expected 2, got 3"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn mismatched_batches_are_refused_untouched() {
    let rng = &mut Stream::new("batch");
    let dk = rng.key::<Smaug192>();
    let (mut ciphertexts, mut keys) =
        (vec![Ciphertext::default(); 2], vec![SharedKey::default(); 3]);
    let mut pairs = [None, None, None];
    let refusal = Err(Error::BatchLength { expected: 2, actual: 3 });
    assert_eq!(dk.encapsulation_key().encapsulate_batch(rng, &mut ciphertexts, &mut keys), refusal);
    assert_eq!(dk.decapsulate_batch(&ciphertexts, &mut keys), refusal);
    assert_eq!(DecapsulationKey::<Smaug192>::from_seed_batch(&[[1; 64]; 2], &mut pairs), refusal);
    assert_eq!(
        (&ciphertexts[0], &keys[0], &pairs[0]),
        (&Ciphertext::default(), &SharedKey::default(), &None)
    );
}

fn damaged_secrets_are_refused<S: SmaugSet>() {
    let mut rng = Stream::new("secrets");
    let (dk, stranger) = (rng.key::<S>(), rng.key::<S>());
    let good = dk.to_expanded_bytes();
    // A stride of 7 reaches every position within a word, in every polynomial.
    for c in (0..S::PARAMS.k * 256).step_by(7) {
        let old = field(&good, 2, c);
        for new in (0..4).filter(|&new| new != old) {
            let cause = match (old, new) {
                (_, 3) => Error::InvalidCode,
                (1, _) | (_, 1) => Error::WrongWeight,
                _ => Error::ForeignPublicKey,
            };
            let mut bytes = good.to_vec();
            set_field(&mut bytes, 2, c, new);
            on_each_backend!(check_import::<S>(&bytes, Some(cause)));
        }
    }
    let private = &good[..S::DECAPSULATION_KEY_LEN - S::ENCAPSULATION_KEY_LEN];
    let mixed = [private, stranger.encapsulation_key().as_bytes()].concat();
    on_each_backend!(check_import::<S>(&mixed, Some(Error::ForeignPublicKey)));
    on_each_backend!(check_import::<S>(&vec![0xFF; good.len()], Some(Error::InvalidCode)));
    on_each_backend!(check_import::<S>(&vec![0; good.len()], Some(Error::WrongWeight)));
}

/// The key of official vector 0, with noise coefficient `c` of polynomial `e_i` made
/// `change(i, c, e_i)`.
fn with_noise<S: SmaugSet>(change: impl Fn(usize, usize, &[i32; 256]) -> i32) -> Vec<u8> {
    let dk = DecapsulationKey::<S>::generate_from_rng(&mut Drbg::new(&Drbg::record_seeds()[0]));
    let sigma = &Sha3_512::digest(&dk.seed().unwrap().as_ref()[32..])[..32];
    let (k, log_q) = (S::PARAMS.k, S::PARAMS.q.ilog2() as usize);
    let mut bytes = dk.to_expanded_bytes().to_vec();
    let b = &mut bytes[S::PARAMS.secret_len() + 64..];
    for i in 0..k {
        let mut stream = [0; 320];
        Shake256::digest_xof([sigma, &[(i * k) as u8]].concat(), &mut stream);
        let e = std::array::from_fn(|c| {
            let x = |j: usize| i32::from(stream[10 * (c / 8) + j] >> (c % 8) & 1);
            let u: i32 = (0..9).map(|j| x(j) << j).sum();
            [191, 438, 505].iter().map(|&step| i32::from(u >= step)).sum::<i32>() * (1 - 2 * x(9))
        });
        for c in 0..256 {
            set_field(
                b,
                log_q,
                256 * i + c,
                field(b, log_q, 256 * i + c) - e[c] + change(i, c, &e),
            );
        }
    }
    bytes
}

fn noise_must_be_within_three<S: SmaugSet>() {
    for at in [(0, 0), (S::PARAMS.k - 1, 255)] {
        for value in [-4, -3, 3, 4, S::PARAMS.q as i32 / 2] {
            let bytes = with_noise::<S>(|i, c, e| if (i, c) == at { value } else { e[c] });
            on_each_backend!(check_import::<S>(
                &bytes,
                (value.abs() > 3).then_some(Error::ForeignPublicKey)
            ));
        }
    }
}

fn weak_keys_open_only_unchecked<S: SmaugSet>() {
    // Version 1.1.1 wrote each quarter of the noise over the first.
    let weak = with_noise::<S>(|_, c, e| if c < 64 { e[192 + c] } else { 0 });
    assert_eq!(sha256_hex(&weak), recorded(include_str!("../kat/weak-keys.txt"), S::NAME));
    on_each_backend!(check_import::<S>(&weak, Some(Error::WeakNoise)));

    let dk = DecapsulationKey::<S>::from_expanded_bytes_unchecked(&weak).unwrap();
    let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut Stream::new("old"));
    assert_eq!(dk.decapsulate(&ciphertext), key);

    // One late coefficient is enough, and two equal ones do not cancel.
    for late in
        [&[(0, 64)][..], &[(S::PARAMS.k - 1, 255)], &[(0, 64), (0, 65)], &[(0, 99), (1, 99)]]
    {
        let nearly =
            with_noise::<S>(|i, c, e| if c < 64 { e[c] } else { late.contains(&(i, c)).into() });
        on_each_backend!(check_import::<S>(&nearly, None));
    }
}

fn corrupted_ciphertexts_give_the_rejection_key<S: ParameterSet>() {
    fn rejection(seed: &[u8], ciphertext: &[u8]) -> [u8; 32] {
        let mut output = [0; 64];
        Shake256::digest_xof([&seed[..32], &Sha3_256::digest(ciphertext)].concat(), &mut output);
        output[32..].try_into().unwrap()
    }
    on_each_backend!(each_corrupted_byte_is_rejected::<S>(rejection));
}

/// Serves this many calls, then fails.
fn failing(mut calls: usize) -> impl TryCryptoRng<Error = io::Error> {
    Fallible(move |bytes: &mut [u8]| {
        bytes.fill(7);
        calls = calls.checked_sub(1)?;
        Some(())
    })
}

fn a_failing_generator_gives_its_error<S: ParameterSet>() {
    let generate = |calls| DecapsulationKey::<S>::try_generate_from_rng(&mut failing(calls));
    assert_eq!(generate(0).unwrap_err().to_string(), "no entropy");
    assert_eq!(generate(1).unwrap_err().to_string(), "no entropy");
    let dk = generate(2).unwrap();
    let (ek, mut ciphertext) = (dk.encapsulation_key(), S::CiphertextBytes::zeros());
    assert_eq!(ek.try_encapsulate_with_rng(&mut failing(0)).unwrap_err().to_string(), "no entropy");
    assert!(ek.encapsulate_into(&mut failing(0), &mut ciphertext).is_err());
    assert_eq!(ciphertext, S::CiphertextBytes::zeros());
}

test_each_set! {
    wrong_lengths_are_stated,
    damaged_secrets_are_refused,
    noise_must_be_within_three,
    weak_keys_open_only_unchecked,
    corrupted_ciphertexts_give_the_rejection_key,
    a_failing_generator_gives_its_error,
}

#[cfg(feature = "hiding")]
#[test]
fn hiding_needs_its_generator() {
    use smaug_t::{DecapsulationKeyRef, Timer};

    let (seed, mut expanded) = ([1; 64], Bytes::zeros());
    let error = DecapsulationKey::<Timer>::from_seed_hiding(&seed, &mut failing(0)).unwrap_err();
    assert_eq!(error.to_string(), "no entropy");
    DecapsulationKeyRef::<Timer>::from_seed_hiding_into(&seed, &mut failing(0), &mut expanded)
        .unwrap_err();
    assert_eq!(expanded, [0; Timer::DECAPSULATION_KEY_LEN]);
}
