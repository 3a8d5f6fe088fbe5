//! Making key pairs, from seeds or from a generator.

use core::convert::Infallible;

use rand_core::{CryptoRng, TryCryptoRng};

use super::decapsulation::{DecapsulationKey, DecapsulationKeyRef, PreparedDecapsulationKey};
use super::operations::making_key;
use super::values::sized;
use crate::bytes::copy;
use crate::error::Error;
use crate::scheme::{KeyPair, ParameterSet, Scheme, backend_for};

impl<S: ParameterSet> DecapsulationKey<S> {
    /// The key pair of the seed that `fill` writes. The caller scrubs.
    #[inline(always)]
    pub(super) fn derived<E>(fill: impl FnOnce(&mut S::Seed) -> Result<(), E>) -> Result<Self, E> {
        let mut key = Self::blank();
        fill(&mut key.private.seed)?;
        let (seed, out) = key.private.for_seed(&mut key.public.0);
        S::Scheme::generate(backend_for::<S>(), seed, out);
        Ok(key)
    }
}

impl<S: ParameterSet> PreparedDecapsulationKey<S> {
    /// As for a plain key.
    #[inline(always)]
    fn derived<E>(fill: impl FnOnce(&mut S::Seed) -> Result<(), E>) -> Result<Self, E> {
        let mut key = Self::blank();
        let ((private, prepared), public) = (&mut *key.private, &mut key.public);
        fill(&mut private.seed)?;
        let (seed, out) = private.for_seed(&mut public.key.0);
        S::Scheme::generate_prepared(
            backend_for::<S>(),
            seed,
            out,
            (prepared, &mut public.prepared),
        );
        Ok(key)
    }
}

#[inline(always)]
pub(super) fn copy_seed<T: Copy>(from: &T, to: &mut T) -> Result<(), Infallible> {
    copy(from, to);
    Ok(())
}

#[inline(always)]
pub(super) fn draw_seed<S: ParameterSet, R: TryCryptoRng + ?Sized>(
    rng: &mut R,
    seed: &mut S::Seed,
) -> Result<(), R::Error> {
    let mut rest = seed.as_mut();
    for &len in S::Scheme::SEED_DRAWS {
        let draw;
        (draw, rest) = rest.split_at_mut(len.min(rest.len()));
        rng.try_fill_bytes(draw)?;
    }
    Ok(())
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $type:ident;)*) => {$(
        $(#[$doc])*
        impl<S: ParameterSet> $type<S> {
            /// Derives the key pair of a seed. The seed must be secret and uniformly random.
            ///
            /// **One seed, one set.** The same seed gives related secrets under two sets, and the
            /// very same under TiMER and SMAUG-T128. If you store a seed, store its set's name too.
            ///
            /// For SMAUG-T it is the authors' two random draws, `d || seed`.
            pub fn from_seed(seed: &S::Seed) -> Self {
                making_key::<S, _>(|| {
                    let Ok(key) = Self::derived(|out| copy_seed(seed, out));
                    key
                })
            }

            /// [`from_seed`](Self::from_seed) for a slice.
            ///
            /// # Errors
            /// [`Error::Length`].
            pub fn from_seed_bytes(seed: &[u8]) -> Result<Self, Error> {
                let seed = sized::<S, _>("seed", seed)?;
                making_key::<S, _>(|| Self::derived(|out| Ok(copy(seed, out))))
            }

            /// Makes a fresh key pair.
            pub fn generate_from_rng<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
                making_key::<S, _>(|| {
                    let Ok(key) = Self::derived(|seed| draw_seed::<S, R>(rng, seed));
                    key
                })
            }

            /// [`generate_from_rng`](Self::generate_from_rng) for a generator that can fail.
            ///
            /// # Errors
            /// The generator's.
            pub fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
                making_key::<S, _>(|| Self::derived(|seed| draw_seed::<S, R>(rng, seed)))
            }

            /// Makes a fresh key pair with the operating system's generator.
            ///
            /// # Errors
            /// The generator's.
            #[cfg(feature = "getrandom")]
            pub fn try_generate() -> Result<Self, getrandom::Error> {
                // No known answer depends on this generator, so one system call fetches the whole seed.
                making_key::<S, _>(|| Self::derived(|seed| getrandom::fill(seed.as_mut())))
            }
        }
    )*};
}

constructors! {
    DecapsulationKey;
    /// These keep the work of key generation, so they cost less than making a plain key and then
    /// preparing it. They are the fastest way to a key that will decapsulate even once.
    PreparedDecapsulationKey;
}

impl<'a, S: ParameterSet> DecapsulationKeyRef<'a, S> {
    /// [`DecapsulationKey::from_seed`] into the caller's array, which receives the expanded key.
    /// This form needs the least stack.
    pub fn from_seed_into(seed: &S::Seed, expanded: &'a mut S::ExpandedBytes) -> Self {
        making_key::<S, _>(|| {
            let (KeyPair::<S::Scheme> { inner, outer, public }, digest) =
                KeyPair::from_expanded(expanded);
            S::Scheme::generate(backend_for::<S>(), seed, KeyPair { inner, outer, public });
            S::Scheme::digest(backend_for::<S>(), public, digest);
        });
        Self(expanded)
    }
}
