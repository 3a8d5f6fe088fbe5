//! Round 3 Kyber against the reference code's files and digests.

#![cfg(feature = "kyber")]

mod common;

use common::known::{check_accumulated, recorded, rsp_file, sha256_hex};
use common::laws::{batches_equal_loops, check_import, every_form_of_key_agrees};
use common::{Stream, on_each_backend, test_each_set};
use smaug_t::related::kyber::*;
use smaug_t::{Error, ParameterSet};

fn known_answer_file<S: ParameterSet>() {
    assert_eq!(
        sha256_hex(rsp_file::<S>(S::NAME)),
        recorded(include_str!("../kat/files.txt"), S::NAME)
    );
}

fn accumulated<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(100));
    check_accumulated::<S>(1000);
}

fn a_damaged_secret_is_refused<S: ParameterSet>() {
    let mut bytes = Stream::new("damage").key::<S>().to_expanded_bytes().to_vec();
    check_import::<S>(&bytes, None);
    bytes[100] ^= 1;
    check_import::<S>(&bytes, Some(Error::ForeignPublicKey));
}

test_each_set! {
    [
        k512: Kyber512, k768: Kyber768, k1024: Kyber1024,
        k512_90s: Kyber512Nineties, k768_90s: Kyber768Nineties, k1024_90s: Kyber1024Nineties,
    ]
    known_answer_file,
    accumulated,
    a_damaged_secret_is_refused,
}

test_each_set!([k512: Kyber512, k768_90s: Kyber768Nineties] every_form_of_key_agrees, batches_equal_loops);
