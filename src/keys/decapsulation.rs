//! Decapsulation keys: owned, borrowed and prepared.

use subtle::{Choice, ConstantTimeEq};

use super::encapsulation::{EncapsulationKey, EncapsulationKeyRef, PreparedEncapsulationKey};
use super::operations::{PlainStack, PreparedStack, PublicForm, SecretForm, making_key};
use super::values::{Ciphertext, SecretBytes, SharedKey, owned_secret, secret_traits, sized};
use crate::bytes::{Zero, always_copy, copy, flat};
use crate::ct;
use crate::error::Error;
use crate::hash::Memo;
use crate::owned::{Public, Secret};
use crate::scheme::{KeyPair, ParameterSet, PublicKey, Scheme, SecretKey, backend_for};
use crate::wipe::{copying, scrubbed};

/// A secret key, with its public key. Wiped on drop.
///
/// To store it, prefer a key file (feature `pem` or `pkcs8`), which names its set. The authors'
/// expanded format and the seed do not.
///
/// ```
/// use smaug_t::{DecapsulationKey, Smaug192};
///
/// let key = DecapsulationKey::<Smaug192>::try_generate_from_rng(&mut getrandom::SysRng)?;
/// assert_eq!(DecapsulationKey::from_expanded_bytes(&key.to_expanded_bytes())?, key);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DecapsulationKey<S: ParameterSet> {
    pub(super) private: Secret<Private<S::Scheme>>,
    pub(super) public: EncapsulationKey<S>,
}

/// A [`DecapsulationKey`] whose expanded bytes stay where they are, such as in flash. Their owner
/// must wipe them.
#[derive(Clone, Copy)]
pub struct DecapsulationKeyRef<'a, S: ParameterSet>(pub(super) &'a S::ExpandedBytes);

/// A [`DecapsulationKey`] with its matrix, NTTs and hash computed once. Wiped on drop.
///
/// It is large, up to 30 KiB, so share one among threads rather than clone it.
pub struct PreparedDecapsulationKey<S: ParameterSet> {
    pub(super) private: Secret<PreparedPrivate<S::Scheme>>,
    pub(super) public: PreparedEncapsulationKey<S>,
}

type PreparedPrivate<C> = (Private<C>, <C as Scheme>::PreparedSecret);

/// The secret bytes of an owned key.
pub(super) struct Private<C: Scheme> {
    pub inner: C::InnerSecret,
    pub outer: C::OuterSecret,
    pub seed: C::Seed,
    pub has_seed: bool,
}

always_copy!([C: Scheme] Private<C>);

impl<C: Scheme> Zero for Private<C> {
    const ZERO: Self =
        Self { inner: Zero::ZERO, outer: Zero::ZERO, seed: Zero::ZERO, has_seed: false };
}

impl<C: Scheme> Private<C> {
    #[inline(always)]
    fn view<'a>(&'a self, public: PublicKey<'a, C>) -> SecretKey<'a, C> {
        SecretKey { inner: &self.inner, outer: &self.outer, prepared: None, public }
    }

    /// The seed, and where its key pair goes.
    #[inline(always)]
    pub(super) fn for_seed<'a>(
        &'a mut self,
        public: &'a mut C::Public,
    ) -> (&'a C::Seed, KeyPair<'a, C>) {
        self.has_seed = true;
        (&self.seed, KeyPair { inner: &mut self.inner, outer: &mut self.outer, public })
    }

    fn seed(&self) -> Option<&C::Seed> {
        self.has_seed.then_some(&self.seed)
    }
}

impl<S: ParameterSet> DecapsulationKey<S> {
    #[inline(always)]
    pub(super) fn blank() -> Self {
        Self { private: Secret::default(), public: EncapsulationKey(Public::default()) }
    }

