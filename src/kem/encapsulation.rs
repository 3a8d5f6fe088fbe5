//! Encapsulation keys: owned, borrowed and prepared.

use core::fmt;
use core::iter::zip;

use rand_core::{CryptoRng, TryCryptoRng};

use super::scheme::{Encapsulation, PublicKey, Scheme, check_batch, in_groups};
use super::values::{Ciphertext, SharedKey, debug_public};
use crate::error::Error;
use crate::hash::LANES;
use crate::params::ParameterSet;
use crate::params::set::check_len;
use crate::wipe::{Zero, scrubbed};

/// A public key: anyone who holds it can agree on a secret with its owner.
///
/// ```
/// # use smaug_t::{DecapsulationKey, EncapsulationKey, Smaug192, rand_core::UnwrapErr};
/// # let mut rng = UnwrapErr(getrandom::SysRng);
/// # let owner = DecapsulationKey::<Smaug192>::generate_from_rng(&mut rng);
/// # let received = owner.encapsulation_key().as_bytes();
/// let key = EncapsulationKey::<Smaug192>::from_bytes(received)?;
/// let (ciphertext, secret) = key.encapsulate_with_rng(&mut rng);
/// # assert_eq!(owner.decapsulate(&ciphertext), secret);
/// # Ok::<(), smaug_t::Error>(())
/// ```
#[derive(Clone)]
pub struct EncapsulationKey<S: ParameterSet>(pub(crate) S::PublicBytes);

/// An [`EncapsulationKey`] whose bytes stay where they are, such as in flash.
#[derive(Clone, Copy)]
pub struct EncapsulationKeyRef<'a, S: ParameterSet> {
    bytes: &'a [u8],
    set: core::marker::PhantomData<S>,
}

/// An [`EncapsulationKey`] with its matrix, transforms and hash computed once. Worth its size
/// from the second encapsulation on.
pub struct PreparedEncapsulationKey<S: ParameterSet> {
    pub(crate) key: EncapsulationKey<S>,
    pub(crate) prepared: <S::Scheme as Scheme>::PreparedPublic,
}

impl<S: ParameterSet> EncapsulationKey<S> {
    /// Copies a key from its bytes. For SMAUG-T, any bytes of the right length are a key.
    ///
    /// # Errors
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        EncapsulationKeyRef::from_bytes(bytes).map(Self::from)
    }

    /// The bytes to publish.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }

    /// Does once the work that every encapsulation to this key would repeat.
    pub fn prepare(&self) -> PreparedEncapsulationKey<S> {
        let mut key = PreparedEncapsulationKey { key: self.clone(), prepared: Zero::ZERO };
        S::Scheme::prepare_public(S::backend(), self.as_bytes(), &mut key.prepared);
        key
    }

    pub(crate) fn view(&self) -> PublicKey<'_, S::Scheme> {
        PublicKey { bytes: self.as_bytes(), prepared: None }
    }
}

impl<'a, S: ParameterSet> EncapsulationKeyRef<'a, S> {
    /// Borrows a key, with the checks of [`EncapsulationKey::from_bytes`].
    ///
    /// # Errors
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        check_len::<S, S::PublicBytes>("encapsulation key", bytes)?;
        S::Scheme::check_public(S::backend(), bytes)?;
        Ok(Self::checked(bytes))
    }

    pub(crate) fn checked(bytes: &'a [u8]) -> Self {
        Self { bytes, set: core::marker::PhantomData }
    }

    /// The bytes to publish.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(crate) fn view(&self) -> PublicKey<'a, S::Scheme> {
        PublicKey { bytes: self.bytes, prepared: None }
    }
}

impl<S: ParameterSet> From<EncapsulationKeyRef<'_, S>> for EncapsulationKey<S> {
    fn from(borrowed: EncapsulationKeyRef<'_, S>) -> Self {
        let mut key = Self(Zero::ZERO);
        key.0.as_mut().copy_from_slice(borrowed.bytes);
        key
    }
}

impl<S: ParameterSet> PreparedEncapsulationKey<S> {
    /// The bytes to publish.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    pub(crate) fn view(&self) -> PublicKey<'_, S::Scheme> {
        PublicKey { bytes: self.as_bytes(), prepared: Some(&self.prepared) }
    }
}

// A derived `Clone` would apply only if the scheme itself were `Clone`.
impl<S: ParameterSet> Clone for PreparedEncapsulationKey<S> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), prepared: self.prepared.clone() }
    }
}

/// The stack that the buffers of a group of operations with this key take.
#[inline(always)]
pub fn buffers<C: Scheme>(key: &PublicKey<'_, C>, group: usize) -> usize {
    if key.prepared.is_some() { C::PREPARED_BUFFERS } else { C::PLAIN_BUFFERS }.for_group(group)
}

/// One encapsulation, of the message that `draw` fills in.
#[inline(always)]
pub fn encapsulate_one<S: ParameterSet, E>(
    key: &PublicKey<'_, S::Scheme>,
    draw: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ciphertext: &mut [u8],
) -> Result<SharedKey, E> {
    let (mut message, mut shared) = (S::Message::ZERO, SharedKey::default());
    draw(message.as_mut())?;
    let request = Encapsulation { message: message.as_ref(), ciphertext, key: &mut shared.0 };
    S::Scheme::encapsulate::<1>(S::backend(), key, &mut [request]);
    Ok(shared)
}

