//! Decapsulation keys: owned, borrowed and prepared.

use core::iter::zip;

use subtle::{Choice, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use super::encapsulation::{
    EncapsulationKey, EncapsulationKeyRef, PreparedEncapsulationKey, buffers,
};
use super::scheme::{Decapsulation, PublicKey, Scheme, SecretKey, check_batch, in_groups};
use super::values::{Ciphertext, SecretBytes, SharedKey, secret_traits};
use crate::ct;
use crate::error::Error;
use crate::hash::LANES;
use crate::params::ParameterSet;
use crate::params::set::check_len;
use crate::taint::declassify;
use crate::wipe::{Zero, scrubbed, wipe};

/// A secret key, with its public key. Wiped on drop.
///
/// ```
/// use smaug_t::{DecapsulationKey, Smaug192};
///
/// let key = DecapsulationKey::<Smaug192>::try_generate_from_rng(&mut getrandom::SysRng)?;
///
/// // Store either the 64-byte seed or the authors' expanded format.
/// let seed = key.seed().expect("a generated key knows its seed");
/// assert_eq!(DecapsulationKey::from_seed(seed), key);
/// assert_eq!(DecapsulationKey::from_expanded_bytes(&key.to_expanded_bytes())?, key);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DecapsulationKey<S: ParameterSet> {
    pub(crate) private: Private<S>,
    pub(crate) public: EncapsulationKey<S>,
}

/// A [`DecapsulationKey`] whose expanded bytes stay where they are, such as in flash. Their owner
/// must wipe them.
#[derive(Clone, Copy)]
pub struct DecapsulationKeyRef<'a, S: ParameterSet> {
    head: &'a [u8],
    public: EncapsulationKeyRef<'a, S>,
    tail: &'a [u8],
}

/// A [`DecapsulationKey`] with its matrix, transforms and hash computed once. Wiped on drop.
///
/// It is large, up to 30 KiB, so share one among threads rather than clone it.
pub struct PreparedDecapsulationKey<S: ParameterSet> {
    private: Private<S>,
    public: PreparedEncapsulationKey<S>,
    prepared: <S::Scheme as Scheme>::PreparedSecret,
}

/// The secret bytes of an owned key.
#[derive(Clone)]
pub struct Private<S: ParameterSet> {
    /// The expanded key without the public key: the head, then the tail.
    pub bytes: SecretBytes<S::PrivateBytes>,
    pub seed: SecretBytes<S::Seed>,
    pub has_seed: bool,
}

impl<S: ParameterSet> Private<S> {
    fn view<'a>(&'a self, public: PublicKey<'a, S::Scheme>) -> SecretKey<'a, S::Scheme> {
        let (head, tail) = self.bytes.split_at(S::Scheme::HEAD_LEN);
        SecretKey { head, public, tail, prepared: None }
    }

    fn seed(&self) -> Option<&S::Seed> {
        self.has_seed.then_some(&self.seed.0)
    }
}

impl<S: ParameterSet> DecapsulationKey<S> {
    pub(crate) const BLANK: Self = Self {
        private: Private { bytes: SecretBytes::ZERO, seed: SecretBytes::ZERO, has_seed: false },
        public: EncapsulationKey(Zero::ZERO),
    };

    /// Imports a key in the authors' format, and checks it. The checks cost about as much as
    /// making a key, and reveal nothing but their verdict.
    ///
    /// # Errors
    /// [`Error::Length`], [`Error::InvalidCode`], [`Error::WrongWeight`],
    /// [`Error::ForeignPublicKey`] or [`Error::WeakNoise`].
    pub fn from_expanded_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let borrowed = DecapsulationKeyRef::from_expanded_bytes(bytes)?;
        scrubbed(0, || Ok(Self::copy_of(&borrowed)))
    }

    /// Imports a key and checks only its length.
    ///
    /// **A malformed key gives wrong shared keys, and a weak one gives weak ones.** This exists so
    /// that the owner of a key refused for [`Error::WeakNoise`] can still open old ciphertexts.
    ///
    /// # Errors
    /// [`Error::Length`].
    #[cfg(feature = "hazmat")]
    pub fn from_expanded_bytes_unchecked(bytes: &[u8]) -> Result<Self, Error> {
        let borrowed = DecapsulationKeyRef::split(bytes)?;
        scrubbed(0, || Ok(Self::copy_of(&borrowed)))
    }

    pub(crate) fn copy_of(borrowed: &DecapsulationKeyRef<'_, S>) -> Self {
        let mut key = Self::BLANK;
        let (head, tail) = key.private.bytes.0.as_mut().split_at_mut(S::Scheme::HEAD_LEN);
        head.copy_from_slice(borrowed.head);
        tail.copy_from_slice(borrowed.tail);
        key.public.0.as_mut().copy_from_slice(borrowed.public.as_bytes());
        key
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey<S> {
        &self.public
    }

    /// The seed to store, unless the key was imported from its expanded form.
    pub fn seed(&self) -> Option<&S::Seed> {
        self.private.seed()
    }

    /// Does once the work that every decapsulation with this key would repeat.
    pub fn prepare(&self) -> PreparedDecapsulationKey<S> {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(0), || {
            let mut key = PreparedDecapsulationKey::<S>::BLANK;
            key.private.clone_from(&self.private);
            key.public.key.clone_from(&self.public);
            S::Scheme::prepare_public(
                S::backend(),
                self.public.as_bytes(),
                &mut key.public.prepared,
            );
            S::Scheme::prepare_secret(S::backend(), &self.view(), &mut key.prepared);
            key
        })
    }

    pub(crate) fn view(&self) -> SecretKey<'_, S::Scheme> {
        self.private.view(self.public.view())
    }
}

