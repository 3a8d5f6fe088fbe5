//! The encryption scheme inside the KEM.
//!
//! **It is secure only against chosen plaintexts.** An attacker who sees how a few thousand
//! crafted ciphertexts decrypt recovers the secret key. The keys are those of the KEM.
//!
//! ```
//! use smaug_t::hazmat::cpa;
//! use smaug_t::{DecapsulationKey, Smaug128};
//!
//! let key = DecapsulationKey::<Smaug128>::from_seed(&[1; 64]);
//! let ciphertext = cpa::encrypt(key.encapsulation_key(), &[2; 32], &[3; 32]);
//! assert_eq!(*cpa::decrypt(&key, &ciphertext), [2; 32]);
//! ```

use crate::bytes::Zero;
use crate::keys::{
    Ciphertext, DecapsulationKey, EncapsulationKey, PublicForm, SecretBytes, SecretForm,
};
use crate::owned::Secret;
use crate::scheme::{Cpa, ParameterSet, backend_for};

/// A parameter set whose KEM is the FO transform of an encryption scheme, as all of SMAUG-T's are.
pub trait CpaSet: ParameterSet<Scheme: Cpa> {}

impl<S: ParameterSet<Scheme: Cpa>> CpaSet for S {}

/// Encrypts `message`. The `coins` must be secret, uniformly random and used once.
pub fn encrypt<S: CpaSet>(
    key: &EncapsulationKey<S>,
    message: &S::Message,
    coins: &[u8; 32],
) -> Ciphertext<S> {
    key.scrubbed(|| {
        let mut ciphertext = Zero::ZERO;
        S::Scheme::encrypt(backend_for::<S>(), key.view().bytes, message, coins, &mut ciphertext);
        Ciphertext(ciphertext)
    })
}

/// Decrypts `ciphertext`. Any bytes decrypt to some message.
pub fn decrypt<S: CpaSet>(
    key: &DecapsulationKey<S>,
    ciphertext: &Ciphertext<S>,
) -> SecretBytes<S::Message> {
    key.scrubbed(|| {
        let mut message = Secret::default();
        S::Scheme::decrypt(backend_for::<S>(), key.view().inner, &ciphertext.0, &mut message);
        SecretBytes(message)
    })
}
