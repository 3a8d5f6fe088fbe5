//! Kyber as submitted to NIST's third round, with its 90s variant.
//!
//! ML-KEM supersedes it, and the two do not interoperate. Kyber differs only in its hashing: it
//! hashes the random message first, and binds the shared key to the ciphertext. Formats and import
//! checks are those of [`ml_kem`](super::ml_kem).
//!
//! ```
//! use smaug_t::related::kyber::Kyber768;
//! use smaug_t::{DecapsulationKey, rand_core::UnwrapErr};
//!
//! let mut rng = UnwrapErr(getrandom::SysRng);
//! let dk = DecapsulationKey::<Kyber768>::generate_from_rng(&mut rng);
//! let (ciphertext, key) = dk.encapsulation_key().encapsulate_with_rng(&mut rng);
//! assert_eq!(dk.decapsulate(&ciphertext), key);
//! ```

use subtle::Choice;

use super::ml_kem::kyber_family;
use super::suite_90s::AesSha2;
use crate::ct;
use crate::hash::{Fips202, Function, Job, Suite};
use crate::kem::rules::Rules;

/// The rules of Kyber v3.02.
#[doc(hidden)]
pub struct Round3;

impl Rules for Round3 {
    const SEED_DRAWS: &'static [usize] = &[32, 32];
    const KYBER_LAYOUT: bool = true;
    const G: Function = Function::WideDigest;
    const COINS_HALF: usize = 1;

    fn message<H: Suite>(drawn: &[u8], message: &mut [u8]) {
        H::run(Job::new(Function::Digest, [drawn, &[]], message));
    }

    fn sent_key<H: Suite>(key: &[u8; 32], ciphertext: &[u8], out: &mut [u8]) {
        H::run(Job::new(Function::DeriveFromDigest, [key, ciphertext], out));
    }

    #[inline(always)]
    fn rejection_job<'a>(_z: &'a [u8], ciphertext: &'a [u8], hash: &'a mut [u8; 64]) -> Job<'a> {
        Job::new(Function::Digest, [ciphertext, &[]], &mut hash[..32])
    }

    fn received_key<H: Suite>(
        accepted: Choice,
        key: &[u8; 32],
        z: &[u8],
        hash: &[u8; 64],
        out: &mut [u8],
    ) {
        let mut chosen = [0; 32];
        ct::select(accepted, key, z, &mut chosen);
        H::run(Job::new(Function::Derive, [&chosen, &hash[..32]], out));
    }
}

/// Kyber's counter blocks do not hold the suffix's length.
type Kyber90s = AesSha2<false>;

kyber_family! {
    /// Kyber512.
    Kyber512 = "Kyber512", 2, Round3, Fips202;
    /// Kyber768.
    Kyber768 = "Kyber768", 3, Round3, Fips202;
    /// Kyber1024.
    Kyber1024 = "Kyber1024", 4, Round3, Fips202;
    /// Kyber512 over AES and SHA-2.
    Kyber512Nineties = "Kyber512-90s", 2, Round3, Kyber90s;
    /// Kyber768 over AES and SHA-2.
    Kyber768Nineties = "Kyber768-90s", 3, Round3, Kyber90s;
    /// Kyber1024 over AES and SHA-2.
    Kyber1024Nineties = "Kyber1024-90s", 4, Round3, Kyber90s;
}
