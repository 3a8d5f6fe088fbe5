//! KEMs for the [`hpke`] crate (RFC 9180), from any pure or hybrid set.
//!
//! ```
//! use hpke::{Kem as _, OpModeR, OpModeS, aead::ChaCha20Poly1305 as Aead, kdf::HkdfSha256 as Kdf};
//!
//! type Kem = smaug_t::hpke::Kem<smaug_t::Smaug192, 0xFE31>;
//!
//! let (private, public) = Kem::gen_keypair();
//! let (encapsulated, sealed) =
//!     hpke::single_shot_seal::<Aead, Kdf, Kem>(&OpModeS::Base, &public, b"info", b"hello", b"")?;
//! let opened = hpke::single_shot_open::<Aead, Kdf, Kem>(
//!     &OpModeR::Base, &private, &encapsulated, b"info", &sealed, b"",
//! )?;
//! assert_eq!(opened, b"hello");
//! # Ok::<(), hpke::HpkeError>(())
//! ```

use core::marker::PhantomData;

use hpke::kem::SharedSecret;
use hpke::{Deserializable, HpkeError, Serializable};
use hybrid_array::{Array, AssocArraySize};
use rand_core::CryptoRng;

use crate::hash::{Fips202, Function, Job, Suite};
use crate::params::Bytes;
use crate::wipe::scrubbed;
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Error, KemSet};

/// The set `S` as an [`hpke::Kem`] with the identifier `ID`.
///
/// **No HPKE identifier is assigned to SMAUG-T.** Both sides must choose the same one, since it
/// enters the key schedule.
///
/// The keys are this crate's own types, and a private key serializes in its expanded form. The
/// modes `Base` and `Psk` work. `Auth` and `AuthPsk` need a Diffie-Hellman KEM, so they fail with
/// [`HpkeError::EncapError`] or [`HpkeError::DecapError`].
#[derive(Clone, Copy, Debug)]
pub struct Kem<S, const ID: u16>(PhantomData<S>);

impl<S: KemSet<ExpandedBytes: AssocArraySize>, const ID: u16> hpke::Kem for Kem<S, ID> {
    type PublicKey = EncapsulationKey<S>;
    type PrivateKey = DecapsulationKey<S>;
    type EncappedKey = Ciphertext<S>;
    type NSecret = S::SharedKeySize;

    const KEM_ID: u16 = ID;

    fn sk_to_pk(private: &DecapsulationKey<S>) -> EncapsulationKey<S> {
        private.encapsulation_key().clone()
    }

    /// The seed is `SHAKE256(ikm || "HPKE-v1" || "KEM" || ID || 13 || "DeriveKeyPair" || length)`,
    /// with numbers as two big-endian bytes. The `hpke` crate derives its ML-KEM seeds alike.
    fn derive_keypair(ikm: &[u8]) -> (DecapsulationKey<S>, EncapsulationKey<S>) {
        let mut label = *b"HPKE-v1KEM..\x00\x0dDeriveKeyPair..";
        label[10..12].copy_from_slice(&ID.to_be_bytes());
        label[27..].copy_from_slice(&(S::Seed::LEN as u16).to_be_bytes());
        with_public(|| {
            let mut seed = S::Seed::zeros();
            Fips202::run(Job::new(Function::Derive, [ikm, &label], seed.as_mut()));
            DecapsulationKey::from_seed(&seed)
        })
    }

    /// The default would draw and hash a whole expanded key's worth of randomness.
    fn gen_keypair_with_rng(
        rng: &mut impl CryptoRng,
    ) -> (DecapsulationKey<S>, EncapsulationKey<S>) {
        with_public(|| DecapsulationKey::generate_from_rng(rng))
    }

    fn encap_with_rng(
        recipient: &EncapsulationKey<S>,
        sender: Option<(&DecapsulationKey<S>, &EncapsulationKey<S>)>,
        rng: &mut impl CryptoRng,
    ) -> Result<(SharedSecret<Self>, Ciphertext<S>), HpkeError> {
        if sender.is_some() {
            return Err(HpkeError::EncapError);
        }
        scrubbed(S::CIPHERTEXT_LEN, || {
            let (ciphertext, key) = recipient.encapsulate_with_rng(rng);
            Ok((SharedSecret(Array(key.0)), ciphertext))
        })
    }

    fn decap(
        recipient: &DecapsulationKey<S>,
        sender: Option<&EncapsulationKey<S>>,
        ciphertext: &Ciphertext<S>,
    ) -> Result<SharedSecret<Self>, HpkeError> {
        if sender.is_some() {
            return Err(HpkeError::DecapError);
        }
        scrubbed(0, || Ok(SharedSecret(Array(recipient.decapsulate(ciphertext).0))))
    }
}

fn with_public<S: KemSet>(
    make: impl FnOnce() -> DecapsulationKey<S>,
) -> (DecapsulationKey<S>, EncapsulationKey<S>) {
    scrubbed(size_of::<DecapsulationKey<S>>(), || {
        let private = make();
        let public = private.encapsulation_key().clone();
        (private, public)
    })
}

impl<S: KemSet> Serializable for EncapsulationKey<S> {
    type OutputSize = S::PublicSize;

    fn write_exact(&self, out: &mut [u8]) {
        out.copy_from_slice(self.as_bytes());
    }
}

impl<S: KemSet> Deserializable for EncapsulationKey<S> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        Self::from_bytes(bytes).map_err(refusal)
    }
}

impl<S: KemSet> Serializable for Ciphertext<S> {
    type OutputSize = S::CiphertextSize;

    fn write_exact(&self, out: &mut [u8]) {
        out.copy_from_slice(self.as_bytes());
    }
}

impl<S: KemSet> Deserializable for Ciphertext<S> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        Self::from_bytes(bytes).map_err(refusal)
    }
}

impl<S: KemSet<ExpandedBytes: AssocArraySize>> Serializable for DecapsulationKey<S> {
    type OutputSize = <S::ExpandedBytes as AssocArraySize>::Size;

    fn write_exact(&self, out: &mut [u8]) {
        out.copy_from_slice(&self.to_expanded_bytes());
    }
}

/// Runs the checks of [`DecapsulationKey::from_expanded_bytes`].
impl<S: KemSet<ExpandedBytes: AssocArraySize>> Deserializable for DecapsulationKey<S> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        scrubbed(size_of::<Self>(), || Self::from_expanded_bytes(bytes).map_err(refusal))
    }
}

fn refusal(cause: Error) -> HpkeError {
    match cause {
        Error::Length { expected, actual, .. } => HpkeError::IncorrectInputLength(expected, actual),
        _ => HpkeError::ValidationError,
    }
}
