//! The hash functions by role, and the primitives that fill the roles.

use keccak::State1600;
use sha3::{Sha3_256, Sha3_512};
use shake::digest::{ExtendableOutput, FixedOutput, Update, XofReader};
use shake::{Shake128, Shake256};

use super::{Jobs, Path, Seed, sponge};
use crate::target::COMPACT;

/// A hash function by its role. The [`Suite`] decides what fills the role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    /// A 32-byte digest: SHA3-256.
    Digest,
    /// A 64-byte digest: SHA3-512.
    WideDigest,
    /// Key derivation: SHAKE256.
    Derive,
    /// A public stream from a seed and a suffix: SHAKE128.
    PublicStream,
    /// A secret stream from a seed and a suffix: SHAKE256.
    SecretStream,
}

impl Function {
    /// Undoes `as u8`, which is how a type names a function.
    pub(super) const fn from_code(code: u8) -> Self {
        use Function::*;
        [Digest, WideDigest, Derive, PublicStream, SecretStream][code as usize]
    }
}

/// Fills the output with the hash of the two input parts, joined.
pub trait Hasher: FnMut(Function, [&[u8]; 2], &mut [u8]) {}

impl<F: FnMut(Function, [&[u8]; 2], &mut [u8])> Hasher for F {}

/// A choice of symmetric primitives.
pub trait Suite: Sized + 'static {
    /// Whether the roles have the Keccak functions that [`Function`] names.
    const IS_KECCAK: bool;
    /// The state after a customisation block, if the suite has cSHAKE in the place of SHAKE.
    const ORIGIN: Option<State1600> = None;

    /// The stack that a hash needs beyond Keccak's.
    type Stack;

    /// The suite's [`Hasher`]. The first part is a whole number of 64-bit words.
    fn hash(function: Function, input: [&[u8]; 2], output: &mut [u8]);

    /// Computes streams of one seed in order. They may share their set-up.
    #[inline(always)]
    fn streams(seed: &Seed, streams: &mut impl Jobs<Seed>) {
        streams.visit::<Self>(seed, Path::ALL, &mut Self::hash);
    }
}

/// The FIPS 202 functions.
#[derive(Debug)]
pub struct Fips202;

impl Suite for Fips202 {
    const IS_KECCAK: bool = true;

    type Stack = ();

    #[inline(always)]
    fn hash(function: Function, input: [&[u8]; 2], output: &mut [u8]) {
        // Each of the libraries' hashers brings its own sponge, and a kilobyte of flash in all.
        if COMPACT {
            sponge::hash(function, input, output)
        } else {
            by_library(function, input, output)
        }
    }
}

#[inline(never)]
fn by_library(function: Function, input: [&[u8]; 2], output: &mut [u8]) {
    match function {
        Function::Digest => fixed_digest::<Sha3_256>(input, output),
        Function::WideDigest => fixed_digest::<Sha3_512>(input, output),
        Function::PublicStream => extendable::<Shake128>(input, output),
        Function::Derive | Function::SecretStream => extendable::<Shake256>(input, output),
    }
}

/// Fills `output` with the start of a fixed-length digest.
#[inline(never)]
pub(crate) fn fixed_digest<D: Default + FixedOutput>(input: [&[u8]; 2], output: &mut [u8]) {
    let mut hasher = D::default();
    input.iter().for_each(|part| hasher.update(part));
    output.iter_mut().zip(hasher.finalize_fixed()).for_each(|(out, byte)| *out = byte);
}

#[inline(never)]
fn extendable<X: Default + Update + ExtendableOutput>(input: [&[u8]; 2], output: &mut [u8]) {
    let mut sponge = X::default();
    input.iter().for_each(|part| sponge.update(part));
    sponge.finalize_xof().read(output);
}
