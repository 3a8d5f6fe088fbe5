//! The operations of a set whose keys decapsulate only once.

use smaug_t::related::single_use::{
    SingleUseCiphertext, SingleUseEncapsulationKey, SingleUseKey, SingleUseSet,
};
use smaug_t::{SecretBytes, SharedKey};

use crate::random::{Entropy, Replay, entropy};
use crate::subject::{Named, Subject, keep, publish};

pub struct SingleUse<S: SingleUseSet> {
    entropy: Entropy,
    seed: S::Seed,
    expanded: SecretBytes<S::ExpandedBytes>,
    public: SingleUseEncapsulationKey<S>,
    ciphertext: SingleUseCiphertext<S>,
    shared: SharedKey,
}

impl<S: SingleUseSet> Subject for SingleUse<S> {
    fn new(variant: u8) -> Box<Self> {
        let entropy = entropy(variant);
        let seed = Replay(&entropy).array();
        let key = SingleUseKey::<S>::from_seed(&seed);
        let public = key.encapsulation_key();
        publish(public.as_bytes());
        let (ciphertext, shared) = public.encapsulate_with_rng(&mut Replay(&entropy));
        publish(ciphertext.as_bytes());
        let expanded = key.into_expanded_bytes();
        Box::new(Self { entropy, seed, expanded, public, ciphertext, shared })
    }

    fn operations() -> Vec<Named<Self>> {
        vec![
            ("generate", |f| keep(&SingleUseKey::<S>::generate_from_rng(&mut Replay(&f.entropy)))),
            ("import", |f| keep(&SingleUseKey::<S>::from_expanded_bytes(&f.expanded))),
            ("encapsulate", |f| keep(&f.public.encapsulate_with_rng(&mut Replay(&f.entropy)))),
            ("decapsulate", |f| keep(&SingleUseKey::from_seed(&f.seed).decapsulate(&f.ciphertext))),
            #[cfg(feature = "alloc")]
            ("decapsulate after moves", |f| {
                let key = SingleUseKey::<S>::from_expanded_bytes(&f.expanded).unwrap();
                keep(&vec![Box::new(key)].remove(0).decapsulate(&f.ciphertext));
            }),
        ]
    }

    fn public(&self) -> Vec<Vec<u8>> {
        vec![self.public.as_bytes().into(), self.ciphertext.as_bytes().into()]
    }

    fn secret(&self) -> Vec<Vec<u8>> {
        vec![self.entropy.into(), self.expanded[..32].into(), self.shared.as_bytes().into()]
    }
}
