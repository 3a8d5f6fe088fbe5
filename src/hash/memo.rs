//! A prepared key's `H(pk)`.
//!
//! That hash is a serial chain. At the end of key generation it would run alone, but in a
//! decapsulation it costs little beside the ciphertext's. So a generated key starts without it.
//! Its first single decapsulation hashes `pk` beside the ciphertext, and any other use stores it.

use core::iter::zip;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Suite, digest, run};
use crate::bytes::Flat;
use crate::simd::Backend;

/// The digest of public bytes. Threads that race to fill it in all write the same value.
pub struct Memo {
    words: [AtomicU32; 8],
    /// These two are words, since padding could carry a secret out of the call that makes a key.
    is_known: AtomicU32,
    was_skipped: AtomicU32,
}

impl Memo {
    pub const NEW: Self = Self {
        words: [const { AtomicU32::new(0) }; 8],
        is_known: AtomicU32::new(0),
        was_skipped: AtomicU32::new(0),
    };

    pub fn set(&self, digest: &[u8; 32]) {
        for (word, bytes) in zip(&self.words, digest.as_chunks().0) {
            word.store(u32::from_ne_bytes(*bytes), Relaxed);
        }
        self.is_known.store(1, Release);
    }

    /// The digest of `input`, which must be the same in every call.
    #[inline(never)]
    pub fn get<H: Suite>(&self, backend: Backend, input: &impl Flat) -> [u8; 32] {
        self.known().unwrap_or_else(|| {
            let mut output = [0; 32];
            run::<H>(backend, digest(&[0u8; 0], input, &mut output));
            self.set(&output);
            output
        })
    }

    /// True once, or once in each thread that races, if the digest is not known. The caller should
    /// then hash it beside other work.
    #[inline]
    pub fn skip_once(&self) -> bool {
        let skips = self.is_known.load(Relaxed) == 0 && self.was_skipped.load(Relaxed) == 0;
        if skips {
            self.was_skipped.store(1, Relaxed);
        }
        skips
    }

    #[inline]
    fn known(&self) -> Option<[u8; 32]> {
        (self.is_known.load(Acquire) != 0).then(|| {
            let mut digest = [0; 32];
            for (word, bytes) in zip(&self.words, digest.as_chunks_mut().0) {
                *bytes = word.load(Relaxed).to_ne_bytes();
            }
            digest
        })
    }
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        let clone = Self::NEW;
        self.known().inspect(|digest| clone.set(digest));
        clone
    }
}
