//! SMAUG-T with AES and SHA-2 in place of Keccak. **It interoperates with nothing.**
//!
//! The paper describes such a variant, but its authors no longer ship one, so these bytes are this
//! crate's own. It is faster where the processor has AES and SHA-2 instructions. Sizes and formats
//! are SMAUG-T's, with these changes:
//!
//! - `H` is SHA-256. `G`, and key generation's SHA3-512, are SHA-512.
//! - Each sampler's `SHAKE(seed || suffix)` is the AES-256-CTR key stream under `seed`. A counter
//!   block is the suffix padded with zeros to 11 bytes, the suffix's length in one byte, and a
//!   32-bit big-endian counter from 0. Without the length, secret and noise would share a stream.
//!
//! ```
//! use smaug_t::related::suite_90s::Smaug192Nineties;
//! use smaug_t::{DecapsulationKey, rand_core::UnwrapErr};
//!
//! let mut rng = UnwrapErr(getrandom::SysRng);
//! let dk = DecapsulationKey::<Smaug192Nineties>::generate_from_rng(&mut rng);
//! let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng);
//! assert_eq!(dk.decapsulate(&ciphertext), key);
//! ```

use aes::Aes256Enc;
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InnerIvInit,
    KeyInit, ParBlocks, StreamCipherCore,
};
use ctr::{CtrCore, flavors::Ctr32BE};
use hybrid_array::Array;
use sha2::{Sha256, Sha512};

use crate::hash::{Function, Job, Suite, derive_from_digest, digest};
use crate::kem::traits::kem_set;
use crate::params::SmaugSet;
use crate::params::table::row;
use crate::{Smaug128, Smaug192, Smaug256, Timer};

/// The suite. `TAGGED` puts the suffix's length in the counter block.
#[doc(hidden)]
pub struct AesSha2<const TAGGED: bool>;

impl<const TAGGED: bool> Suite for AesSha2<TAGGED> {
    const IS_KECCAK: bool = false;
    /// Round keys, broadcast to vectors, and batches of blocks.
    const EXTRA_STACK: usize = 5 << 10;

    fn run(Job { function, input, output }: Job<'_>) {
        match function {
            Function::DeriveFromDigest => derive_from_digest::<Self>(input, output),
            Function::PublicStream | Function::SecretStream => {
                run_streams::<TAGGED>(Job { function, input, output }, &mut core::iter::empty());
            }
            _ if output.len() > 32 => digest::<Sha512>(input, output),
            _ => digest::<Sha256>(input, output),
        }
    }

    fn run_each<'a>(mut jobs: impl Iterator<Item = Job<'a>>) {
        let mut next = jobs.next();
        while let Some(job) = next {
            next = if is_stream(&job) {
                run_streams::<TAGGED>(job, &mut jobs)
            } else {
                Self::run(job);
                jobs.next()
            };
        }
    }
}

fn is_stream(job: &Job<'_>) -> bool {
    matches!(job.function, Function::PublicStream | Function::SecretStream)
}

/// Runs `first`, and the streams that follow it under the same seed. Returns the job after them.
///
/// Scheduling a key and loading it into vectors costs as much as a whole stream, so both are shared.
fn run_streams<'a, const TAGGED: bool>(
    first: Job<'a>,
    rest: &mut dyn Iterator<Item = Job<'a>>,
) -> Option<Job<'a>> {
    let mut key = [0; 32];
    key.copy_from_slice(first.input[0]);
    let (seed, mut next) = (first.input[0], Some(first));
    Aes256Enc::new(&key.into()).encrypt_with_backend(SameSeed::<TAGGED> {
        seed,
        next: &mut next,
        rest,
    });
    next
}

struct SameSeed<'a, 'queue, const TAGGED: bool> {
    seed: &'a [u8],
    next: &'queue mut Option<Job<'a>>,
    rest: &'queue mut dyn Iterator<Item = Job<'a>>,
}

impl<const TAGGED: bool> BlockSizeUser for SameSeed<'_, '_, TAGGED> {
    type BlockSize = U16;
}

impl<const TAGGED: bool> BlockCipherEncClosure for SameSeed<'_, '_, TAGGED> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, backend: &B) {
        // The seed's address is public, and its bytes cannot change while it is borrowed.
        let is_ours = |job: &mut Job<'_>| is_stream(job) && core::ptr::eq(job.input[0], self.seed);
        let mut batch = ParBlocks::<B>::default();
        while let Some(Job { input: [_, suffix], output, .. }) = self.next.take_if(is_ours) {
            let mut counter = [0; 16];
            counter[..suffix.len()].copy_from_slice(suffix);
            counter[11] = if TAGGED { suffix.len() as u8 } else { 0 };
            let mut ctr = CtrCore::<_, Ctr32BE>::inner_iv_init(Loaded(backend), &counter.into());
            // Whole batches, even for a short stream: single blocks are slow unless they inline.
            for chunk in output.chunks_mut(size_of_val(&batch)) {
                ctr.write_keystream_blocks(&mut batch);
                chunk.copy_from_slice(&Array::slice_as_flattened(&batch)[..chunk.len()]);
            }
            *self.next = self.rest.next();
        }
    }
}

/// A cipher whose round keys are already loaded.
struct Loaded<'a, B>(&'a B);

impl<B> BlockSizeUser for Loaded<'_, B> {
    type BlockSize = U16;
}

impl<B: BlockCipherEncBackend<BlockSize = U16>> BlockCipherEncrypt for Loaded<'_, B> {
    #[inline(always)]
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        work.call(self.0);
    }
}

macro_rules! nineties {
    ($($set:ident = $base:ident, $name:literal;)*) => {$(
        #[doc = concat!("[`", stringify!($base), "`] over AES and SHA-2.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $set;

        crate::__smaug_row!(row; $set, $name, $base::PARAMS, AesSha2<true>);
        kem_set!($set);
    )*};
}

nineties! {
    TimerNineties = Timer, "TiMER-90s";
    Smaug128Nineties = Smaug128, "SMAUG-T128-90s";
    Smaug192Nineties = Smaug192, "SMAUG-T192-90s";
    Smaug256Nineties = Smaug256, "SMAUG-T256-90s";
}