    /// Imports a key in the authors' format, and checks it. The checks cost about as much as
    /// making a key, and reveal nothing but their verdict.
    ///
    /// # Errors
    /// [`Error::Length`], and then by scheme:
    /// - SMAUG-T and its hybrid: [`Error::InvalidCode`], [`Error::WrongWeight`],
    ///   [`Error::ForeignPublicKey`] or [`Error::WeakNoise`];
    /// - ML-KEM and Kyber: [`Error::HashMismatch`], [`Error::CoefficientRange`] or
    ///   [`Error::ForeignPublicKey`];
    /// - ThreeBears: [`Error::ForeignPublicKey`].
    pub fn from_expanded_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let borrowed = DecapsulationKeyRef::from_expanded_bytes(bytes)?;
        copying::<(), _>(|| Ok(Self::copy_of(borrowed)))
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
        let borrowed = DecapsulationKeyRef::unchecked(bytes)?;
        copying::<(), _>(|| Ok(Self::copy_of(borrowed)))
    }

    #[inline(always)]
    fn copy_of(borrowed: DecapsulationKeyRef<'_, S>) -> Self {
        let mut key = Self::blank();
        let Private { inner, outer, .. } = &mut *key.private;
        borrowed.view().copy_to(KeyPair { inner, outer, public: &mut key.public.0 });
        key
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey<S> {
        &self.public
    }

    /// The key's seed, unless it was imported from its expanded form. See
    /// [`from_seed`](Self::from_seed) before you store it.
    pub fn seed(&self) -> Option<&S::Seed> {
        self.private.seed()
    }

    /// Does once the work that every decapsulation with this key would repeat.
    pub fn prepare(&self) -> PreparedDecapsulationKey<S> {
        making_key::<S, _>(|| {
            let mut key = PreparedDecapsulationKey::<S>::blank();
            key.fill_from(self.view());
            copy(&*self.private, &mut key.private.0);
            key
        })
    }
}

impl<'a, S: ParameterSet> DecapsulationKeyRef<'a, S> {
    /// Borrows a key, with the checks of [`DecapsulationKey::from_expanded_bytes`].
    ///
    /// # Errors
    /// As that method's.
    pub fn from_expanded_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let key = Self::unchecked(bytes)?;
        making_key::<S, _>(|| {
            let (view, digest) = SecretKey::from_expanded(key.0);
            S::Scheme::check_secret(backend_for::<S>(), view, digest)
        })?;
        Ok(key)
    }

    #[inline(always)]
    fn unchecked(bytes: &'a [u8]) -> Result<Self, Error> {
        sized::<S, _>("decapsulation key", bytes).map(Self)
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> EncapsulationKeyRef<'a, S> {
        EncapsulationKeyRef(SecretKey::<S::Scheme>::from_expanded(self.0).0.public.bytes)
    }
}

impl<S: ParameterSet> PreparedDecapsulationKey<S> {
    /// Not forced inline, so that an unoptimised caller's frame lacks these large temporaries.
    #[inline]
    pub(super) fn blank() -> Self {
        let key = EncapsulationKey(Public::default());
        Self {
            private: Secret::default(),
            public: PreparedEncapsulationKey { key, prepared: Public::default(), hash: Memo::NEW },
        }
    }

    /// [`DecapsulationKey::from_expanded_bytes`] and [`prepare`](DecapsulationKey::prepare) in one,
    /// which expands the matrix only once.
    ///
    /// # Errors
    /// As the first of those.
    pub fn from_expanded_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let borrowed = DecapsulationKeyRef::<S>::unchecked(bytes)?;
        making_key::<S, _>(|| {
            let (view, digest) = SecretKey::from_expanded(borrowed.0);
            let mut key = Self::blank();
            key.fill_from(view);
            key.check(digest)?;
            Ok(key)
        })
    }

    /// Out of line: unoptimised, its frame would otherwise lie above those that prepare the key.
    #[inline(never)]
    fn check(&self, digest: &<S::Scheme as Scheme>::StoredDigest) -> Result<(), Error> {
        S::Scheme::check_secret(backend_for::<S>(), self.view(), digest)
    }

    /// Copies and prepares `key`. The caller scrubs.
    pub(super) fn fill_from(&mut self, key: SecretKey<'_, S::Scheme>) {
        let (Private { inner, outer, .. }, prepared) = &mut *self.private;
        key.copy_to(KeyPair { inner, outer, public: &mut self.public.key.0 });
        S::Scheme::prepare_secret(backend_for::<S>(), key.inner, prepared);
        self.public.fill_in();
    }

    /// The public half of the pair, also prepared.
    pub fn encapsulation_key(&self) -> &PreparedEncapsulationKey<S> {
        &self.public
    }

    /// As [`DecapsulationKey::seed`].
    pub fn seed(&self) -> Option<&S::Seed> {
        self.private.0.seed()
    }
}

