//! The key types that a [`Kem`](super::Kem) can work with.

use core::fmt::Debug;

use hpke::Deserializable;
use rand_core::CryptoRng;
use subtle::ConstantTimeEq;

use crate::{
    Ciphertext, DecapsulationKey, EncapsulationKey, ParameterSet, PreparedDecapsulationKey,
    PreparedEncapsulationKey, SharedKey,
};

/// A pair of key types for the set `S`. Private, so that only the forms here exist.
pub trait Form<S: ParameterSet> {
    type Private: Clone + ConstantTimeEq + Deserializable;
    type Public: Clone + Debug + Eq + Deserializable;

    const SEALS: bool;

    fn from_key(key: &DecapsulationKey<S>) -> Self::Private;
    fn from_seed(seed: &S::Seed) -> Self::Private;
    fn generate(rng: &mut impl CryptoRng) -> Self::Private;
    fn public_key(private: &Self::Private) -> &Self::Public;
    fn seed(private: &Self::Private) -> Option<&S::Seed>;
    fn encapsulate(public: &Self::Public, rng: &mut impl CryptoRng) -> (Ciphertext<S>, SharedKey);
    fn decapsulate(private: &Self::Private, ciphertext: &Ciphertext<S>) -> SharedKey;
}

/// The keys are [`DecapsulationKey`] and [`EncapsulationKey`].
#[derive(Clone, Copy, Debug)]
pub struct Plain;

/// The keys are [`PreparedDecapsulationKey`] and [`PreparedEncapsulationKey`], which are faster
/// when used often. Their bytes and messages are those of [`Plain`] keys.
#[derive(Clone, Copy, Debug)]
pub struct Prepared;

/// [`Plain`] keys that only open: sealing fails with `EncapError`. It takes any identifier, so
/// that messages stored under that of another KEM can be read and sealed anew.
#[derive(Clone, Copy, Debug)]
pub struct OpenOnly;

macro_rules! forms {
    ($($form:ty: $private:ident, $public:ident, seals: $seals:literal, from a key: $convert:ident;)*) => {$(
        impl<S: ParameterSet> Form<S> for $form {
            type Private = $private<S>;
            type Public = $public<S>;

            const SEALS: bool = $seals;

            fn from_key(key: &DecapsulationKey<S>) -> Self::Private {
                key.$convert()
            }

            fn from_seed(seed: &S::Seed) -> Self::Private {
                $private::from_seed(seed)
            }

            fn generate(rng: &mut impl CryptoRng) -> Self::Private {
                $private::generate_from_rng(rng)
            }

            fn public_key(private: &Self::Private) -> &Self::Public {
                private.encapsulation_key()
            }

            fn seed(private: &Self::Private) -> Option<&S::Seed> {
                private.seed()
            }

            fn encapsulate(public: &Self::Public, rng: &mut impl CryptoRng) -> (Ciphertext<S>, SharedKey) {
                public.encapsulate_with_rng(rng)
            }

            fn decapsulate(private: &Self::Private, ciphertext: &Ciphertext<S>) -> SharedKey {
                private.decapsulate(ciphertext)
            }
        }
    )*};
}

forms! {
    Plain: DecapsulationKey, EncapsulationKey, seals: true, from a key: clone;
    Prepared: PreparedDecapsulationKey, PreparedEncapsulationKey, seals: true, from a key: prepare;
    OpenOnly: DecapsulationKey, EncapsulationKey, seals: false, from a key: clone;
}
