//! Encapsulation keys: owned, borrowed and prepared.

use core::fmt;
use core::hash::{Hash, Hasher};

use rand_core::{CryptoRng, TryCryptoRng};

use super::operations::{PlainStack, PreparedStack, PublicForm};
use super::values::{Ciphertext, SharedKey, debug_public, sized};
use crate::bytes::copy;
use crate::error::Error;
use crate::hash::{self, Fips202, Memo};
use crate::owned::Public;
use crate::scheme::{ParameterSet, PublicKey, Scheme, backend_for};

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
pub struct EncapsulationKey<S: ParameterSet>(pub(super) Public<S::PublicBytes>);

/// An [`EncapsulationKey`] whose bytes stay where they are, such as in flash.
#[derive(Clone, Copy)]
pub struct EncapsulationKeyRef<'a, S: ParameterSet>(pub(super) &'a S::PublicBytes);

/// An [`EncapsulationKey`] with its matrix, NTTs and hash computed once. Worth its size from the
/// second encapsulation on.
#[derive(Clone)]
pub struct PreparedEncapsulationKey<S: ParameterSet> {
    pub(super) key: EncapsulationKey<S>,
    pub(super) prepared: Public<<<S as ParameterSet>::Scheme as Scheme>::PreparedPublic>,
    pub(super) hash: Memo,
}

impl<S: ParameterSet> EncapsulationKey<S> {
    /// Copies a key from its bytes. For SMAUG-T, any bytes of the right length are a key.
    ///
    /// # Errors
    /// [`Error::Length`], or for ML-KEM and Kyber [`Error::CoefficientRange`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        EncapsulationKeyRef::from_bytes(bytes).map(Self::from)
    }

    /// The bytes to publish.
    pub fn as_bytes(&self) -> &[u8] {
        (*self.0).as_ref()
    }

    /// Does once the work that every encapsulation to this key would repeat.
    pub fn prepare(&self) -> PreparedEncapsulationKey<S> {
        let mut key = PreparedEncapsulationKey {
            key: self.clone(),
            prepared: Public::default(),
            hash: Memo::NEW,
        };
        key.fill_in();
        key
    }
}

impl<'a, S: ParameterSet> EncapsulationKeyRef<'a, S> {
    /// Borrows a key, with the checks of [`EncapsulationKey::from_bytes`].
    ///
    /// # Errors
    /// As that method's.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = sized::<S, _>("encapsulation key", bytes)?;
        S::Scheme::check_public(backend_for::<S>(), bytes)?;
        Ok(Self(bytes))
    }

    /// The bytes to publish.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.0.as_ref()
    }
}

impl<S: ParameterSet> PreparedEncapsulationKey<S> {
    /// The bytes to publish.
    pub fn as_bytes(&self) -> &[u8] {
        self.key.as_bytes()
    }

    /// Works out the rest from the key's bytes.
    #[inline(always)]
    pub(super) fn fill_in(&mut self) {
        S::Scheme::prepare_public(backend_for::<S>(), &self.key.0, &mut self.prepared, &self.hash);
    }
}

impl<S: ParameterSet> From<EncapsulationKeyRef<'_, S>> for EncapsulationKey<S> {
    fn from(borrowed: EncapsulationKeyRef<'_, S>) -> Self {
        let mut key = Self(Public::default());
        copy(borrowed.0, &mut key.0);
        key
    }
}

impl<S: ParameterSet> TryFrom<&[u8]> for EncapsulationKey<S> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<'a, S: ParameterSet> TryFrom<&'a [u8]> for EncapsulationKeyRef<'a, S> {
    type Error = Error;

    fn try_from(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<S: ParameterSet> PublicForm<S> for EncapsulationKey<S> {
    type Stack = PlainStack<S>;

    #[inline(always)]
    fn view(&self) -> PublicKey<'_, S::Scheme> {
        PublicKey { bytes: &self.0, prepared: None }
    }
}

impl<S: ParameterSet> PublicForm<S> for EncapsulationKeyRef<'_, S> {
    type Stack = PlainStack<S>;

    #[inline(always)]
    fn view(&self) -> PublicKey<'_, S::Scheme> {
        PublicKey { bytes: self.0, prepared: None }
    }
}

