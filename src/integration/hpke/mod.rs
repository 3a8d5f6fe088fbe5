//! KEMs for the [`hpke`] crate (RFC 9180), from any set but those of ThreeBears.
//!
//! ```
//! use ::hpke::{Kem as _, OpModeR, OpModeS, single_shot_open, single_shot_seal};
//! use ::hpke::{aead::ChaCha20Poly1305 as Aead, kdf::HkdfSha256 as Kdf};
//! use smaug_t::*;
//!
//! type Kem = smaug_t::hpke::Kem<Smaug192, 0xFE31>;
//!
//! let (private, public) = Kem::gen_keypair();
//! let (encapsulated, sealed) =
//!     single_shot_seal::<Aead, Kdf, Kem>(&OpModeS::Base, &public, b"info", b"hello", b"")?;
//! let opened = single_shot_open::<Aead, Kdf, Kem>(
//!     &OpModeR::Base, &private, &encapsulated, b"info", &sealed, b"",
//! )?;
//! assert_eq!(opened, b"hello");
//! # Ok::<(), ::hpke::HpkeError>(())
//! ```
//!
//! `::hpke` names the crate even where `use smaug_t::*` has brought in this module.

mod bytes;
mod forms;
mod identifiers;
#[cfg(feature = "ml-kem")]
mod seed_key;

use core::marker::PhantomData;

use hpke::HpkeError;
use hpke::kem::SharedSecret;
use hybrid_array::Array;
use hybrid_array::sizes::U32;
use rand_core::CryptoRng;
use shake::{ExtendableOutput, Shake256, Update};

use self::forms::Form;
pub use self::forms::{OpenOnly, Plain, Prepared};
#[cfg(feature = "ml-kem")]
pub use self::seed_key::{SeedKey, Seeded};
use crate::params::Bytes;
#[cfg(feature = "ml-kem")]
use crate::related::ml_kem;
use crate::wipe::scrubbed;
use crate::{Ciphertext, ParameterSet};

/// The set `S` as an [`hpke::Kem`] with the identifier `ID`, and with [`Plain`] or [`Prepared`]
/// keys. A private key serializes in its expanded form.
///
/// **No HPKE identifier is assigned to SMAUG-T.** Both sides must choose the same one, since it
/// enters the key schedule. A program that uses one of another KEM, here X25519's, does not build:
///
/// ```compile_fail,E0080
/// # use hpke::Kem as _;
/// smaug_t::hpke::Kem::<smaug_t::Smaug192, 0x0020>::gen_keypair();
/// ```
///
/// Nor does one that uses ThreeBears, whose lengths the `hpke` crate cannot express:
///
/// ```compile_fail,E0080
/// # use hpke::Kem as _;
/// # #[cfg(feature = "threebears")]
/// smaug_t::hpke::Kem::<smaug_t::related::threebears::BabyBear, 0xFE31>::gen_keypair();
/// # #[cfg(not(feature = "threebears"))]
/// # const { panic!() }
/// ```
///
/// The modes `Base` and `Psk` work. `Auth` and `AuthPsk` need a Diffie-Hellman KEM, so they fail
/// with [`HpkeError::EncapError`] or [`HpkeError::DecapError`].
#[derive(Clone, Copy, Debug)]
pub struct Kem<S, const ID: u16, F = Plain>(PhantomData<(S, F)>);

/// Standard ML-KEM-512: the identifier 0x0040, and the seed as the private key.
#[cfg(feature = "ml-kem")]
pub type MlKem512<F = Plain> = Kem<ml_kem::MlKem512, 0x0040, Seeded<F>>;
/// Standard ML-KEM-768: the identifier 0x0041, and the seed as the private key.
#[cfg(feature = "ml-kem")]
pub type MlKem768<F = Plain> = Kem<ml_kem::MlKem768, 0x0041, Seeded<F>>;
/// Standard ML-KEM-1024: the identifier 0x0042, and the seed as the private key.
#[cfg(feature = "ml-kem")]
pub type MlKem1024<F = Plain> = Kem<ml_kem::MlKem1024, 0x0042, Seeded<F>>;

impl<S: ParameterSet, const ID: u16, F: Form<S>> hpke::Kem for Kem<S, ID, F> {
    type PublicKey = F::Public;
    type PrivateKey = F::Private;
    type EncappedKey = Ciphertext<S>;
    type NSecret = U32;

    const KEM_ID: u16 = {
        bytes::require_sizes::<S>();
        assert!(
            !(F::SEALS && identifiers::belongs_to_another::<S>(ID)),
            "this HPKE identifier is assigned to another KEM: choose a free one, such as 0xFE31, and open stored messages with `Kem<S, ID, OpenOnly>`"
        );
        ID
    };

    fn sk_to_pk(private: &F::Private) -> F::Public {
        F::public_key(private).clone()
    }

    /// The seed is `SHAKE256(ikm || "HPKE-v1" || "KEM" || ID || 13 || "DeriveKeyPair" || length)`,
    /// with numbers as two big-endian bytes. That is the standard's derivation for ML-KEM.
    fn derive_keypair(ikm: &[u8]) -> (F::Private, F::Public) {
        let mut label = *b"HPKE-v1KEM..\x00\x0dDeriveKeyPair..";
        label[10..12].copy_from_slice(&Self::KEM_ID.to_be_bytes());
        label[27..].copy_from_slice(&(S::Seed::LEN as u16).to_be_bytes());
        Self::pair(|| {
            let mut seed = S::Seed::zeros();
            // An inline key is built where this state lay, and its padding would carry some out.
            scrubbed::<(), _>(|| {
                Shake256::default().chain(ikm).chain(label).finalize_xof_into(seed.as_mut())
            });
            F::from_seed(&seed)
        })
    }

    /// The default would draw and hash a whole expanded key's worth of randomness.
    fn gen_keypair_with_rng(rng: &mut impl CryptoRng) -> (F::Private, F::Public) {
        Self::pair(|| F::generate(rng))
    }

    fn encap_with_rng(
        recipient: &F::Public,
        sender: Option<(&F::Private, &F::Public)>,
        rng: &mut impl CryptoRng,
    ) -> Result<(SharedSecret<Self>, Ciphertext<S>), HpkeError> {
        if sender.is_some() || !F::SEALS {
            return Err(HpkeError::EncapError);
        }
        scrubbed::<Ciphertext<S>, _>(|| {
            let (ciphertext, key) = F::encapsulate(recipient, rng);
            Ok((SharedSecret(Array(*key.as_bytes())), ciphertext))
        })
    }

    fn decap(
        recipient: &F::Private,
        sender: Option<&F::Public>,
        ciphertext: &Ciphertext<S>,
    ) -> Result<SharedSecret<Self>, HpkeError> {
        if sender.is_some() {
            return Err(HpkeError::DecapError);
        }
        scrubbed::<(), _>(|| {
            Ok(SharedSecret(Array(*F::decapsulate(recipient, ciphertext).as_bytes())))
        })
    }
}

impl<S: ParameterSet, const ID: u16, F: Form<S>> Kem<S, ID, F> {
    fn pair(make: impl FnOnce() -> F::Private) -> (F::Private, F::Public) {
        // Refuses the identifier also in a program that only makes keys.
        let _ = <Self as hpke::Kem>::KEM_ID;
        scrubbing(|| {
            let private = make();
            let public = F::public_key(&private).clone();
            (private, public)
        })
    }
}

/// Runs `make`, and erases the copies of a key that building its result leaves on the stack.
#[inline(always)]
fn scrubbing<T>(make: impl FnOnce() -> T) -> T {
    scrubbed::<[T; 2], T>(make)
}
