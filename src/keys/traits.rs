//! Adapters to the traits of the `kem` crate.

use hybrid_array::{Array, ArraySize};
use kem::consts::U32;
use kem::{
    Decapsulate, Decapsulator, Encapsulate, Generate, InvalidKey, Kem, Key, KeyExport, KeyInit,
    KeySizeUser, TryKeyInit,
};
use rand_core::{CryptoRng, TryCryptoRng};

use super::operations::{PublicForm, SecretForm};
use super::{
    DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey, PreparedEncapsulationKey,
};
use crate::bytes::{Bytes, Zero};
use crate::scheme::ParameterSet;

/// A [`ParameterSet`] that is also a [`Kem`], so that code generic over the `kem` crate takes it.
///
/// ```
/// use kem::{Decapsulate, Encapsulate, Kem};
///
/// fn agree<K: Kem<DecapsulationKey: Decapsulate>>(rng: &mut impl kem::common::rand_core::CryptoRng) {
///     let (dk, ek) = K::generate_keypair_from_rng(rng);
///     let (ciphertext, key) = ek.encapsulate_with_rng(rng);
///     assert_eq!(dk.decapsulate(&ciphertext), key);
/// }
///
/// agree::<smaug_t::Smaug192>(&mut smaug_t::rand_core::UnwrapErr(getrandom::SysRng));
/// ```
///
/// Those traits return shared keys as bare arrays, which are not wiped on drop.
pub trait KemSet:
    ParameterSet
    + Kem<
        DecapsulationKey = DecapsulationKey<Self>,
        EncapsulationKey = EncapsulationKey<Self>,
        SharedKeySize = U32,
    >
{
    /// The length of an encapsulation key, as a type.
    type PublicSize: ArraySize;
    /// The length of a seed, as a type.
    type SeedSize: ArraySize;
}

/// Makes a parameter set a [`KemSet`].
macro_rules! kem_set {
    ($set:ty) => {
        const _: () = {
            use $crate::scheme::{ParameterSet, Sizes};

            impl ::kem::Kem for $set {
                type DecapsulationKey = $crate::DecapsulationKey<Self>;
                type EncapsulationKey = $crate::EncapsulationKey<Self>;
                type SharedKeySize = ::kem::consts::U32;
                type CiphertextSize = <Self as Sizes>::Ciphertext;
            }

            impl $crate::KemSet for $set {
                type PublicSize = <Self as Sizes>::Public;
                type SeedSize =
                    <<Self as ParameterSet>::Seed as hybrid_array::AssocArraySize>::Size;
            }
        };
    };
}

pub(crate) use kem_set;

/// The traits that a key has both plain and prepared.
macro_rules! adapters {
    ($($public:ident, $secret:ident, |$key:ident| $convert:expr, $plain_public:expr;)*) => {$(
        impl<S: KemSet> KeySizeUser for $public<S> {
            type KeySize = S::PublicSize;
        }

        impl<S: KemSet> TryKeyInit for $public<S> {
            fn new(bytes: &Key<Self>) -> Result<Self, InvalidKey> {
                let $key = EncapsulationKey::from_bytes(bytes).map_err(|_| InvalidKey)?;
                Ok($convert)
            }
        }

        impl<S: KemSet> KeyExport for $public<S> {
            fn to_bytes(&self) -> Key<Self> {
                let mut bytes = Key::<Self>::default();
                bytes.copy_from_slice(self.as_bytes());
                bytes
            }
        }

        impl<S: KemSet> Encapsulate for $public<S> {
            type Kem = S;

            fn encapsulate_with_rng<R: CryptoRng + ?Sized>(&self, rng: &mut R) -> (kem::Ciphertext<S>, kem::SharedKey<S>) {
                self.scrubbed(|| {
                    let (mut ciphertext, mut key) = (kem::Ciphertext::<S>::default(), Zero::ZERO);
                    let Ok(()) = self.send(|message| rng.try_fill_bytes(message), same_mut(&mut ciphertext), &mut key);
                    (ciphertext, Array(key))
                })
            }
        }

        impl<S: KemSet> Decapsulator for $secret<S> {
            type Kem = S;

            fn encapsulation_key(&self) -> &EncapsulationKey<S> {
                let $key = $secret::encapsulation_key(self);
                $plain_public
            }
        }

        impl<S: KemSet> Decapsulate for $secret<S> {
            fn decapsulate(&self, ciphertext: &kem::Ciphertext<S>) -> kem::SharedKey<S> {
                self.scrubbed(|| {
                    let mut key = Zero::ZERO;
                    self.receive(same(ciphertext), &mut key);
                    Array(key)
                })
            }
        }
    )*};
}

adapters! {
    EncapsulationKey, DecapsulationKey, |key| key, key;
    PreparedEncapsulationKey, PreparedDecapsulationKey, |key| key.prepare(), &key.key;
}

impl<S: KemSet> KeySizeUser for DecapsulationKey<S> {
    type KeySize = <S as KemSet>::SeedSize;
}

/// Takes the seed, which gives every set `kem::FromSeed`.
impl<S: KemSet> KeyInit for DecapsulationKey<S> {
    fn new(seed: &Key<Self>) -> Self {
        Self::from_seed(same(seed))
    }
}

impl<S: KemSet> Generate for DecapsulationKey<S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        Self::try_generate_from_rng(rng)
    }

    fn generate_from_rng<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        Self::generate_from_rng(rng)
    }
}

/// The `kem` crate's array as ours. [`kem_set`] derives its length from ours.
#[inline(always)]
fn same<B: Bytes, N: ArraySize>(array: &Array<u8, N>) -> &B {
    const { assert!(B::LEN == N::USIZE) };
    bytemuck::from_bytes(array)
}

#[inline(always)]
fn same_mut<B: Bytes, N: ArraySize>(array: &mut Array<u8, N>) -> &mut B {
    const { assert!(B::LEN == N::USIZE) };
    bytemuck::from_bytes_mut(array)
}
