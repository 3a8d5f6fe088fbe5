//! Key generation that handles the noise in a shuffled order, as in section 7.2 of the paper.

use rand_core::TryCryptoRng;

use super::cpa::Cpa;
use super::decapsulation::{DecapsulationKey, DecapsulationKeyRef, write_expanded};
use super::fo::Fo;
use super::scheme::{Generation, Scheme};
use crate::hash::run_all;
use crate::params::{ParameterSet, SmaugSet};
use crate::sampler::{gaussian, shuffle};
use crate::wipe::{Zero, scrubbed};

/// A parameter set that can hide its noise, as all of SMAUG-T's can.
pub trait HidingSet: ParameterSet {
    #[doc(hidden)]
    fn generate_shuffled(request: Generation<'_>, order_seed: &[u8; 32]);
}

impl<S: SmaugSet<Scheme = Fo<Cpa<S, K>>>, const K: usize> HidingSet for S {
    fn generate_shuffled(request: Generation<'_>, order_seed: &[u8; 32]) {
        let (backend, mut orders) = (S::backend(), shuffle::Orders::<K>::ZERO);
        run_all::<S::Suite>(shuffle::request(&mut orders, order_seed));
        S::Scheme::generate_with::<1>(&mut [request], |streams, secret, public| {
            Cpa::<S, K>::generate_with(backend, streams, secret, public, |i, e, b_i| {
                let order = orders.read::<S::Suite, _>(0, i, shuffle::order);
                e.read::<S::Suite, _>(0, i, |e_i| gaussian::add_in_order(e_i, &order, b_i));
            });
        });
    }
}

impl<S: HidingSet> DecapsulationKey<S> {
    /// [`from_seed`](Self::from_seed), with each noise coefficient made and added at a random
    /// moment. The key is the same. `rng` supplies 32 bytes, which choose only the order.
    ///
    /// This is the paper's countermeasure against reading the noise's signs from a power trace.
    /// Its effect on a real device has not been measured.
    ///
    /// ```
    /// use smaug_t::{DecapsulationKey, Smaug192};
    ///
    /// let key = DecapsulationKey::<Smaug192>::from_seed_hiding(&[7; 64], &mut getrandom::SysRng)?;
    /// assert_eq!(key, DecapsulationKey::from_seed(&[7; 64]));
    /// # Ok::<(), getrandom::Error>(())
    /// ```
    ///
    /// # Errors
    /// The generator's.
    pub fn from_seed_hiding<R: TryCryptoRng + ?Sized>(
        seed: &S::Seed,
        rng: &mut R,
    ) -> Result<Self, R::Error> {
        scrubbed(buffers::<S>(), || {
            let order_seed = draw(rng)?;
            let mut key = Self::BLANK;
            key.private.seed.0 = *seed;
            S::generate_shuffled(key.request(), &order_seed);
            Ok(key)
        })
    }
}

impl<'a, S: HidingSet> DecapsulationKeyRef<'a, S> {
    /// [`DecapsulationKey::from_seed_hiding`] into the caller's array, which receives the expanded
    /// key.
    ///
    /// # Errors
    /// The generator's. `expanded` is then unchanged.
    pub fn from_seed_hiding_into<R: TryCryptoRng + ?Sized>(
        seed: &S::Seed,
        rng: &mut R,
        expanded: &'a mut S::ExpandedBytes,
    ) -> Result<Self, R::Error> {
        scrubbed(buffers::<S>(), || {
            let order_seed = draw(rng)?;
            write_expanded::<S>(expanded.as_mut(), |head, public, tail| {
                let request = Generation { seed: seed.as_ref(), head, public, tail };
                S::generate_shuffled(request, &order_seed);
            });
            Ok(())
        })?;
        Ok(Self::checked(S::ExpandedBytes::as_ref(expanded)))
    }
}

#[inline(always)]
fn buffers<S: ParameterSet>() -> usize {
    // A second request's worth covers the streams of the orders.
    S::Scheme::KEY_BUFFERS.for_group(2)
}

#[inline(always)]
fn draw<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<[u8; 32], R::Error> {
    let mut order_seed = [0; 32];
    rng.try_fill_bytes(&mut order_seed)?;
    Ok(order_seed)
}