#[inline(always)]
fn encapsulate_owned<S: ParameterSet, E>(
    key: &PublicKey<'_, S::Scheme>,
    draw: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<(Ciphertext<S>, SharedKey), E> {
    let mut ciphertext = Ciphertext::<S>::default();
    let shared = encapsulate_one::<S, E>(key, draw, ciphertext.0.as_mut())?;
    Ok((ciphertext, shared))
}

fn encapsulate_many<S: ParameterSet>(
    key: &PublicKey<'_, S::Scheme>,
    mut draw: impl FnMut(&mut [u8]),
    ciphertexts: &mut [Ciphertext<S>],
    keys: &mut [SharedKey],
) {
    for (ciphertexts, keys) in zip(ciphertexts.chunks_mut(LANES), keys.chunks_mut(LANES)) {
        let mut messages = [S::Message::ZERO; LANES];
        let requests =
            zip(&mut messages, zip(ciphertexts, keys)).map(|(message, (ciphertext, key))| {
                draw(message.as_mut());
                let message = S::Message::as_ref(message);
                Encapsulation { message, ciphertext: ciphertext.0.as_mut(), key: &mut key.0 }
            });
        in_groups(requests, |group| S::Scheme::encapsulate::<LANES>(S::backend(), key, group));
    }
}

/// The methods and traits that all three forms of the key share.
macro_rules! encapsulation_methods {
    ($($name:literal $type:ty),*) => {$(
        impl<S: ParameterSet> $type {
            /// Makes a fresh shared key, and the ciphertext that conveys it to the key's owner.
            pub fn encapsulate_with_rng<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> (Ciphertext<S>, SharedKey) {
                let key = self.view();
                scrubbed(buffers(&key, 1), || {
                    let Ok(pair) = encapsulate_owned(&key, |message| rng.try_fill_bytes(message));
                    pair
                })
            }

            /// [`encapsulate_with_rng`](Self::encapsulate_with_rng) for a generator that can fail.
            ///
            /// # Errors
            /// The generator's.
            pub fn try_encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
            ) -> Result<(Ciphertext<S>, SharedKey), R::Error> {
                let key = self.view();
                scrubbed(buffers(&key, 1), || encapsulate_owned(&key, |message| rng.try_fill_bytes(message)))
            }

            /// Encapsulates with the operating system's generator.
            ///
            /// # Errors
            /// The generator's.
            #[cfg(feature = "getrandom")]
            pub fn try_encapsulate(&self) -> Result<(Ciphertext<S>, SharedKey), getrandom::Error> {
                self.try_encapsulate_with_rng(&mut getrandom::SysRng)
            }

            /// Encapsulates into the caller's array, and so needs the least stack.
            ///
            /// # Errors
            /// The generator's. `ciphertext` is then unchanged.
            pub fn encapsulate_into<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertext: &mut S::CiphertextBytes,
            ) -> Result<SharedKey, R::Error> {
                // Viewed inside the closure, a key that is not prepared links no code for one that is.
                scrubbed(buffers(&self.view(), 1), || {
                    encapsulate_one::<S, _>(&self.view(), |message| rng.try_fill_bytes(message), ciphertext.as_mut())
                })
            }

            /// Encapsulates a chosen message.
            ///
            /// **Anyone who can guess the message knows the shared key.** It must be uniformly
            /// random and used once.
            #[cfg(feature = "hazmat")]
            pub fn encapsulate_deterministic(&self, message: &S::Message) -> (Ciphertext<S>, SharedKey) {
                let key = self.view();
                scrubbed(buffers(&key, 1), || {
                    let Ok(pair) = encapsulate_owned(&key, |drawn| {
                        drawn.copy_from_slice(message.as_ref());
                        Ok::<(), core::convert::Infallible>(())
                    });
                    pair
                })
            }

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
                check_batch(ciphertexts.len(), keys.len())?;
                let key = self.view();
                if let ([ciphertext], [shared]) = (&mut *ciphertexts, &mut *keys) {
                    scrubbed(buffers(&key, 1), || {
                        let draw = |message: &mut [u8]| rng.try_fill_bytes(message);
                        let Ok(one) = encapsulate_one::<S, _>(&key, draw, ciphertext.0.as_mut());
                        *shared = one;
                    });
                } else {
                    let draw = |message: &mut [u8]| rng.fill_bytes(message);
                    scrubbed(buffers(&key, LANES), || encapsulate_many(&key, draw, ciphertexts, keys));
                }
                Ok(())
            }
        }

        impl<S: ParameterSet> AsRef<[u8]> for $type {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<S: ParameterSet> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.as_bytes() == other.as_bytes()
            }
        }

        impl<S: ParameterSet> Eq for $type {}

        impl<S: ParameterSet> fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                debug_public::<S>(f, $name, self.as_bytes())
            }
        }
    )*};
}

encapsulation_methods!(
    "EncapsulationKey" EncapsulationKey<S>,
    "EncapsulationKeyRef" EncapsulationKeyRef<'_, S>,
    "PreparedEncapsulationKey" PreparedEncapsulationKey<S>
);
