//! The accumulated known answers, with no heap.

use shake::{ExtendableOutput, Shake128, Update, XofReader};
use smaug_t::params::Bytes;
use smaug_t::{DecapsulationKeyRef, ParameterSet, Smaug128, Smaug192, Smaug256, Timer};

use crate::replay::Replay;

const RECORDED: &str = include_str!("../../../../kat/accumulated.txt");

/// Whether every set gives the recorded digest of `rounds` rounds.
pub fn all_sets_match(rounds: usize) -> bool {
    matches::<Timer>(rounds)
        && matches::<Smaug128>(rounds)
        && matches::<Smaug192>(rounds)
        && matches::<Smaug256>(rounds)
}

#[inline(never)]
fn matches<S: ParameterSet>(rounds: usize) -> bool {
    let (mut source, mut digest) = (Shake128::default().finalize_xof(), Shake128::default());
    for _ in 0..rounds {
        round::<S>(&mut source, &mut digest);
    }
    digest.finalize_xof().array::<[u8; 32]>() == recorded(S::NAME, rounds)
}

fn round<S: ParameterSet>(source: &mut impl XofReader, digest: &mut Shake128) {
    let (mut expanded, mut ciphertext) = (Bytes::zeros(), S::CiphertextBytes::zeros());
    DecapsulationKeyRef::<S>::from_seed_into(&source.array(), &mut expanded);
    let key = DecapsulationKeyRef::<S>::from_expanded_bytes(expanded.as_ref()).unwrap();
    let (public, message) = (key.encapsulation_key(), source.array::<S::Message>());
    let Ok(shared) = public.encapsulate_into(&mut Replay::new(message.as_ref()), &mut ciphertext);
    assert!(key.decapsulate_bytes(ciphertext.as_ref()).unwrap() == shared);
    for part in [public.as_bytes(), expanded.as_ref(), ciphertext.as_ref(), shared.as_bytes()] {
        digest.update(part);
    }
    source.read(ciphertext.as_mut());
    digest.update(key.decapsulate_bytes(ciphertext.as_ref()).unwrap().as_bytes());
}

fn recorded(set: &str, rounds: usize) -> [u8; 32] {
    let text = RECORDED.lines().find_map(|line| {
        let (count, digest) = line.strip_prefix(set)?.trim_start().split_once(' ')?;
        (count.parse() == Ok(rounds)).then_some(digest)
    });
    hex::FromHex::from_hex(text.expect("no digest is recorded")).unwrap()
}

trait ReadArray: XofReader {
    fn array<B: Bytes>(&mut self) -> B {
        let mut bytes = B::zeros();
        self.read(bytes.as_mut());
        bytes
    }
}

impl<X: XofReader> ReadArray for X {}