impl<'a, S: ParameterSet> DecapsulationKeyRef<'a, S> {
    /// Borrows a key, with the checks of [`DecapsulationKey::from_expanded_bytes`].
    ///
    /// # Errors
    /// As that method's.
    pub fn from_expanded_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let key = Self::split(bytes)?;
        if S::Scheme::DIGEST_LEN > 0 {
            let digest = &mut [0; 32][..S::Scheme::DIGEST_LEN];
            S::Scheme::digest(key.public.as_bytes(), digest);
            let mut matches =
                ct::equal(digest, &bytes[S::Scheme::HEAD_LEN + S::ENCAPSULATION_KEY_LEN..]);
            // Public: the caller receives the verdict.
            declassify(&mut matches);
            if !bool::from(matches) {
                return Err(Error::HashMismatch);
            }
        }
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            S::Scheme::check_secret(S::backend(), &key.view())
        })?;
        Ok(key)
    }

    fn split(bytes: &'a [u8]) -> Result<Self, Error> {
        check_len::<S, S::ExpandedBytes>("decapsulation key", bytes)?;
        Ok(Self::checked(bytes))
    }

    pub(crate) fn checked(bytes: &'a [u8]) -> Self {
        let (head, rest) = bytes.split_at(S::Scheme::HEAD_LEN);
        let (public, rest) = rest.split_at(S::ENCAPSULATION_KEY_LEN);
        let tail = &rest[S::Scheme::DIGEST_LEN..];
        Self { head, public: EncapsulationKeyRef::checked(public), tail }
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> EncapsulationKeyRef<'a, S> {
        self.public
    }

    pub(crate) fn view(&self) -> SecretKey<'a, S::Scheme> {
        SecretKey { head: self.head, public: self.public.view(), tail: self.tail, prepared: None }
    }
}

impl<S: ParameterSet> PreparedDecapsulationKey<S> {
    const BLANK: Self = Self {
        private: Private { bytes: SecretBytes::ZERO, seed: SecretBytes::ZERO, has_seed: false },
        public: PreparedEncapsulationKey {
            key: EncapsulationKey(Zero::ZERO),
            prepared: Zero::ZERO,
        },
        prepared: Zero::ZERO,
    };

    /// The public half of the pair, also prepared.
    pub fn encapsulation_key(&self) -> &PreparedEncapsulationKey<S> {
        &self.public
    }

    /// The seed to store, unless the key was imported from its expanded form.
    pub fn seed(&self) -> Option<&S::Seed> {
        self.private.seed()
    }

    pub(crate) fn view(&self) -> SecretKey<'_, S::Scheme> {
        SecretKey { prepared: Some(&self.prepared), ..self.private.view(self.public.view()) }
    }
}

// A derived clone would leave copies on the stack, and stale stack bytes in the padding.
impl<S: ParameterSet> Clone for DecapsulationKey<S> {
    fn clone(&self) -> Self {
        scrubbed(size_of::<Self>(), || Self {
            private: self.private.clone(),
            public: self.public.clone(),
        })
    }
}

impl<S: ParameterSet> Clone for PreparedDecapsulationKey<S> {
    fn clone(&self) -> Self {
        scrubbed(2 * size_of::<Self>(), || {
            let mut key = Self::BLANK;
            key.public.clone_from(&self.public);
            key.private.clone_from(&self.private);
            key.prepared.clone_from(&self.prepared);
            key
        })
    }
}

impl<S: ParameterSet> Drop for PreparedDecapsulationKey<S> {
    fn drop(&mut self) {
        wipe(&mut self.prepared);
    }
}

impl<S: ParameterSet> ZeroizeOnDrop for DecapsulationKey<S> {}
impl<S: ParameterSet> ZeroizeOnDrop for PreparedDecapsulationKey<S> {}

