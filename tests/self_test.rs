//! The power-on test.

mod common;

use common::{on_each_backend, test_each_set};
use smaug_t::hazmat::{Portable, custom_set};
use smaug_t::{ParameterSet, SelfTestError, Smaug, self_test};

fn passes<S: ParameterSet>() {
    fn check<S: ParameterSet>() {
        assert_eq!(self_test::<S>(), Ok(()));
    }
    on_each_backend!(check::<S>());
}

test_each_set!(passes);

#[cfg(feature = "hybrid")]
mod hybrid {
    use smaug_t::{Smaug128, Smaug192, Smaug256, Timer, hybrid::Hybrid};

    use super::*;

    test_each_set! {
        [timer: Hybrid<Timer>, t128: Hybrid<Smaug128>, t192: Hybrid<Smaug192>, t256: Hybrid<Smaug256>]
        passes
    }
}

#[cfg(feature = "ml-kem")]
mod ml_kem {
    use smaug_t::related::ml_kem::{MlKem512, MlKem768, MlKem1024};

    use super::*;

    test_each_set!([k512: MlKem512, k768: MlKem768, k1024: MlKem1024] passes);
}

#[test]
fn a_set_that_agrees_only_with_itself_fails() {
    custom_set!(TiMER = Smaug<2, 1024, 256, 8, 138, 2>, D2);
    assert_eq!(
        self_test::<Portable<TiMER>>().unwrap_err().to_string(),
        "the self-test of TiMER failed on the portable back end: the results differ from the known answer"
    );
}

#[test]
fn a_set_without_an_answer_does_not_pass() {
    custom_set!(Toy = Smaug<1, 1024, 256, 32, 64, 2>, Plain);
    assert_eq!(self_test::<Toy>(), Err(SelfTestError::NoKnownAnswer { set: "Toy" }));
}
