//! The private key of standard ML-KEM in HPKE.

use core::fmt;
use core::marker::PhantomData;

use hpke::{Deserializable, HpkeError, Serializable};
use hybrid_array::sizes::U64;
use rand_core::CryptoRng;
use subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use super::forms::{Form, Plain};
use super::scrubbing;
use crate::{Ciphertext, DecapsulationKey, ParameterSet, SharedKey};

/// The keys of the form `F`, with the private one inside a [`SeedKey`].
#[derive(Clone, Copy, Debug)]
pub struct Seeded<F>(PhantomData<F>);

/// A private key that knows its 64-byte seed, and serializes as that. Wiped on drop.
///
/// A key that was imported from its expanded form has no seed to write, so it cannot be one. Such
/// a key opens the same messages through [`Kem`](super::Kem) with the same identifier.
pub struct SeedKey<S: ParameterSet, F: Form<S> = Plain>(F::Private);

impl<S: ParameterSet<Seed = [u8; 64]>, F: Form<S>> SeedKey<S, F> {
    /// The same key, such as one from a key file, unless it has no seed.
    pub fn from_key(key: &DecapsulationKey<S>) -> Option<Self> {
        scrubbing(|| key.seed().map(|_| Self(F::from_key(key))))
    }

    /// The key inside.
    pub fn as_key(&self) -> &F::Private {
        &self.0
    }
}

impl<S: ParameterSet<Seed = [u8; 64]>, F: Form<S>> Form<S> for Seeded<F> {
    type Private = SeedKey<S, F>;
    type Public = F::Public;

    const SEALS: bool = F::SEALS;

    fn from_key(key: &DecapsulationKey<S>) -> Self::Private {
        SeedKey(F::from_key(key))
    }

    fn from_seed(seed: &S::Seed) -> Self::Private {
        SeedKey(F::from_seed(seed))
    }

    fn generate(rng: &mut impl CryptoRng) -> Self::Private {
        SeedKey(F::generate(rng))
    }

    fn public_key(private: &Self::Private) -> &F::Public {
        F::public_key(&private.0)
    }

    fn seed(private: &Self::Private) -> Option<&S::Seed> {
        F::seed(&private.0)
    }

    fn encapsulate(public: &F::Public, rng: &mut impl CryptoRng) -> (Ciphertext<S>, SharedKey) {
        F::encapsulate(public, rng)
    }

    fn decapsulate(private: &Self::Private, ciphertext: &Ciphertext<S>) -> SharedKey {
        F::decapsulate(&private.0, ciphertext)
    }
}

impl<S: ParameterSet<Seed = [u8; 64]>, F: Form<S>> Serializable for SeedKey<S, F> {
    type OutputSize = U64;

    fn write_exact(&self, out: &mut [u8]) {
        let seed = F::seed(&self.0).expect("every constructor keeps the seed");
        scrubbing(|| out.copy_from_slice(seed));
    }
}

impl<S: ParameterSet<Seed = [u8; 64]>, F: Form<S>> Deserializable for SeedKey<S, F> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        let seed =
            bytes.try_into().map_err(|_| HpkeError::IncorrectInputLength(64, bytes.len()))?;
        scrubbing(|| Ok(Self(F::from_seed(seed))))
    }
}

impl<S: ParameterSet, F: Form<S>> Clone for SeedKey<S, F> {
    fn clone(&self) -> Self {
        scrubbing(|| Self(self.0.clone()))
    }
}

impl<S: ParameterSet, F: Form<S>> ConstantTimeEq for SeedKey<S, F> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.0.ct_eq(&other.0)
    }
}

impl<S: ParameterSet, F: Form<S>> fmt::Debug for SeedKey<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SeedKey<{}>(<redacted>)", S::NAME)
    }
}

impl<S: ParameterSet, F: Form<S>> ZeroizeOnDrop for SeedKey<S, F> {}