impl<S: ParameterSet> PublicForm<S> for PreparedEncapsulationKey<S> {
    type Stack = PreparedStack<S, 1>;

    #[inline(always)]
    fn view(&self) -> PublicKey<'_, S::Scheme> {
        PublicKey { bytes: &self.key.0, prepared: Some((&self.prepared, &self.hash)) }
    }
}

/// [`PublicForm::send`] into new values.
#[inline(always)]
fn send_new<S: ParameterSet, E>(
    key: &impl PublicForm<S>,
    draw: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<(Ciphertext<S>, SharedKey), E> {
    let mut pair = (Ciphertext::default(), SharedKey::default());
    key.send(draw, &mut pair.0.0, &mut pair.1.0)?;
    Ok(pair)
}

/// The methods and traits that all three forms of the key share.
macro_rules! encapsulation_methods {
    ($($name:literal $type:ty),*) => {$(
        impl<S: ParameterSet> $type {
            /// Makes a fresh shared key, and the ciphertext that conveys it to the key's owner.
            pub fn encapsulate_with_rng<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> (Ciphertext<S>, SharedKey) {
                self.scrubbed(|| {
                    let Ok(pair) = send_new(self, |message| rng.try_fill_bytes(message));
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
                self.scrubbed(|| send_new(self, |message| rng.try_fill_bytes(message)))
            }

            /// Encapsulates with the operating system's generator.
            ///
            /// # Errors
            /// The generator's.
            #[cfg(feature = "getrandom")]
            pub fn try_encapsulate(&self) -> Result<(Ciphertext<S>, SharedKey), getrandom::Error> {
                self.try_encapsulate_with_rng(&mut getrandom::SysRng)
            }

            /// [`try_encapsulate`](Self::try_encapsulate), as the `kem` crate spells it.
            ///
            /// # Panics
            /// If the operating system's generator fails.
            #[cfg(feature = "getrandom")]
            pub fn encapsulate(&self) -> (Ciphertext<S>, SharedKey) {
                self.encapsulate_with_rng(&mut rand_core::UnwrapErr(getrandom::SysRng))
            }

            /// Encapsulates into the caller's array.
            ///
            /// # Errors
            /// The generator's. `ciphertext` is then unchanged.
            pub fn encapsulate_into<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertext: &mut S::CiphertextBytes,
            ) -> Result<SharedKey, R::Error> {
                self.scrubbed(|| {
                    let mut key = SharedKey::default();
                    self.send(|message| rng.try_fill_bytes(message), ciphertext, &mut key.0)?;
                    Ok(key)
                })
            }

            /// Encapsulates into the caller's array and key. This form needs the least stack, and
            /// leaves no copy of the shared key even without an allocator.
            ///
            /// # Errors
            /// The generator's. `ciphertext` and `key` are then unchanged.
            pub fn encapsulate_in_place<R: TryCryptoRng + ?Sized>(
                &self,
                rng: &mut R,
                ciphertext: &mut S::CiphertextBytes,
                key: &mut SharedKey,
            ) -> Result<(), R::Error> {
                self.scrubbed(|| self.send(|message| rng.try_fill_bytes(message), ciphertext, &mut key.0))
            }

            /// Encapsulates a chosen message.
            ///
            /// **Anyone who can guess the message knows the shared key.** It must be uniformly
            /// random and used once.
            #[cfg(feature = "hazmat")]
            pub fn encapsulate_deterministic(&self, message: &S::Message) -> (Ciphertext<S>, SharedKey) {
                self.scrubbed(|| {
                    let Ok(pair) = send_new(self, |drawn| {
                        drawn.copy_from_slice(message.as_ref());
                        Ok::<(), core::convert::Infallible>(())
                    });
                    pair
                })
            }

            /// SHA3-256 of the key's bytes, which is SMAUG-T's `H(pk)`: a short name for the key.
            pub fn fingerprint(&self) -> [u8; 32] {
                let mut digest = [0; 32];
                hash::run::<Fips202>(backend_for::<S>(), hash::digest(&[0u8; 0], self.view().bytes, &mut digest));
                digest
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

        impl<S: ParameterSet> Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.as_bytes().hash(state);
            }
        }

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
