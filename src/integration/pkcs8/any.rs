//! Keys whose set is known only at run time. Each method passes to the key of that set.

use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use pkcs8::{
    AssociatedOid, Document, EncodePrivateKey, EncodePublicKey, ObjectIdentifier,
    PrivateKeyInfoRef, SecretDocument, SubjectPublicKeyInfoRef, spki,
};
use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::sets::with_sets;
use super::{Error, moving};
use crate::{DecapsulationKey, EncapsulationKey, ParameterSet, SharedKey};

macro_rules! any_types {
    ($($(#[$cfg:meta])* $variant:ident($set:ty) = $arc:ident, $number:literal;)*) => {
        /// One of the sets that have key files. It parses from its name, in any letter case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each variant is named for its set")]
        pub enum AnySet {
            $($(#[$cfg])* $variant,)*
        }

        /// A [`DecapsulationKey`] of the set that a file or a setting names. Wiped on drop.
        ///
        /// ```
        /// use smaug_t::pkcs8::EncodePublicKey;
        /// use smaug_t::{AnyDecapsulationKey, AnyEncapsulationKey};
        ///
        /// let mut rng = getrandom::SysRng;
        /// let key = AnyDecapsulationKey::try_generate_from_rng("SMAUG-T192".parse()?, &mut rng)?;
        /// let file = key.encapsulation_key().to_public_key_der()?;
        ///
        /// let public = AnyEncapsulationKey::from_public_key_der(file.as_bytes())?;
        /// assert_eq!(public.set().name(), "SMAUG-T192");
        /// let (ciphertext, shared) = public.try_encapsulate_with_rng(&mut rng)?;
        /// assert_eq!(key.decapsulate_bytes(&ciphertext)?, shared);
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[derive(Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each variant is named for its set")]
        #[allow(clippy::large_enum_variant, reason = "a variant is the key itself, to match on")]
        pub enum AnyDecapsulationKey {
            $($(#[$cfg])* $variant(DecapsulationKey<$set>),)*
        }

        /// An [`EncapsulationKey`] of the set that a file names. See [`AnyDecapsulationKey`].
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each variant is named for its set")]
        #[allow(clippy::large_enum_variant, reason = "a variant is the key itself, to match on")]
        pub enum AnyEncapsulationKey {
            $($(#[$cfg])* $variant(EncapsulationKey<$set>),)*
        }

        impl AnySet {
            /// Every set that the enabled features give.
            pub const ALL: &[Self] = &[$($(#[$cfg])* Self::$variant,)*];

            /// The set's [`NAME`](ParameterSet::NAME), such as `"SMAUG-T192+X25519"`.
            pub fn name(self) -> &'static str {
                match self {
                    $($(#[$cfg])* Self::$variant => <$set>::NAME,)*
                }
            }

            pub(super) fn oid(self) -> ObjectIdentifier {
                match self {
                    $($(#[$cfg])* Self::$variant => <$set>::OID,)*
                }
            }
        }

        impl AnyDecapsulationKey {
            /// Makes a key of `set`.
            ///
            /// # Errors
            /// The generator's.
            pub fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(set: AnySet, rng: &mut R) -> Result<Self, R::Error> {
                match set {
                    $($(#[$cfg])* AnySet::$variant => wrapped(Self::$variant, || DecapsulationKey::try_generate_from_rng(rng)),)*
                }
            }

            pub(super) fn from_info(info: &PrivateKeyInfoRef<'_>) -> Result<Self, Error> {
                match AnySet::of_file(info.algorithm.oid)? {
                    $($(#[$cfg])* AnySet::$variant => wrapped(Self::$variant, || DecapsulationKey::from_info(info)),)*
                }
            }

            /// The key's set.
            pub fn set(&self) -> AnySet {
                match self {
                    $($(#[$cfg])* Self::$variant(_) => AnySet::$variant,)*
                }
            }

            /// A copy of the public half of the pair.
            pub fn encapsulation_key(&self) -> AnyEncapsulationKey {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.encapsulation_key().clone().into(),)*
                }
            }

            /// Recovers the shared key, as [`DecapsulationKey::decapsulate_bytes`] does.
            ///
            /// # Errors
            /// [`Error::Length`](crate::Error::Length).
            pub fn decapsulate_bytes(&self, ciphertext: &[u8]) -> Result<SharedKey, crate::Error> {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.decapsulate_bytes(ciphertext),)*
                }
            }
        }

        // A derived clone would leave a copy on the stack.
        impl Clone for AnyDecapsulationKey {
            fn clone(&self) -> Self {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => moving::<Self, _>(|| Self::$variant(key.clone())),)*
                }
            }
        }

        impl EncodePrivateKey for AnyDecapsulationKey {
            fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.to_pkcs8_der(),)*
                }
            }

            #[cfg(feature = "pem")]
            fn to_pkcs8_pem(&self, ending: pkcs8::LineEnding) -> pkcs8::Result<super::pem::SecretText> {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.to_pkcs8_pem(ending),)*
                }
            }
        }

        impl AnyEncapsulationKey {
            pub(super) fn from_info(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
                match AnySet::of_file(info.algorithm.oid)? {
                    $($(#[$cfg])* AnySet::$variant => EncapsulationKey::from_info(info).map(Self::$variant),)*
                }
            }

            /// The key's set.
            pub fn set(&self) -> AnySet {
                match self {
                    $($(#[$cfg])* Self::$variant(_) => AnySet::$variant,)*
                }
            }

            /// The bare key, which does not name its set.
            pub fn as_bytes(&self) -> &[u8] {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.as_bytes(),)*
                }
            }

            /// Makes a ciphertext, and the fresh shared key that it conveys to the key's owner.
            ///
            /// # Errors
            /// The generator's.
            pub fn try_encapsulate_with_rng<R: TryCryptoRng + ?Sized>(&self, rng: &mut R) -> Result<(Vec<u8>, SharedKey), R::Error> {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => encapsulate(key, rng),)*
                }
            }
        }

        impl EncodePublicKey for AnyEncapsulationKey {
            fn to_public_key_der(&self) -> spki::Result<Document> {
                match self {
                    $($(#[$cfg])* Self::$variant(key) => key.to_public_key_der(),)*
                }
            }
        }

        $(
            $(#[$cfg])*
            impl From<DecapsulationKey<$set>> for AnyDecapsulationKey {
                fn from(key: DecapsulationKey<$set>) -> Self {
                    Self::$variant(key)
                }
            }

            $(#[$cfg])*
            impl From<EncapsulationKey<$set>> for AnyEncapsulationKey {
                fn from(key: EncapsulationKey<$set>) -> Self {
                    Self::$variant(key)
                }
            }
        )*
    };
}

with_sets!(any_types);

/// Puts a key in its variant.
fn wrapped<K, E>(
    variant: fn(K) -> AnyDecapsulationKey,
    make: impl FnOnce() -> Result<K, E>,
) -> Result<AnyDecapsulationKey, E> {
    moving::<[K; 4], _>(|| make().map(variant))
}

fn encapsulate<S: ParameterSet, R: TryCryptoRng + ?Sized>(
    key: &EncapsulationKey<S>,
    rng: &mut R,
) -> Result<(Vec<u8>, SharedKey), R::Error> {
    moving::<[S::CiphertextBytes; 2], _>(|| {
        let (ciphertext, shared) = key.try_encapsulate_with_rng(rng)?;
        Ok((ciphertext.as_bytes().into(), shared))
    })
}

#[cfg(feature = "getrandom")]
impl AnyDecapsulationKey {
    /// Makes a key of `set` with the operating system's generator.
    ///
    /// # Errors
    /// The generator's.
    pub fn try_generate(set: AnySet) -> Result<Self, getrandom::Error> {
        Self::try_generate_from_rng(set, &mut getrandom::SysRng)
    }
}

impl ZeroizeOnDrop for AnyDecapsulationKey {}

#[cfg(feature = "getrandom")]
impl AnyEncapsulationKey {
    /// Encapsulates with the operating system's generator.
    ///
    /// # Errors
    /// The generator's.
    pub fn try_encapsulate(&self) -> Result<(Vec<u8>, SharedKey), getrandom::Error> {
        self.try_encapsulate_with_rng(&mut getrandom::SysRng)
    }
}

impl AnySet {
    pub(super) fn from_oid(oid: ObjectIdentifier) -> Option<Self> {
        Self::ALL.iter().copied().find(|set| set.oid() == oid)
    }

    fn of_file(oid: ObjectIdentifier) -> Result<Self, Error> {
        Self::from_oid(oid).ok_or(Error::UnknownAlgorithm(oid))
    }
}

impl fmt::Display for AnySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for AnySet {
    type Err = UnknownSet;

    fn from_str(name: &str) -> Result<Self, UnknownSet> {
        let is_named = |set: &Self| set.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.iter().copied().find(is_named).ok_or(UnknownSet)
    }
}

/// A name is not that of an [`AnySet`]. The message lists those that are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownSet;

impl fmt::Display for UnknownSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("unknown parameter set; this build has")?;
        AnySet::ALL.iter().try_for_each(|set| write!(f, " {set}"))
    }
}

impl core::error::Error for UnknownSet {}