/// One decapsulation. The caller has checked the ciphertext's length, and scrubs the stack.
#[inline(always)]
pub fn decapsulate_one<S: ParameterSet>(
    key: &SecretKey<'_, S::Scheme>,
    ciphertext: &[u8],
) -> SharedKey {
    let mut shared = SharedKey::default();
    let request = Decapsulation { ciphertext, key: &mut shared.0 };
    S::Scheme::decapsulate::<1>(S::backend(), key, &mut [request]);
    shared
}

fn decapsulate_many<S: ParameterSet>(
    key: &SecretKey<'_, S::Scheme>,
    ciphertexts: &[Ciphertext<S>],
    keys: &mut [SharedKey],
) {
    let requests = zip(ciphertexts, keys).map(|(ciphertext, key)| Decapsulation {
        ciphertext: ciphertext.as_bytes(),
        key: &mut key.0,
    });
    in_groups(requests, |group| S::Scheme::decapsulate::<LANES>(S::backend(), key, group));
}

/// The methods and traits that all three forms of the key share.
macro_rules! decapsulation_methods {
    ($($name:literal $type:ty),*) => {$(
        impl<S: ParameterSet> $type {
            /// Recovers the shared key.
            ///
            /// A ciphertext that was damaged, or meant for another key, gives an unrelated key and
            /// no error. Neither the result nor the time taken tells the two cases apart.
            pub fn decapsulate(&self, ciphertext: &Ciphertext<S>) -> SharedKey {
                scrubbed(buffers(&self.view().public, 1), || decapsulate_one::<S>(&self.view(), ciphertext.as_bytes()))
            }

            /// [`decapsulate`](Self::decapsulate) without copying the bytes into a [`Ciphertext`].
            ///
            /// # Errors
            /// [`Error::Length`].
            pub fn decapsulate_bytes(&self, ciphertext: &[u8]) -> Result<SharedKey, Error> {
                check_len::<S, S::CiphertextBytes>("ciphertext", ciphertext)?;
                // Viewed inside the closure, a key that is not prepared links no code for one that is.
                scrubbed(buffers(&self.view().public, 1), || Ok(decapsulate_one::<S>(&self.view(), ciphertext)))
            }

            /// Fills `keys`, exactly as a loop over [`decapsulate`](Self::decapsulate) would, but
            /// faster.
            ///
            /// # Errors
            /// [`Error::BatchLength`] if the slices differ in length. Nothing is then written.
            pub fn decapsulate_batch(&self, ciphertexts: &[Ciphertext<S>], keys: &mut [SharedKey]) -> Result<(), Error> {
                check_batch(ciphertexts.len(), keys.len())?;
                let key = self.view();
                if let ([ciphertext], [shared]) = (ciphertexts, &mut *keys) {
                    let one = || *shared = decapsulate_one::<S>(&key, ciphertext.as_bytes());
                    scrubbed(buffers(&key.public, 1), one);
                } else {
                    scrubbed(buffers(&key.public, LANES), || decapsulate_many(&key, ciphertexts, keys));
                }
                Ok(())
            }

            /// The key in the authors' format, public key included.
            pub fn to_expanded_bytes(&self) -> SecretBytes<S::ExpandedBytes> {
                let key = self.view();
                scrubbed(0, || {
                    let mut expanded = SecretBytes::<S::ExpandedBytes>::ZERO;
                    write_expanded::<S>(expanded.0.as_mut(), |head, public, tail| {
                        head.copy_from_slice(key.head);
                        public.copy_from_slice(key.public.bytes);
                        tail.copy_from_slice(key.tail);
                    });
                    expanded
                })
            }
        }

        /// Compares the expanded keys, whether or not they know their seeds.
        impl<S: ParameterSet> ConstantTimeEq for $type {
            fn ct_eq(&self, other: &Self) -> Choice {
                let (a, b) = (self.view(), other.view());
                ct::equal(a.head, b.head) & ct::equal(a.public.bytes, b.public.bytes) & ct::equal(a.tail, b.tail)
            }
        }

        secret_traits!([S: ParameterSet] $type, "{}<{}>", $name, S::NAME);
    )*};
}

decapsulation_methods!(
    "DecapsulationKey" DecapsulationKey<S>,
    "DecapsulationKeyRef" DecapsulationKeyRef<'_, S>,
    "PreparedDecapsulationKey" PreparedDecapsulationKey<S>
);

/// Has `write` fill in the head, the public key and the tail, and then adds the digest.
#[inline(always)]
pub fn write_expanded<S: ParameterSet>(
    expanded: &mut [u8],
    write: impl FnOnce(&mut [u8], &mut [u8], &mut [u8]),
) {
    let (head, rest) = expanded.split_at_mut(S::Scheme::HEAD_LEN);
    let (public, rest) = rest.split_at_mut(S::ENCAPSULATION_KEY_LEN);
    let (digest, tail) = rest.split_at_mut(S::Scheme::DIGEST_LEN);
    write(head, public, tail);
    S::Scheme::digest(public, digest);
}
