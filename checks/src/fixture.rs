//! The keys and ciphertexts of an ordinary set.

use std::array::from_fn;
use std::hint::black_box;

use smaug_t::params::Bytes;
use smaug_t::{
    Ciphertext, DecapsulationKey, ParameterSet, PreparedDecapsulationKey, SecretBytes, SharedKey,
};

use crate::operations;
use crate::side_stack::SideStack;
use crate::subject::{Entropy, Operation, Replay, Subject, entropy, publish};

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
        let entropy = entropy(variant);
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
        damaged.as_mut()[0] |= 3;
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

    fn operations() -> Vec<(&'static str, Operation<Self>)> {
        operations::all()
    }

    fn public(&self, stack: &mut SideStack) -> Vec<Vec<u8>> {
        // A prepared key holds the public key's transforms, which only its memory shows.
        let transforms = stack.run(&|| _ = black_box(&self.prepared.encapsulation_key().clone()));
        let keys = self.keys.iter().map(|key| key.encapsulation_key().as_bytes());
        let ciphertexts = self.accepted.iter().map(Ciphertext::as_bytes);
        keys.chain(ciphertexts).chain([&transforms[..]]).map(Vec::from).collect()
    }

    fn secret(&self) -> Vec<Vec<u8>> {
        let rejection = self.key().decapsulate(&self.mixed[0]);
        let shared = self.shared.iter().chain([&rejection]).map(SharedKey::as_ref);
        shared.chain([&self.entropy, &self.expanded[..32]]).map(Vec::from).collect()
    }
}

impl<S: ParameterSet> Fixture<S> {
    pub fn key(&self) -> &DecapsulationKey<S> {
        &self.keys[0]
    }

    pub fn rng(&self) -> Replay<'_> {
        Replay(&self.entropy)
    }
}
