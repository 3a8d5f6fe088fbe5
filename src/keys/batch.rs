//! Many operations in one call. With a prepared key they go in groups, whose hashes run side by
//! side. A plain key is prepared first, where that pays.

use core::array::from_fn;
use core::iter::zip;

use rand_core::{CryptoRng, TryCryptoRng};

use super::generation::{copy_seed, draw_seed};
use super::operations::{PreparedStack, PublicForm, SecretForm, making_key};
use super::{
    Ciphertext, DecapsulationKey, DecapsulationKeyRef, EncapsulationKey, EncapsulationKeyRef,
    PreparedDecapsulationKey, PreparedEncapsulationKey, SharedKey,
};
use crate::bytes::Zero;
use crate::error::{BatchError, Error};
use crate::hash::SLOTS;
use crate::scheme::{Decapsulation, Encapsulation, ParameterSet, Scheme, backend_for};
use crate::target::WIDE;
use crate::wipe::scrubbed;

fn check_lengths(expected: usize, actual: usize) -> Result<(), Error> {
    if expected == actual { Ok(()) } else { Err(Error::BatchLength { expected, actual }) }
}

impl<S: ParameterSet> DecapsulationKey<S> {
    /// Fills `keys`, exactly as a loop over [`from_seed`](Self::from_seed) would.
    ///
    /// # Errors
    /// [`Error::BatchLength`] if the slices differ in length. Nothing is then written.
    pub fn from_seed_batch(seeds: &[S::Seed], keys: &mut [Option<Self>]) -> Result<(), Error> {
        check_lengths(seeds.len(), keys.len())?;
        let mut seeds = seeds.iter();
        let Ok(()) = Self::fill(keys, |out| {
            seeds.by_ref().take(1).try_for_each(|seed| copy_seed(seed, out))
        });
        Ok(())
    }

    /// Fills `keys`, exactly as a loop over [`generate_from_rng`](Self::generate_from_rng) would.
    pub fn generate_batch<R: CryptoRng + ?Sized>(rng: &mut R, keys: &mut [Option<Self>]) {
        let Ok(()) = Self::try_generate_batch(rng, keys);
    }

    /// [`generate_batch`](Self::generate_batch) for a generator that can fail.
    ///
    /// # Errors
    /// The generator's. The keys from that point on are then unchanged.
    pub fn try_generate_batch<R: TryCryptoRng + ?Sized>(
        rng: &mut R,
        keys: &mut [Option<Self>],
    ) -> Result<(), R::Error> {
        Self::fill(keys, |seed| draw_seed::<S, R>(rng, seed))
    }

    /// One key has hashes enough to fill the slots, so keys are not grouped.
    fn fill<E>(
        keys: &mut [Option<Self>],
        mut next_seed: impl FnMut(&mut S::Seed) -> Result<(), E>,
    ) -> Result<(), E> {
        scrubbed::<(<S::Scheme as Scheme>::KeyStack, [Self; 2]), _>(|| {
            for slot in keys {
                *slot = Some(Self::derived(&mut next_seed)?);
            }
            Ok(())
        })
    }
}

/// Calls `$group::<N>` on runs of up to [`SLOTS`] ciphertexts and keys.
macro_rules! in_groups {
    ($chunks:expr, $keys:expr, $group:ident($($argument:expr),*) $($try:tt)?) => {
        for (ciphertexts, keys) in zip($chunks, $keys.chunks_mut(SLOTS)) {
            match keys.len() {
                1 => $group::<S, _, 1>($($argument,)* ciphertexts, keys),
                2 => $group::<S, _, 2>($($argument,)* ciphertexts, keys),
                3 => $group::<S, _, 3>($($argument,)* ciphertexts, keys),
                _ => $group::<S, _, SLOTS>($($argument,)* ciphertexts, keys),
            }$($try)?;
        }
    };
}

#[inline(never)]
fn send_group<S: ParameterSet, R: TryCryptoRng + ?Sized, const N: usize>(
    key: &PreparedEncapsulationKey<S>,
    rng: &mut R,
    ciphertexts: &mut [Ciphertext<S>],
    keys: &mut [SharedKey],
) -> Result<(), R::Error> {
    let mut messages = [S::Message::ZERO; N];
    messages.iter_mut().try_for_each(|message| rng.try_fill_bytes(message.as_mut()))?;
    let requests = zip(&messages, zip(ciphertexts, keys)).map(|(message, (ciphertext, key))| {
        Encapsulation { message, ciphertext: &mut ciphertext.0, key: &mut key.0 }
    });
    S::Scheme::encapsulate::<N>(backend_for::<S>(), key.view(), &mut gather(requests));
    Ok(())
}

