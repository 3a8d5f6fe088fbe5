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

use crate::hash::run_all;
use crate::kem::fo::Fo;
use crate::kem::pke::{Pke, Recipient, Sink};
use crate::kem::scheme::Scheme;
use crate::wipe::{Zero, scrubbed};
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, SecretBytes};

/// A parameter set whose KEM is a transform of an encryption scheme, as all of SMAUG-T's are.
pub trait CpaSet: ParameterSet {
    #[doc(hidden)]
    type Pke: Pke;
}

impl<S: ParameterSet<Scheme = Fo<P>>, P: Pke> CpaSet for S {
    type Pke = P;
}

/// Encrypts `message`. The `coins` must be secret, uniformly random and used once.
pub fn encrypt<S: CpaSet>(
    key: &EncapsulationKey<S>,
    message: &S::Message,
    coins: &[u8; 32],
) -> Ciphertext<S> {
    scrubbed(S::Scheme::PLAIN_BUFFERS.for_group(1), || {
        let mut matrix = Zero::ZERO;
        let mut randomness = Zero::ZERO;
        run_all::<<S::Pke as Pke>::Suite>(
            S::Pke::request_matrix(&mut matrix, key.as_bytes())
                .chain(S::Pke::request_randomness(&mut randomness, coins)),
        );
        let mut ciphertext = Ciphertext::<S>::default();
        let recipient = Recipient::Packed(key.as_bytes(), &matrix);
        let sink = &mut Sink::Write(ciphertext.0.as_mut());
        S::Pke::encrypt(S::backend(), recipient, message.as_ref(), &randomness, sink);
        ciphertext
    })
}

/// Decrypts `ciphertext`. Any bytes decrypt to some message.
pub fn decrypt<S: CpaSet>(
    key: &DecapsulationKey<S>,
    ciphertext: &Ciphertext<S>,
) -> SecretBytes<S::Message> {
    scrubbed(S::Scheme::PLAIN_BUFFERS.for_group(1), || {
        let mut secret = Zero::ZERO;
        let mut message = SecretBytes::<S::Message>::ZERO;
        S::Pke::prepare_secret(S::backend(), &key.view().head[..S::Pke::SECRET_LEN], &mut secret);
        S::Pke::decrypt(S::backend(), &secret, ciphertext.as_bytes(), message.0.as_mut());
        message
    })
}
