//! SMAUG-T over AES and SHA-2, against the digests of an independent model.

#![cfg(feature = "suite-90s")]

mod common;

use common::known::check_accumulated;
use common::laws::{batches_equal_loops, every_form_of_key_agrees};
use common::{on_each_backend, test_each_set};
use smaug_t::ParameterSet;
use smaug_t::related::suite_90s::*;

fn accumulated<S: ParameterSet>() {
    on_each_backend!(check_accumulated::<S>(100));
}

test_each_set! {
    [timer: TimerNineties, t128: Smaug128Nineties, t192: Smaug192Nineties, t256: Smaug256Nineties]
    accumulated,
}

test_each_set!([t256: Smaug256Nineties] every_form_of_key_agrees, batches_equal_loops);
