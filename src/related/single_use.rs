//! Keys that open one ciphertext and are then gone.
//!
//! Some schemes leak their secret key to an attacker who can have several ciphertexts opened with
//! it. Their sets are a [`SingleUseSet`] and not a [`ParameterSet`], so the reusable key types
//! refuse them, and [`SingleUseKey::decapsulate`] consumes the key.

use core::fmt;
use core::marker::PhantomData;

use rand_core::{CryptoRng, TryCryptoRng};
use zeroize::ZeroizeOnDrop;

use crate::error::Error;
#[cfg(feature = "hazmat")]
use crate::hazmat::Limited;
#[cfg(feature = "hazmat")]
use crate::keys::SecretBytes;
use crate::keys::{Ciphertext, DecapsulationKey, EncapsulationKey, SharedKey};
use crate::params::{Bytes, ParameterSet};
use crate::wipe::scrubbed;

/// A KEM whose key pairs are safe for one decapsulation. It cannot be implemented by hand.
#[expect(private_bounds, reason = "naming the inner set would give a reusable key")]
pub trait SingleUseSet:
    Wraps<
    Inner: ParameterSet<
        Seed = <Self as SingleUseSet>::Seed,
        Message = <Self as SingleUseSet>::Message,
        ExpandedBytes = <Self as SingleUseSet>::ExpandedBytes,
    >,
>
{
    /// The set's name, such as `"TiGER128"`.
    const NAME: &'static str = Self::Inner::NAME;
    /// Bytes in an encapsulation key.
    const ENCAPSULATION_KEY_LEN: usize = Self::Inner::ENCAPSULATION_KEY_LEN;
    /// Bytes in the expanded form of a decapsulation key.
    const DECAPSULATION_KEY_LEN: usize = Self::Inner::DECAPSULATION_KEY_LEN;
    /// Bytes in a ciphertext.
    const CIPHERTEXT_LEN: usize = Self::Inner::CIPHERTEXT_LEN;

    /// The seed of a key pair.
    type Seed: Bytes;
    /// The randomness of one encapsulation.
    type Message: Bytes;
    /// An expanded decapsulation key as an array.
    type ExpandedBytes: Bytes;
}

/// The link to the ordinary parameter set that does the work. No public signature may name it.
pub(crate) trait Wraps: Copy + fmt::Debug + Default + Ord + Send + Sync + 'static {
    type Inner;
}

/// The ordinary parameter set behind the single-use set `S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Inner<S>(PhantomData<S>);

/// Makes `$set` a [`SingleUseSet`], from the arguments of `__parameter_set!`.
macro_rules! single_use_set {
    ($set:ty; $($items:tt)*) => {
        const _: () = {
            use $crate::ParameterSet;
            use $crate::related::single_use::{Inner, SingleUseSet, Wraps};

            $crate::__parameter_set! {
                Inner<$set>: $crate::scheme::Sealed; sizes: $crate::scheme::NoSizes, $($items)*
            }

            impl Wraps for $set {
                type Inner = Inner<Self>;
            }

            impl SingleUseSet for $set {
                type Seed = [u8; size_of::<<Inner<$set> as ParameterSet>::Seed>()];
                type Message = [u8; size_of::<<Inner<$set> as ParameterSet>::Message>()];
                type ExpandedBytes = [u8; Inner::<$set>::DECAPSULATION_KEY_LEN];
            }
        };
    };
}

pub(crate) use single_use_set;

#[cfg(feature = "hazmat")]
impl<S: SingleUseSet, const WIDTH: usize> Wraps for Limited<S, WIDTH> {
    type Inner = Limited<S::Inner, WIDTH>;
}

#[cfg(feature = "hazmat")]
impl<S: SingleUseSet, const WIDTH: usize> SingleUseSet for Limited<S, WIDTH> {
    type Seed = S::Seed;
    type Message = S::Message;
    type ExpandedBytes = S::ExpandedBytes;
}

/// A secret key, with its public key, for one decapsulation. It is not `Clone`. Wiped on drop.
#[derive(PartialEq, Eq)]
pub struct SingleUseKey<S: SingleUseSet>(DecapsulationKey<S::Inner>);

/// The public half of a [`SingleUseKey`]. Its owner can open only one ciphertext.
#[derive(Clone, PartialEq, Eq)]
pub struct SingleUseEncapsulationKey<S: SingleUseSet>(EncapsulationKey<S::Inner>);

/// An encapsulated key, to be sent to the owner of a [`SingleUseKey`].
#[derive(Clone, PartialEq, Eq)]
pub struct SingleUseCiphertext<S: SingleUseSet>(Ciphertext<S::Inner>);

