//! The secrets of each variant, and generators that replay them.

use std::cell::Cell;
use std::convert::Infallible;

use inspector::trace::declassified_by;
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use smaug_t::params::Bytes;
use smaug_t::rand_core::utils::next_word_via_fill;
use smaug_t::rand_core::{Rng, TryCryptoRng, TryRng};
use smaug_t::{DecapsulationKeyRef, ParameterSet};

use crate::taint::mark;

pub type Entropy = [u8; 1024];

/// Where the bytes for a shuffled order start.
pub const ORDER: usize = 992;

thread_local! {
    static SYSTEM: Cell<Entropy> = const { Cell::new([0; _]) };
}

fn stream(variant: u8) -> impl XofReader {
    Shake128::default().chain([variant]).finalize_xof()
}

/// Also becomes what the operating system's generator gives.
pub fn entropy(variant: u8) -> Entropy {
    let mut entropy = Entropy::zeros();
    stream(variant).read(&mut entropy);
    mark(entropy.as_mut_ptr(), entropy.len(), true);
    SYSTEM.set(entropy);
    entropy
}

/// [`entropy`] whose first `seeds` seeds, and whose order, declassify the same values in every
/// variant. Traces are then comparable.
pub fn entropy_alike<S: ParameterSet>(variant: u8, seeds: usize) -> Entropy {
    let candidates = |variant| {
        let mut stream = stream(variant);
        std::iter::repeat_with(move || {
            let mut seed = S::Seed::zeros();
            stream.read(seed.as_mut());
            // An owned key would take up heap, and so shift the addresses of one variant.
            let generate =
                || _ = DecapsulationKeyRef::<S>::from_seed_into(&seed, &mut Bytes::zeros());
            (seed, declassified_by(&generate))
        })
    };
    let sample: Vec<_> = candidates(u8::MAX).take(64).map(|(_, digest)| digest).collect();
    let commonest = sample.iter().max_by_key(|&a| sample.iter().filter(|&b| a == b).count());
    let alike = candidates(variant).filter(|(_, digest)| Some(digest) == commonest);

    let mut entropy = entropy(variant);
    for (i, (seed, _)) in alike.take(seeds).enumerate() {
        entropy[i * S::Seed::LEN..][..S::Seed::LEN].copy_from_slice(seed.as_ref());
    }
    entropy[ORDER..].fill(0);
    SYSTEM.set(entropy);
    entropy
}

/// Stands in for the operating system, where `getrandom` is built with its `custom` back end.
///
/// # Safety
/// The bytes must be writable.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    start: *mut u8,
    len: usize,
) -> Result<(), getrandom::Error> {
    assert!(len <= size_of::<Entropy>());
    // SAFETY: the caller promises the one, and the other is long enough.
    SYSTEM.with(|entropy| unsafe { start.copy_from(entropy.as_ptr().cast(), len) });
    Ok(())
}

/// A generator that hands out prepared bytes, and so keeps no secret of its own on the stack.
pub struct Replay<'a>(pub &'a [u8]);

impl Replay<'_> {
    pub fn array<B: Bytes>(&mut self) -> B {
        let mut bytes = B::zeros();
        self.fill_bytes(bytes.as_mut());
        bytes
    }
}

impl TryRng for Replay<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).expect("the entropy suffices"));
        Ok(())
    }
}

impl TryCryptoRng for Replay<'_> {}
