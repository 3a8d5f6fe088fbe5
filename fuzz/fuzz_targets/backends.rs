//! All back ends agree, even on keys and ciphertexts that no honest party makes.

#![no_main]

use smaug_t::hazmat::cpa::{self, CpaSet};
use smaug_t::hazmat::{Portable, UpToAvx2};
use smaug_t::{Ciphertext, DecapsulationKey};
use smaug_t_fuzz::{fuzz_each_set, repeated};

/// `choice` says how much of `data` is the pattern of the key. The rest is that of the ciphertext.
fn transcript<S: CpaSet>(choice: u8, data: &[u8]) -> Vec<u8> {
    let (key, ciphertext) = data.split_at(data.len() * usize::from(choice) / 256);
    let expanded: S::ExpandedBytes = repeated(key);
    let key = DecapsulationKey::<S>::from_expanded_bytes_unchecked(expanded.as_ref()).unwrap();
    let junk = Ciphertext::from_bytes(repeated::<S::CiphertextBytes>(ciphertext).as_ref()).unwrap();

    let verdict = DecapsulationKey::<S>::from_expanded_bytes(expanded.as_ref()).err();
    let (sent, shared) = key.encapsulation_key().encapsulate_deterministic(&repeated(data));
    [
        &DecapsulationKey::<S>::from_seed(&repeated(data)).to_expanded_bytes(),
        format!("{verdict:?}").as_bytes(),
        sent.as_bytes(),
        shared.as_bytes(),
        &cpa::decrypt(&key, &junk),
        key.decapsulate(&sent).as_bytes(),
    ]
    .concat()
}

fn check<S: CpaSet>(choice: u8, data: &[u8])
where
    Portable<S>: CpaSet,
    UpToAvx2<S>: CpaSet,
{
    let expected = transcript::<Portable<S>>(choice, data);
    assert_eq!(transcript::<S>(choice, data), expected);
    if smaug_t::backend() == "avx512" {
        assert_eq!(transcript::<UpToAvx2<S>>(choice, data), expected);
    }
}

fuzz_each_set!(check);
