//! Every scheme runs on a small thread. CI repeats this without optimisation, and as for a release.

mod common;

use common::laws::operations_fit_a_small_thread;
use common::test_each_set;

test_each_set!(operations_fit_a_small_thread);

/// The largest sets of the other schemes.
macro_rules! others {
    ($($feature:literal $name:ident: $law:ident::<$set:ty>,)*) => {$(
        #[test]
        #[cfg(feature = $feature)]
        fn $name() {
            $law::<$set>();
        }
    )*};
}

others! {
    "hybrid" hybrid: operations_fit_a_small_thread::<smaug_t::hybrid::Hybrid<smaug_t::Smaug256>>,
    "ml-kem" ml_kem: operations_fit_a_small_thread::<smaug_t::related::ml_kem::MlKem1024>,
    "kyber" kyber_90s: operations_fit_a_small_thread::<smaug_t::related::kyber::Kyber1024Nineties>,
    "suite-90s" suite_90s: operations_fit_a_small_thread::<smaug_t::related::suite_90s::Smaug256Nineties>,
    "threebears" threebears: operations_fit_a_small_thread::<smaug_t::related::threebears::PapaBear>,
    "threebears" ephemeral_bears: single_use::<smaug_t::related::threebears::PapaBearEphem>,
    "tiger" tiger: single_use::<smaug_t::related::tiger::Tiger256>,
}

#[cfg(any(feature = "threebears", feature = "tiger"))]
fn single_use<S: smaug_t::related::single_use::SingleUseSet>() {
    use common::laws::on_small_thread;
    use smaug_t::related::single_use::SingleUseKey;

    let rng = &mut common::Stream::new("stack");
    let key = on_small_thread(|| SingleUseKey::<S>::generate_from_rng(rng));
    let key =
        on_small_thread(|| SingleUseKey::<S>::from_expanded_bytes(&key.into_expanded_bytes()));
    let key = key.unwrap();
    // Boxed, or the thread's own code would copy the ciphertext from frame to frame.
    let sent = on_small_thread(|| Box::new(key.encapsulation_key().encapsulate_with_rng(rng)));
    assert_eq!(on_small_thread(|| key.decapsulate(&sent.0)), sent.1);
}

#[test]
#[cfg(feature = "hiding")]
fn hiding() {
    use common::laws::on_small_thread;
    use smaug_t::{Ciphertext, DecapsulationKey, Smaug256};

    let rng = &mut common::Stream::new("stack");
    let key = on_small_thread(|| DecapsulationKey::<Smaug256>::from_seed_hiding(&[1; 64], rng));
    on_small_thread(|| key.unwrap().decapsulate_hiding(rng, &Ciphertext::default())).unwrap();
}