impl<S: SingleUseSet> SingleUseKey<S> {
    /// Makes a fresh key pair.
    pub fn generate_from_rng<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        rewrapped(|| Self(DecapsulationKey::generate_from_rng(rng)))
    }

    /// [`generate_from_rng`](Self::generate_from_rng) for a generator that can fail.
    ///
    /// # Errors
    /// The generator's.
    pub fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        rewrapped(|| DecapsulationKey::try_generate_from_rng(rng).map(Self))
    }

    /// Makes a fresh key pair with the operating system's generator.
    ///
    /// # Errors
    /// The generator's.
    #[cfg(feature = "getrandom")]
    pub fn try_generate() -> Result<Self, getrandom::Error> {
        rewrapped(|| DecapsulationKey::try_generate().map(Self))
    }

    /// A copy of the public half of the pair.
    pub fn encapsulation_key(&self) -> SingleUseEncapsulationKey<S> {
        SingleUseEncapsulationKey(self.0.encapsulation_key().clone())
    }

    /// Recovers the shared key, and wipes this one.
    ///
    /// A ciphertext that was damaged, or meant for another key, gives no error.
    pub fn decapsulate(self, ciphertext: &SingleUseCiphertext<S>) -> SharedKey {
        self.0.decapsulate(&ciphertext.0)
    }
}

/// **Bytes can be copied, so with these methods it falls to the caller to use a key only once.**
#[cfg(feature = "hazmat")]
impl<S: SingleUseSet> SingleUseKey<S> {
    /// Derives the key pair of a seed. The seed must be secret, uniformly random and used once.
    pub fn from_seed(seed: &S::Seed) -> Self {
        rewrapped(|| Self(DecapsulationKey::from_seed(seed)))
    }

    /// Imports the authors' secret key followed by the public key, and checks them.
    ///
    /// # Errors
    /// [`Error::Length`], [`Error::WrongWeight`] or [`Error::ForeignPublicKey`].
    pub fn from_expanded_bytes(bytes: &[u8]) -> Result<Self, Error> {
        rewrapped(|| DecapsulationKey::from_expanded_bytes(bytes).map(Self))
    }

    /// Gives the key up for its bytes: the authors' secret key followed by the public key.
    pub fn into_expanded_bytes(self) -> SecretBytes<S::ExpandedBytes> {
        self.0.to_expanded_bytes()
    }
}

impl<S: SingleUseSet> ZeroizeOnDrop for SingleUseKey<S> {}

impl<S: SingleUseSet> fmt::Debug for SingleUseKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SingleUseKey<{}>(<redacted>)", S::NAME)
    }
}

impl<S: SingleUseSet> SingleUseEncapsulationKey<S> {
    /// Makes a fresh shared key, and the ciphertext that conveys it to the key's owner.
    pub fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (SingleUseCiphertext<S>, SharedKey) {
        rewrapped(|| Self::wrap(self.0.encapsulate_with_rng(rng)))
    }

    /// [`encapsulate_with_rng`](Self::encapsulate_with_rng) for a generator that can fail.
    ///
    /// # Errors
    /// The generator's.
    pub fn try_encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(SingleUseCiphertext<S>, SharedKey), R::Error> {
        rewrapped(|| self.0.try_encapsulate_with_rng(rng).map(Self::wrap))
    }

    /// Encapsulates with the operating system's generator.
    ///
    /// # Errors
    /// The generator's.
    #[cfg(feature = "getrandom")]
    pub fn try_encapsulate(&self) -> Result<(SingleUseCiphertext<S>, SharedKey), getrandom::Error> {
        self.try_encapsulate_with_rng(&mut getrandom::SysRng)
    }

    /// Encapsulates a chosen message.
    ///
    /// **Anyone who can guess the message knows the shared key.** It must be uniformly random and
    /// used once.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        message: &S::Message,
    ) -> (SingleUseCiphertext<S>, SharedKey) {
        rewrapped(|| Self::wrap(self.0.encapsulate_deterministic(message)))
    }

    fn wrap(pair: (Ciphertext<S::Inner>, SharedKey)) -> (SingleUseCiphertext<S>, SharedKey) {
        (SingleUseCiphertext(pair.0), pair.1)
    }
}

/// Without an allocator, wrapping a secret copies it, so those frames are erased as well.
#[inline(always)]
fn rewrapped<T>(wrap: impl FnOnce() -> T) -> T {
    scrubbed::<T, T>(wrap)
}

/// The methods and traits that the two public values share.
macro_rules! public_value {
    ($($type:ident($inner:ident)),*) => {$(
        impl<S: SingleUseSet> $type<S> {
            /// Copies the value from its bytes. Any bytes of the right length are accepted.
            ///
            /// # Errors
            /// [`Error::Length`].
            pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
                $inner::from_bytes(bytes).map(Self)
            }

            /// The bytes to send.
            pub fn as_bytes(&self) -> &[u8] {
                self.0.as_bytes()
            }
        }

        impl<S: SingleUseSet> AsRef<[u8]> for $type<S> {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<S: SingleUseSet> fmt::Debug for $type<S> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "SingleUse{:?}", self.0)
            }
        }
    )*};
}

public_value!(SingleUseEncapsulationKey(EncapsulationKey), SingleUseCiphertext(Ciphertext));
