//! Checks known answers and batches on a Keccak that permutes more states than we ever have.

use keccak::{Backend, BackendClosure, Keccak, ParState1600, State1600};
use smaug_t::rand_core::UnwrapErr;
use smaug_t::{Ciphertext, DecapsulationKey, SharedKey, Smaug192};

struct IsEightWide;

impl BackendClosure for IsEightWide {
    fn call_once<B: Backend>(self) {
        assert_eq!(size_of::<ParState1600<B>>(), 8 * size_of::<State1600>());
    }
}

fn main() {
    Keccak::new().with_backend(IsEightWide);
    assert!(probes::known::all_sets_match(100));

    let rng = &mut UnwrapErr(getrandom::SysRng);
    let plain = DecapsulationKey::<Smaug192>::generate_from_rng(rng);
    let prepared = plain.prepare();
    for len in 1..10 {
        let mut ciphertexts = vec![Ciphertext::default(); len];
        let [mut sent, mut received] = [(); 2].map(|()| vec![SharedKey::default(); len]);
        prepared.encapsulation_key().encapsulate_batch(rng, &mut ciphertexts, &mut sent).unwrap();
        prepared.decapsulate_batch(&ciphertexts, &mut received).unwrap();
        let singly: Vec<_> = ciphertexts.iter().map(|each| plain.decapsulate(each)).collect();
        assert!(sent == singly && received == singly);
    }
}
