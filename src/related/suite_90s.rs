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

use crate::hash::{Function, Hasher, Jobs, Path, Seed, Suite, fixed_digest};
use crate::keys::kem_set;
use crate::params::{Smaug128, Smaug192, Smaug256, SmaugSet, Timer};
use crate::sets::row;

/// The suite. `TAGGED` puts the suffix's length in the counter block.
#[doc(hidden)]
pub struct AesSha2<const TAGGED: bool>;

impl<const TAGGED: bool> Suite for AesSha2<TAGGED> {
    const IS_KECCAK: bool = false;

    /// Round keys, broadcast to vectors, and batches of blocks.
    type Stack = [u8; 5 << 10];

    fn hash(function: Function, input: [&[u8]; 2], output: &mut [u8]) {
        match function {
            Function::PublicStream | Function::SecretStream => {
                let seed = input[0].first_chunk().expect("a stream starts from a seed");
                under_key::<TAGGED>(seed, (function, input, output));
            }
            _ if output.len() > 32 => fixed_digest::<Sha512>(input, output),
            _ => fixed_digest::<Sha256>(input, output),
        }
    }

    /// Scheduling a key and loading it into vectors costs as much as a whole stream.
    fn streams(seed: &Seed, streams: &mut impl Jobs<Seed>) {
        under_key::<TAGGED>(seed, (seed, streams));
    }
}

fn under_key<const TAGGED: bool>(seed: &Seed, wanted: impl Wanted) {
    Aes256Enc::new(seed.into()).encrypt_with_backend(KeyStreams::<_, TAGGED>(wanted));
}

/// Streams of one key. A closure would do, but only what is inlined gets the AES instructions.
trait Wanted {
    fn compute(self, hash: impl Hasher);
}

impl Wanted for (Function, [&[u8]; 2], &mut [u8]) {
    #[inline(always)]
    fn compute(self, mut hash: impl Hasher) {
        hash(self.0, self.1, self.2);
    }
}

impl<J: Jobs<Seed>> Wanted for (&Seed, &mut J) {
    #[inline(always)]
    fn compute(self, mut hash: impl Hasher) {
        self.1.visit::<AesSha2<true>>(self.0, Path::ALL, &mut hash);
    }
}

struct KeyStreams<W, const TAGGED: bool>(W);

impl<W, const TAGGED: bool> BlockSizeUser for KeyStreams<W, TAGGED> {
    type BlockSize = U16;
}

impl<W: Wanted, const TAGGED: bool> BlockCipherEncClosure for KeyStreams<W, TAGGED> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, backend: &B) {
        let mut batch = ParBlocks::<B>::default();
        self.0.compute(
            #[inline(always)]
            |_, [_, suffix]: [&[u8]; 2], output: &mut [u8]| {
                let mut counter = [0; 16];
                counter[..suffix.len()].copy_from_slice(suffix);
                counter[11] = if TAGGED { suffix.len() as u8 } else { 0 };
                let mut ctr =
                    CtrCore::<_, Ctr32BE>::inner_iv_init(Loaded(backend), &counter.into());
                // Whole batches, even for a short stream: single blocks are slow unless they inline.
                for chunk in output.chunks_mut(size_of_val(&batch)) {
                    ctr.write_keystream_blocks(&mut batch);
                    chunk.copy_from_slice(&Array::slice_as_flattened(&batch)[..chunk.len()]);
                }
            },
        );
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
