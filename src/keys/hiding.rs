//! Operations that handle the noise or the message in a shuffled order, as in section 7.2 of the
//! paper.

use rand_core::TryCryptoRng;

use super::operations::SecretForm;
use super::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, PreparedDecapsulationKey, SharedKey,
};
use crate::bytes::{Zero, copy};
use crate::hash::Seed;
use crate::kem::order::Shuffled;
use crate::kem::{Instance, Kem};
use crate::sampler::shuffle;
use crate::scheme::{Decapsulation, KeyPair, ParameterSet, Scheme, SecretKey, backend_for};
use crate::stack::MeasuredFrames;
use crate::wipe::scrubbed_closely;

/// A parameter set that can shuffle its work, as all of SMAUG-T's can.
pub trait HidingSet: ParameterSet {
    #[doc(hidden)]
    fn generate_shuffled(order: &Seed, seed: &Self::Seed, out: KeyPair<'_, Self::Scheme>);

    #[doc(hidden)]
    fn decapsulate_shuffled(
        order: &Seed,
        key: SecretKey<'_, Self::Scheme>,
        request: Decapsulation<'_, Self::Scheme>,
    );
}

impl<S: Instance<Scheme = Kem<S, K>>, const K: usize> HidingSet for S {
    #[inline(always)]
    fn generate_shuffled(order: &Seed, seed: &S::Seed, out: KeyPair<'_, Kem<S, K>>) {
        Kem::generate_in(Shuffled(order), backend_for::<S>(), seed, out);
    }

    #[inline(always)]
    fn decapsulate_shuffled(
        order: &Seed,
        key: SecretKey<'_, Kem<S, K>>,
        request: Decapsulation<'_, Kem<S, K>>,
    ) {
        Kem::decapsulate_in(Shuffled(order), backend_for::<S>(), key, &mut [request]);
    }
}

/// Runs `operation` with a fresh seed for its orders, and scrubs.
#[inline(always)]
fn shuffling<Stack, R: TryCryptoRng + ?Sized, T>(
    rng: &mut R,
    operation: impl FnOnce(&Seed) -> T,
) -> Result<T, R::Error> {
    scrubbed_closely::<(Stack, Seed, shuffle::Stack), MeasuredFrames, _>(true, || {
        let mut order = Seed::ZERO;
        rng.try_fill_bytes(&mut order)?;
        Ok(operation(&order))
    })
}

type KeyStack<S> = <<S as ParameterSet>::Scheme as Scheme>::KeyStack;

impl<S: HidingSet> DecapsulationKey<S> {
    /// [`from_seed`](Self::from_seed), with each noise coefficient made and added at a random
    /// moment. The key is the same. `rng` supplies 32 bytes, which choose only the order.
    ///
    /// This is the paper's countermeasure against reading the noise's signs from a power trace.
    /// Its effect on a real device has not been measured.
    ///
    /// ```
    /// use smaug_t::{DecapsulationKey, Smaug192};
    ///
    /// let key = DecapsulationKey::<Smaug192>::from_seed_hiding(&[7; 64], &mut getrandom::SysRng)?;
    /// assert_eq!(key, DecapsulationKey::from_seed(&[7; 64]));
    /// # Ok::<(), getrandom::Error>(())
    /// ```
    ///
    /// # Errors
    /// The generator's.
    pub fn from_seed_hiding<R: TryCryptoRng + ?Sized>(
        seed: &S::Seed,
        rng: &mut R,
    ) -> Result<Self, R::Error> {
        shuffling::<KeyStack<S>, R, _>(rng, |order| {
            let mut key = Self::blank();
            copy(seed, &mut key.private.seed);
            let (seed, out) = key.private.for_seed(&mut key.public.0);
            S::generate_shuffled(order, seed, out);
            key
        })
    }
}

impl<'a, S: HidingSet> DecapsulationKeyRef<'a, S> {
    /// [`DecapsulationKey::from_seed_hiding`] into the caller's array, which receives the expanded
    /// key.
    ///
    /// # Errors
    /// The generator's. `expanded` is then unchanged.
    pub fn from_seed_hiding_into<R: TryCryptoRng + ?Sized>(
        seed: &S::Seed,
        rng: &mut R,
        expanded: &'a mut S::ExpandedBytes,
    ) -> Result<Self, R::Error> {
        shuffling::<KeyStack<S>, R, _>(rng, |order| {
            S::generate_shuffled(order, seed, KeyPair::from_expanded(expanded).0);
        })?;
        Ok(Self(expanded))
    }
}

macro_rules! hiding_decapsulation {
    ($($type:ty),*) => {$(
        impl<S: HidingSet> $type {
            /// [`decapsulate`](Self::decapsulate), with each bit of the message decoded, and encoded
            /// again, at a random moment. The key is the same. `rng` supplies 32 bytes, which choose
            /// only the order.
            ///
            /// This is meant to hinder reading the message from a power trace. Nothing is masked,
            /// and its effect on a real device has not been measured.
            ///
            /// # Errors
            /// The generator's.
            pub fn decapsulate_hiding<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertext: &Ciphertext<S>,
            ) -> Result<SharedKey, R::Error> {
                shuffling::<<Self as SecretForm<S>>::Stack, R, _>(rng, |order| {
                    let mut key = SharedKey::default();
                    let request = Decapsulation { ciphertext: &ciphertext.0, key: &mut key.0 };
                    S::decapsulate_shuffled(order, self.view(), request);
                    key
                })
            }

            /// [`decapsulate_hiding`](Self::decapsulate_hiding) into the caller's key, which leaves no
            /// copy of it even without an allocator.
            ///
            /// # Errors
            /// The generator's. `key` is then unchanged.
            pub fn decapsulate_hiding_in_place<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertext: &S::CiphertextBytes,
                key: &mut SharedKey,
            ) -> Result<(), R::Error> {
                shuffling::<<Self as SecretForm<S>>::Stack, R, _>(rng, |order| {
                    S::decapsulate_shuffled(order, self.view(), Decapsulation { ciphertext, key: &mut key.0 });
                })
            }
        }
    )*};
}

hiding_decapsulation!(DecapsulationKey<S>, DecapsulationKeyRef<'_, S>, PreparedDecapsulationKey<S>);
