//! The order in which the noise and the message are handled: all at once, or one coefficient at a
//! time in a shuffled order, as in section 7.2 of the paper. The results are the same.

use super::{Instance, encoding};
use crate::hash::Seed;
use crate::poly::Poly;
use crate::sampler::gaussian::{self, DGaussian};
use crate::simd::Backend;
use crate::stack::apart;

pub(crate) trait Order: Copy {
    /// Replaces `sum` by polynomial `i` of `e`, less `sum`.
    fn subtract_from_noise<S: Instance, const K: usize>(
        self,
        backend: Backend,
        e: (&Seed, &DGaussian<K>),
        i: usize,
        sum: &mut Poly,
    );

    /// Adds the encoding of `mu` to `sum`, modulo `q`.
    fn add_message<S: Instance>(self, backend: Backend, mu: &S::Message, sum: &mut Poly);

    /// Recovers `mu` from `noisy`, whose coefficients count modulo `p`.
    fn decode<S: Instance>(self, backend: Backend, noisy: &mut Poly, mu: &mut S::Message);
}

#[derive(Clone, Copy)]
pub(crate) struct Natural;

impl Order for Natural {
    #[inline(always)]
    fn subtract_from_noise<S: Instance, const K: usize>(
        self,
        backend: Backend,
        (seed, e): (&Seed, &DGaussian<K>),
        i: usize,
        sum: &mut Poly,
    ) {
        e.read::<S::Suite, _>(seed, (0, i), |stream| gaussian::subtract(backend, stream, sum));
    }

    #[inline(always)]
    fn add_message<S: Instance>(self, backend: Backend, mu: &S::Message, sum: &mut Poly) {
        apart(|| encoding::add_message::<S::Q, _>(backend, mu, sum));
    }

    #[inline(always)]
    fn decode<S: Instance>(self, backend: Backend, noisy: &mut Poly, mu: &mut S::Message) {
        encoding::decode::<S::P, _>(backend, noisy, mu);
    }
}

#[cfg(feature = "hiding")]
pub(crate) use self::shuffled::Shuffled;

#[cfg(feature = "hiding")]
mod shuffled {
    use super::*;
    use crate::poly::N;
    use crate::sampler::shuffle;

    /// The orders that a fresh seed chooses. Those of the noise have the numbers below `K`.
    #[derive(Clone, Copy)]
    pub(crate) struct Shuffled<'a>(pub &'a Seed);

    pub(super) const DECODING: u8 = 4;
    pub(super) const ENCODING: u8 = 5;

    impl Shuffled<'_> {
        /// The order is off the stack while the caller multiplies.
        #[inline(always)]
        fn with_order<S: Instance>(
            self,
            backend: Backend,
            number: u8,
            work: impl FnOnce(&[u8; N]),
        ) {
            apart(|| {
                let mut order = [0; N];
                shuffle::order::<S::Suite>(backend, self.0, number, &mut order);
                #[cfg(test)]
                super::tests::spoil(self.0, number, &mut order);
                work(&order);
            });
        }
    }

    impl Order for Shuffled<'_> {
        #[inline(always)]
        fn subtract_from_noise<S: Instance, const K: usize>(
            self,
            backend: Backend,
            (seed, e): (&Seed, &DGaussian<K>),
            i: usize,
            sum: &mut Poly,
        ) {
            self.with_order::<S>(backend, i as u8, |order| {
                e.read::<S::Suite, _>(seed, (0, i), |stream| {
                    gaussian::subtract_in_order(stream, order, sum)
                });
            });
        }

        #[inline(always)]
        fn add_message<S: Instance>(self, backend: Backend, mu: &S::Message, sum: &mut Poly) {
            self.with_order::<S>(backend, ENCODING, |order| {
                encoding::add_message_in_order::<S::Q, _>(mu, order, sum);
            });
        }

        #[inline(always)]
        fn decode<S: Instance>(self, backend: Backend, noisy: &mut Poly, mu: &mut S::Message) {
            self.with_order::<S>(backend, DECODING, |order| {
                encoding::decode_in_order::<S::P, _>(noisy, order, mu);
            });
        }
    }
}

/// A true order changes no result. So these spoil one, and expect the result to change.
#[cfg(all(test, feature = "hiding"))]
mod tests {
    use core::convert::Infallible;

    use rand_core::{TryCryptoRng, TryRng, utils};

    use super::shuffled::{DECODING, ENCODING};
    use crate::hash::Seed;
    use crate::params::SmaugSet;
    use crate::{DecapsulationKey, HidingSet, Smaug128, Smaug192, Smaug256, Timer};

    /// Makes the order visit one position only, if every byte of its seed is its number.
    pub(super) fn spoil(seed: &Seed, number: u8, order: &mut [u8]) {
        if *seed == [number; 32] {
            order.fill(0);
        }
    }

    /// Gives the seed that spoils this order.
    struct Spoiling(u8);

    impl TryRng for Spoiling {
        type Error = Infallible;

        fn try_next_u32(&mut self) -> Result<u32, Infallible> {
            utils::next_word_via_fill(self)
        }

        fn try_next_u64(&mut self) -> Result<u64, Infallible> {
            utils::next_word_via_fill(self)
        }

        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
            bytes.fill(self.0);
            Ok(())
        }
    }

    impl TryCryptoRng for Spoiling {}

    fn follows_each_order<S: HidingSet<Seed = [u8; 64]> + SmaugSet>() {
        let key = DecapsulationKey::<S>::from_seed(&[7; 64]);
        let (ciphertext, sent) = key.encapsulation_key().encapsulate_with_rng(&mut Spoiling(0x5A));
        for number in 0..8 {
            let rng = &mut Spoiling(number);
            let Ok(hidden) = DecapsulationKey::<S>::from_seed_hiding(&[7; 64], rng);
            assert_eq!(hidden != key, usize::from(number) < S::PARAMS.k, "noise, order {number}");

            let Ok(received) = key.decapsulate_hiding(rng, &ciphertext);
            let is_used = [DECODING, ENCODING].contains(&number);
            assert_eq!(received != sent, is_used, "message, order {number}");
        }
    }

    #[test]
    fn the_noise_and_the_message_follow_their_orders() {
        follows_each_order::<Timer>();
        follows_each_order::<Smaug128>();
        follows_each_order::<Smaug192>();
        follows_each_order::<Smaug256>();
    }
}
