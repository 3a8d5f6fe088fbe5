//! What the checks need to know about a set.

use std::convert::Infallible;
use std::hint::black_box;

use shake::{ExtendableOutput, Shake128, Update, XofReader};
use smaug_t::params::Bytes;
use smaug_t::rand_core::utils::next_word_via_fill;
use smaug_t::rand_core::{Rng, TryCryptoRng, TryRng};

use crate::side_stack::SideStack;
use crate::taint::mark;

pub type Operation<T> = fn(&T);

/// The inputs of one set's operations. Whatever derives from [`entropy`] is marked secret, except
/// the public keys and ciphertexts.
pub trait Subject: Sized {
    /// Different variants have unrelated secrets.
    fn new(variant: u8) -> Box<Self>;

    /// Each operation drops its results where they were returned.
    fn operations() -> Vec<(&'static str, Operation<Self>)>;

    /// The public results of the operations, which may stay on the stack.
    fn public(&self, stack: &mut SideStack) -> Vec<Vec<u8>>;

    /// The secrets that a caller can see.
    fn secret(&self) -> Vec<Vec<u8>>;
}

pub type Entropy = [u8; 1024];

pub fn entropy(variant: u8) -> Entropy {
    let mut entropy = Entropy::zeros();
    Shake128::default().chain([variant]).finalize_xof().read(&mut entropy);
    mark(entropy.as_mut_ptr(), entropy.len(), true);
    entropy
}

/// Keeps a result alive without moving it.
#[inline(always)]
pub fn keep<T>(result: &T) {
    black_box(result);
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

pub fn publish(bytes: &[u8]) {
    mark(bytes.as_ptr(), bytes.len(), false);
}
