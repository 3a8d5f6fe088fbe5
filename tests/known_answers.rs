//! The authors' vectors and the accumulated digests, on every back end.

mod common;

use common::known::{check_accumulated, official_title, recorded, rsp_file, sha256_hex};
use common::{on_each_backend, test_each_set};
use smaug_t::ParameterSet;

fn check_official_file<S: ParameterSet>() {
    let file = rsp_file::<S>(&official_title::<S>());
    assert_eq!(sha256_hex(file), recorded(include_str!("../kat/files.txt"), S::NAME));
}

fn official_file<S: ParameterSet>() {
    on_each_backend!(check_official_file::<S>());
}

fn accumulated_100<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(100));
}

fn accumulated_10_000<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(10_000));
}

test_each_set! {
    official_file,
    accumulated_100,
    #[ignore = "slow; CI runs it with --release"]
    accumulated_10_000,
}
