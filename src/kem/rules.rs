//! The details in which schemes' Fujisaki-Okamoto transforms differ.

use subtle::Choice;

use crate::ct;
use crate::hash::{Function, Job, Suite};

/// One scheme's choices. `d` is always the 32-byte secret behind rejection keys.
pub trait Rules {
    /// The lengths in which the seed is drawn.
    const SEED_DRAWS: &'static [usize];
    /// What is hashed after the encryption scheme's seed.
    const SEED_SUFFIX: &'static [u8] = &[];
    /// If set, seeds are `seed || d` and expanded keys `sk || pk || H(pk) || d`.
    /// Otherwise they are `d || seed` and `sk || d || pk`.
    const KYBER_LAYOUT: bool;
    /// The function that turns the message and `H(pk)` into coins and a key.
    const G: Function;
    /// Which half of its output is the coins.
    const COINS_HALF: usize;

    /// Turns random bytes into the message.
    #[inline(always)]
    fn message<H: Suite>(drawn: &[u8], message: &mut [u8]) {
        message.copy_from_slice(drawn);
    }

    /// Turns `G`'s key into the sender's shared key.
    #[inline(always)]
    fn sent_key<H: Suite>(key: &[u8; 32], _ciphertext: &[u8], out: &mut [u8]) {
        out.copy_from_slice(key);
    }

    /// The hash that rejection needs. It runs, accepted or not, beside re-encryption.
    fn rejection_job<'a>(d: &'a [u8], ciphertext: &'a [u8], hash: &'a mut [u8; 64]) -> Job<'a>;

    /// Chooses the receiver's shared key in constant time, given that job's `hash`.
    #[inline(always)]
    fn received_key<H: Suite>(
        accepted: Choice,
        key: &[u8; 32],
        _d: &[u8],
        hash: &[u8; 64],
        out: &mut [u8],
    ) {
        ct::select(accepted, key, &hash[32..], out);
    }
}

/// The rules of SMAUG-T v1.2.0.
pub struct SmaugRules;

impl Rules for SmaugRules {
    const SEED_DRAWS: &'static [usize] = &[32, 32];
    const KYBER_LAYOUT: bool = false;
    const G: Function = Function::Derive;
    const COINS_HALF: usize = 0;

    #[inline(always)]
    fn rejection_job<'a>(d: &'a [u8], ciphertext: &'a [u8], hash: &'a mut [u8; 64]) -> Job<'a> {
        Job::new(Function::DeriveFromDigest, [d, ciphertext], hash)
    }
}
