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
use aes::cipher::{InnerIvInit, KeyInit, StreamCipher, StreamCipherCoreWrapper};
use ctr::{CtrCore, flavors::Ctr32BE};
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

    fn run(Job { function, input, output }: Job<'_>) {
        match function {
            Function::DeriveFromDigest => derive_from_digest::<Self>(input, output),
            Function::PublicStream | Function::SecretStream => {
                Self::key_stream(&schedule(input[0]), input[1], output);
            }
            _ if output.len() > 32 => digest::<Sha512>(input, output),
            _ => digest::<Sha256>(input, output),
        }
    }

    /// Streams that follow each other under one seed share its key schedule.
    fn run_each<'a>(jobs: impl Iterator<Item = Job<'a>>) {
        let mut latest: Option<(&[u8], Aes256Enc)> = None;
        jobs.for_each(|job| {
            let [seed, suffix] = job.input;
            if !matches!(job.function, Function::PublicStream | Function::SecretStream) {
                return Self::run(job);
            }
            // The address is public, and the seed behind it cannot change while it is borrowed.
            let (_, cipher) = match &mut latest {
                Some(entry) if core::ptr::eq(entry.0, seed) => entry,
                stale => stale.insert((seed, schedule(seed))),
            };
            Self::key_stream(cipher, suffix, job.output);
        });
    }
}

fn schedule(seed: &[u8]) -> Aes256Enc {
    let mut key = [0; 32];
    key.copy_from_slice(seed);
    Aes256Enc::new(&key.into())
}

impl<const TAGGED: bool> AesSha2<TAGGED> {
    fn key_stream(cipher: &Aes256Enc, suffix: &[u8], output: &mut [u8]) {
        let mut counter = [0; 16];
        counter[..suffix.len()].copy_from_slice(suffix);
        counter[11] = if TAGGED { suffix.len() as u8 } else { 0 };
        let core = CtrCore::<_, Ctr32BE>::inner_iv_init(cipher, &counter.into());
        StreamCipherCoreWrapper::from_core(core).write_keystream(output);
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