owned_secret!([S: ParameterSet] DecapsulationKey<S> { private, public });
owned_secret!([S: ParameterSet] PreparedDecapsulationKey<S> { private, public });

impl<S: ParameterSet> SecretForm<S> for DecapsulationKey<S> {
    type Stack = PlainStack<S>;

    #[inline(always)]
    fn view(&self) -> SecretKey<'_, S::Scheme> {
        self.private.view(self.public.view())
    }
}

impl<S: ParameterSet> SecretForm<S> for DecapsulationKeyRef<'_, S> {
    type Stack = PlainStack<S>;

    #[inline(always)]
    fn view(&self) -> SecretKey<'_, S::Scheme> {
        SecretKey::from_expanded(self.0).0
    }
}

impl<S: ParameterSet> SecretForm<S> for PreparedDecapsulationKey<S> {
    type Stack = PreparedStack<S, 1>;

    #[inline(always)]
    fn view(&self) -> SecretKey<'_, S::Scheme> {
        let (private, prepared) = &*self.private;
        SecretKey { prepared: Some(prepared), ..private.view(self.public.view()) }
    }
}

/// [`SecretForm::receive`] into a new key.
#[inline(always)]
fn receive_new<S: ParameterSet>(
    key: &impl SecretForm<S>,
    ciphertext: &S::CiphertextBytes,
) -> SharedKey {
    let mut shared = SharedKey::default();
    key.receive(ciphertext, &mut shared.0);
    shared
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
                self.scrubbed(|| receive_new(self, &ciphertext.0))
            }

            /// [`decapsulate`](Self::decapsulate) without copying the bytes into a [`Ciphertext`].
            ///
            /// # Errors
            /// [`Error::Length`].
            pub fn decapsulate_bytes(&self, ciphertext: &[u8]) -> Result<SharedKey, Error> {
                let ciphertext = sized::<S, _>("ciphertext", ciphertext)?;
                self.scrubbed(|| Ok(receive_new(self, ciphertext)))
            }

            /// [`decapsulate_bytes`](Self::decapsulate_bytes) into the caller's key. This form
            /// needs the least stack, and leaves no copy of the shared key even without an allocator.
            ///
            /// # Errors
            /// [`Error::Length`]. `key` is then unchanged.
            pub fn decapsulate_in_place(&self, ciphertext: &[u8], key: &mut SharedKey) -> Result<(), Error> {
                let ciphertext = sized::<S, _>("ciphertext", ciphertext)?;
                self.scrubbed(|| self.receive(ciphertext, &mut key.0));
                Ok(())
            }

            /// The key in the authors' format, public key included.
            pub fn to_expanded_bytes(&self) -> SecretBytes<S::ExpandedBytes> {
                let export = || {
                    let mut expanded = Secret::<S::ExpandedBytes>::default();
                    self.export(&mut expanded);
                    SecretBytes(expanded)
                };
                let hashes = size_of::<<S::Scheme as Scheme>::StoredDigest>() > 0;
                if hashes { scrubbed::<(), _>(export) } else { copying::<(), _>(export) }
            }
        }

        /// Compares the expanded keys, whether or not they know their seeds.
        impl<S: ParameterSet> ConstantTimeEq for $type {
            fn ct_eq(&self, other: &Self) -> Choice {
                let (a, b) = (self.view(), other.view());
                copying::<(), _>(|| {
                    ct::equal(flat(a.inner), flat(b.inner))
                        & ct::equal(flat(a.outer), flat(b.outer))
                        & ct::equal(flat(a.public.bytes), flat(b.public.bytes))
                })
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
