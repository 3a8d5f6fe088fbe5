//! Making key pairs, from seeds or from a generator.

use core::iter::zip;

use rand_core::{CryptoRng, TryCryptoRng};

use super::decapsulation::{DecapsulationKey, DecapsulationKeyRef, write_expanded};
use super::scheme::{Generation, Scheme, check_batch, in_groups};
use crate::error::Error;
use crate::hash::LANES;
use crate::params::ParameterSet;
use crate::wipe::scrubbed;

impl<S: ParameterSet> DecapsulationKey<S> {
    /// Derives the key pair of a seed. The seed must be secret and uniformly random.
    ///
    /// For SMAUG-T it is the authors' two random draws, `d || seed`.
    pub fn from_seed(seed: &S::Seed) -> Self {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || Self::derived(seed.as_ref()))
    }

    #[inline(always)]
    pub(crate) fn derived(seed: &[u8]) -> Self {
        let mut key = Self::BLANK;
        key.private.seed.0.as_mut().copy_from_slice(seed);
        key.derive();
        key
    }

    /// Makes a fresh key pair.
    pub fn generate_from_rng<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            let mut key = Self::BLANK;
            let Ok(()) = key.draw_seed(rng);
            key.derive();
            key
        })
    }

    /// [`generate_from_rng`](Self::generate_from_rng) for a generator that can fail.
    ///
    /// # Errors
    /// The generator's.
    pub fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            let mut key = Self::BLANK;
            key.draw_seed(rng)?;
            key.derive();
            Ok(key)
        })
    }

    /// Makes a fresh key pair with the operating system's generator.
    ///
    /// # Errors
    /// The generator's.
    #[cfg(feature = "getrandom")]
    pub fn try_generate() -> Result<Self, getrandom::Error> {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            let mut key = Self::BLANK;
            // No known answer depends on this generator, so one system call fetches the whole seed.
            getrandom::fill(key.private.seed.0.as_mut())?;
            key.derive();
            Ok(key)
        })
    }

    /// Fills `keys`, exactly as a loop over [`from_seed`](Self::from_seed) would, but faster.
    ///
    /// # Errors
    /// [`Error::BatchLength`] if the slices differ in length. Nothing is then written.
    pub fn from_seed_batch(seeds: &[S::Seed], keys: &mut [Option<Self>]) -> Result<(), Error> {
        check_batch(seeds.len(), keys.len())?;
        Self::fill_batch(keys, |i, key| key.private.seed.0 = seeds[i]);
        Ok(())
    }

    /// Fills `keys`, exactly as a loop over [`generate_from_rng`](Self::generate_from_rng) would,
    /// but faster.
    pub fn generate_batch<R: CryptoRng + ?Sized>(rng: &mut R, keys: &mut [Option<Self>]) {
        Self::fill_batch(keys, |_, key| {
            let Ok(()) = key.draw_seed(rng);
        });
    }

    fn fill_batch(keys: &mut [Option<Self>], mut set_seed: impl FnMut(usize, &mut Self)) {
        let is_single = keys.len() == 1;
        let requests = zip(0.., keys).map(|(i, slot)| {
            let key = slot.insert(Self::BLANK);
            set_seed(i, key);
            key.request()
        });
        if is_single {
            scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
                in_groups(requests, |group| S::Scheme::generate::<1>(S::backend(), group));
            });
        } else {
            scrubbed(S::Scheme::KEY_BUFFERS.for_group(LANES), || {
                in_groups(requests, |group| S::Scheme::generate::<LANES>(S::backend(), group));
            });
        }
    }

    fn draw_seed<R: TryCryptoRng + ?Sized>(&mut self, rng: &mut R) -> Result<(), R::Error> {
        let mut rest = self.private.seed.0.as_mut();
        for &len in S::Scheme::SEED_DRAWS {
            let draw;
            (draw, rest) = rest.split_at_mut(len);
            rng.try_fill_bytes(draw)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn derive(&mut self) {
        S::Scheme::generate::<1>(S::backend(), &mut [self.request()]);
    }

    /// The request that fills this key in from the seed that it holds.
    pub(crate) fn request(&mut self) -> Generation<'_> {
        self.private.has_seed = true;
        let (head, tail) = self.private.bytes.0.as_mut().split_at_mut(S::Scheme::HEAD_LEN);
        Generation { seed: &self.private.seed, head, public: self.public.0.as_mut(), tail }
    }
}

impl<'a, S: ParameterSet> DecapsulationKeyRef<'a, S> {
    /// [`DecapsulationKey::from_seed`] into the caller's array, which receives the expanded key.
    /// This form needs the least stack.
    pub fn from_seed_into(seed: &S::Seed, expanded: &'a mut S::ExpandedBytes) -> Self {
        scrubbed(S::Scheme::KEY_BUFFERS.for_group(1), || {
            write_expanded::<S>(expanded.as_mut(), |head, public, tail| {
                let request = Generation { seed: seed.as_ref(), head, public, tail };
                S::Scheme::generate::<1>(S::backend(), &mut [request]);
            });
        });
        Self::checked(S::ExpandedBytes::as_ref(expanded))
    }
}
