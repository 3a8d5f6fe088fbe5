//! The keys and ciphertexts of an ordinary set.

use std::array::from_fn;

use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, PreparedDecapsulationKey,
    SecretBytes, SharedKey,
};

use crate::operations;
use crate::random::{Entropy, ORDER, Replay, entropy, entropy_alike};
use crate::subject::{Named, Subject, keep, publish};

/// A full group of four, and one more. That many keys also reach the secret sampler's discards.
pub const BATCH: usize = 5;

/// Keys and ciphertexts that the operations will make again, since all replay the same entropy.
pub struct Fixture<S: ParameterSet> {
    pub entropy: Entropy,
    pub seeds: [S::Seed; BATCH],
    pub message: S::Message,
    pub keys: [DecapsulationKey<S>; BATCH],
    /// The first key's other forms.
    pub prepared: PreparedDecapsulationKey<S>,
    pub expanded: SecretBytes<S::ExpandedBytes>,
    /// `expanded` with a fault in its secret part.
    pub damaged: S::ExpandedBytes,
    /// For the first key.
    pub accepted: [Ciphertext<S>; BATCH],
    pub shared: [SharedKey; BATCH],
    /// `accepted`, with every second one damaged, starting with the first.
    pub mixed: [Ciphertext<S>; BATCH],
}

impl<S: ParameterSet> Subject for Fixture<S> {
    fn new(variant: u8) -> Box<Self> {
        let is_traced = std::env::args().nth(1).is_some_and(|mode| mode == "trace");
        let entropy = if is_traced { entropy_alike::<S>(variant, BATCH) } else { entropy(variant) };
        let mut rng = Replay(&entropy);
        let seeds = from_fn(|_| rng.array());
        let keys = seeds.each_ref().map(DecapsulationKey::<S>::from_seed);
        let public = keys[0].encapsulation_key();
        publish(public.as_bytes());

        let mut rng = Replay(&entropy);
        let pairs: [_; BATCH] = from_fn(|_| public.encapsulate_with_rng(&mut rng));
        pairs.iter().for_each(|(ciphertext, _)| publish(ciphertext.as_bytes()));
        let accepted = pairs.each_ref().map(|(ciphertext, _)| ciphertext.clone());
        let mixed = from_fn(|i| {
            let mut bytes = accepted[i].as_bytes().to_vec();
            bytes[i] ^= !i as u8 & 1;
            Ciphertext::from_bytes(&bytes).expect("the length is unchanged")
        });

        let expanded = keys[0].to_expanded_bytes();
        let mut damaged = S::ExpandedBytes::zeros();
        damaged.as_mut().copy_from_slice(&expanded);
        // An invalid code for SMAUG-T, and a change for every scheme.
        damaged.as_mut()[0] = (expanded[0] | 3) ^ 4;
        Box::new(Self {
            message: Replay(&entropy).array(),
            prepared: keys[0].prepare(),
            shared: pairs.map(|(_, shared)| shared),
            entropy,
            seeds,
            keys,
            expanded,
            damaged,
            accepted,
            mixed,
        })
    }

    fn operations() -> Vec<Named<Self>> {
        let mut operations = operations::algorithms();
        if const { cfg!(feature = "every-form") || is_deepest::<S>() } {
            operations.extend(operations::forms());
        }
        operations
    }

    fn public(&self) -> Vec<Vec<u8>> {
        let keys = self.keys.iter().map(|key| key.encapsulation_key().as_bytes());
        let ciphertexts = self.accepted.iter().map(Ciphertext::as_bytes);
        let forms = public_forms(self.key().encapsulation_key());
        keys.chain(ciphertexts).map(Vec::from).chain(forms).collect()
    }

    fn secret(&self) -> Vec<Vec<u8>> {
        let rejection = self.key().decapsulate(&self.mixed[0]);
        let shared = self.shared.iter().chain([&rejection]).map(SharedKey::as_ref);
        shared.chain([&self.entropy, &self.expanded[..32]]).map(Vec::from).collect()
    }
}

/// SMAUG-T256 gets every calling form in every build.
const fn is_deepest<S: ParameterSet>() -> bool {
    matches!(S::NAME.as_bytes(), b"SMAUG-T256")
}

impl<S: ParameterSet> Fixture<S> {
    pub fn key(&self) -> &DecapsulationKey<S> {
        &self.keys[0]
    }

    pub fn rng(&self) -> Replay<'_> {
        Replay(&self.entropy)
    }

    /// The generator for a shuffled order.
    pub fn order(&self) -> Replay<'_> {
        Replay(&self.entropy[ORDER..])
    }
}

/// What derives from a public key alone: its transforms, and the hash states that made them.
pub fn public_forms<S: ParameterSet>(key: &EncapsulationKey<S>) -> Vec<Vec<u8>> {
    let prepared = key.prepare();
    let copied = inspector::remains_of(&|| keep(&prepared.clone()));
    let mut forms = vec![copied.stack, copied.heap];
    // Only there does a plain key's batch prepare it below the reach of the erasing that follows.
    if cfg!(all(debug_assertions, not(feature = "alloc"))) {
        forms.push(inspector::remains_of(&|| keep(&key.prepare())).stack);
    }
    forms
}

/// Declares a [`Subject`] with the inputs of a [`Fixture`] and operations of its own.
macro_rules! wrapper {
    ($name:ident($set:ty), $operations:ident) => {
        pub struct $name(Box<Fixture<$set>>);

        impl crate::subject::Subject for $name {
            fn new(variant: u8) -> Box<Self> {
                Box::new(Self(Fixture::new(variant)))
            }

            fn operations() -> Vec<Named<Self>> {
                $operations()
            }

            fn public(&self) -> Vec<Vec<u8>> {
                self.0.public()
            }

            fn secret(&self) -> Vec<Vec<u8>> {
                self.0.secret()
            }
        }
    };
}

pub(crate) use wrapper;