#[inline(never)]
fn receive_group<S: ParameterSet, K: SecretForm<S>, const N: usize>(
    key: &K,
    ciphertexts: &[Ciphertext<S>],
    keys: &mut [SharedKey],
) {
    let requests = zip(ciphertexts, keys)
        .map(|(ciphertext, key)| Decapsulation { ciphertext: &ciphertext.0, key: &mut key.0 });
    S::Scheme::decapsulate::<N>(backend_for::<S>(), key.view(), &mut gather(requests));
}

#[inline(always)]
fn gather<T, const N: usize>(mut requests: impl Iterator<Item = T>) -> [T; N] {
    from_fn(|_| requests.next().expect("the group's length chose `N`"))
}

/// Out of line, as without an allocator the prepared key is on the stack.
#[inline(never)]
fn with_prepared<S: ParameterSet>(
    key: &impl SecretForm<S>,
    work: impl FnOnce(&PreparedDecapsulationKey<S>),
) {
    let mut prepared = PreparedDecapsulationKey::blank();
    making_key::<S, _>(|| prepared.fill_from(key.view()));
    work(&prepared);
}

macro_rules! encapsulation_batches {
    ($($type:ty: |$key:ident, $work:ident| $with_prepared:expr;)*) => {$(
        impl<S: ParameterSet> $type {
            /// Fills both slices, exactly as a loop over
            /// [`encapsulate_with_rng`](Self::encapsulate_with_rng) would, but faster.
            ///
            /// # Errors
            /// [`Error::BatchLength`] if the slices differ in length. Nothing is then written.
            pub fn encapsulate_batch<R: CryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertexts: &mut [Ciphertext<S>],
                keys: &mut [SharedKey],
            ) -> Result<(), Error> {
                self.try_encapsulate_batch(rng, ciphertexts, keys).map_err(|BatchError::Input(cause)| cause)
            }

            /// [`encapsulate_batch`](Self::encapsulate_batch) for a generator that can fail.
            ///
            /// # Errors
            /// As that method's, or the generator's. After the generator's, use none of the keys.
            pub fn try_encapsulate_batch<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertexts: &mut [Ciphertext<S>],
                keys: &mut [SharedKey],
            ) -> Result<(), BatchError<R::Error>> {
                check_lengths(ciphertexts.len(), keys.len()).map_err(BatchError::Input)?;
                if !WIDE || keys.len() < 2 {
                    return zip(ciphertexts, keys)
                        .try_for_each(|(ciphertext, key)| self.encapsulate_in_place(rng, &mut ciphertext.0, key))
                        .map_err(BatchError::Generator);
                }
                let ($key, mut $work) = (self, |key: &PreparedEncapsulationKey<S>| {
                    scrubbed::<PreparedStack<S, SLOTS>, _>(|| {
                        in_groups!(ciphertexts.chunks_mut(SLOTS), keys, send_group(key, rng)?);
                        Ok(())
                    })
                });
                $with_prepared.map_err(BatchError::Generator)
            }
        }
    )*};
}

encapsulation_batches! {
    EncapsulationKey<S>: |key, work| work(&key.prepare());
    EncapsulationKeyRef<'_, S>: |key, work| work(&EncapsulationKey::from(*key).prepare());
    PreparedEncapsulationKey<S>: |key, work| work(key);
}

macro_rules! decapsulation_batches {
    ($($type:ty: |$key:ident, $work:ident| $with_prepared:expr;)*) => {$(
        impl<S: ParameterSet> $type {
            /// Fills `keys`, exactly as a loop over [`decapsulate`](Self::decapsulate) would, but
            /// faster.
            ///
            /// # Errors
            /// [`Error::BatchLength`] if the slices differ in length. Nothing is then written.
            pub fn decapsulate_batch(&self, ciphertexts: &[Ciphertext<S>], keys: &mut [SharedKey]) -> Result<(), Error> {
                check_lengths(ciphertexts.len(), keys.len())?;
                if !WIDE || keys.len() < 2 {
                    return zip(ciphertexts, keys)
                        .try_for_each(|(ciphertext, key)| self.decapsulate_in_place(ciphertext.as_bytes(), key));
                }
                #[allow(unused_mut, reason = "only one form calls it directly")]
                let ($key, mut $work) = (self, |key: &PreparedDecapsulationKey<S>| {
                    scrubbed::<PreparedStack<S, SLOTS>, _>(|| {
                        in_groups!(ciphertexts.chunks(SLOTS), keys, receive_group(key));
                    })
                });
                $with_prepared;
                Ok(())
            }
        }
    )*};
}

decapsulation_batches! {
    DecapsulationKey<S>: |key, work| with_prepared(key, work);
    DecapsulationKeyRef<'_, S>: |key, work| with_prepared(key, work);
    PreparedDecapsulationKey<S>: |key, work| work(key);
}
