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

use super::ml_kem::kyber_family;
use super::suite_90s::AesSha2;
use crate::hash::Fips202;

/// Kyber's counter blocks do not hold the suffix's length.
type Kyber90s = AesSha2<false>;

kyber_family! {
    is_round_3: true;
    /// Kyber512.
    Kyber512 = "Kyber512", 2, Fips202;
    /// Kyber768.
    Kyber768 = "Kyber768", 3, Fips202;
    /// Kyber1024.
    Kyber1024 = "Kyber1024", 4, Fips202;
    /// Kyber512 over AES and SHA-2.
    Kyber512Nineties = "Kyber512-90s", 2, Kyber90s;
    /// Kyber768 over AES and SHA-2.
    Kyber768Nineties = "Kyber768-90s", 3, Kyber90s;
    /// Kyber1024 over AES and SHA-2.
    Kyber1024Nineties = "Kyber1024-90s", 4, Kyber90s;
}
