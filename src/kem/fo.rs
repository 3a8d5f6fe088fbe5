//! SMAUG-T.KEM (figure 8): the Fujisaki-Okamoto transform with implicit rejection.
//!
//! The numbers in the comments are the figure's lines. `H` is SHA3-256, and `G` is 64 bytes of
//! SHAKE256. Calling `g` or `h` only describes a hash; `hash::run` computes all that it is given,
//! side by side. Each operation takes `N` requests, so that a batch can share that call.
//! `apart` only keeps a step's locals off the stack afterwards.

use core::iter::zip;

use super::linear::{PreparedMatrix, Recipient};
use super::order::{Natural, Order};
use super::sink::Sink;
use super::{Instance, Kem, pke};
use crate::bytes::{Zero, copy, split};
use crate::ct;
use crate::hash::{self, Jobs, Seed, derive as g, digest_of as h, seeded};
use crate::poly::Multiplier;
use crate::sampler::sparse_cbd::SpCbd;
use crate::scheme::{Decapsulation, Encapsulation, Key, KeyPair, SecretKey};
use crate::simd::Backend;
use crate::stack::apart;

/// `KeyGen`, with its randomness as `d || seed`. A prepared key keeps `s` and `A`.
#[inline(always)]
pub(crate) fn key_gen<S: Instance, const K: usize, const KEPT: usize>(
    backend: Backend,
    order: impl Order,
    randomness: &S::Seed,
    out: KeyPair<'_, Kem<S, K>>,
    s_and_a: (&mut [Multiplier; K], &mut [PreparedMatrix<K>; KEPT]),
) {
    let (d, seed) = split(randomness);
    copy(d, out.outer);
    pke::key_gen::<S, K, KEPT>(backend, order, seed, (out.inner, out.public), s_and_a);
}

/// `Encap`.
#[inline(always)]
pub(crate) fn encap<S: Instance, const K: usize, const N: usize>(
    backend: Backend,
    mut pk: impl Recipient<S, K>,
    requests: &mut [Encapsulation<'_, Kem<S, K>>; N],
) {
    // 1: mu is the request's random message.
    let mut derived = [Derived::<S, K>::NEW; N];
    zip(&mut derived, &*requests)
        .for_each(|(derived, request)| copy(request.message, &mut derived.mu));

    // 2: (seed, K) = G(mu, H(pk))
    apart(|| {
        let (h_pk, expand_a) = pk.hashes();
        let chains = derived.each_mut().map(move |derived| derived.request(h_pk.clone()));
        hash::run::<S::Suite>(backend, (chains, expand_a));
    });

    for (request, Derived { mu, seed_and_key: [seed, key], r }) in zip(requests, &derived) {
        // 3: ct = Enc(pk, mu; seed)
        let mut ct = Sink::writing(request.ciphertext);
        pke::enc(backend, Natural, pk.parts(), mu, (seed, r), &mut ct);
        copy(key, request.key);
    }
}

/// `Decap`, where `sk = (sk', d, pk)`.
#[inline(always)]
pub(crate) fn decap<S: Instance, const K: usize, const N: usize>(
    backend: Backend,
    order: impl Order,
    sk: SecretKey<'_, Kem<S, K>>,
    mut pk: impl Recipient<S, K>,
    requests: &mut [Decapsulation<'_, Kem<S, K>>; N],
) {
    let (sk_prime, d) = ((sk.inner, sk.prepared), sk.outer);

    // 1: mu' = Dec(sk', ct)
    let mut derived = [Derived::<S, K>::NEW; N];
    for (derived, request) in zip(&mut derived, &*requests) {
        pke::dec::<S, K>(backend, order, sk_prime, request.ciphertext, &mut derived.mu);
    }

    apart(|| {
        // 2: (seed', K') = G(mu', H(pk))
        let (h_pk, expand_a) = pk.hashes();
        let chains = derived.each_mut().map(move |derived| derived.request(h_pk.clone()));
        // 4: (_, K^) = G(d, H(ct))
        let mut rejections = requests.each_ref().map(|it| (it.ciphertext, [Key::ZERO; 2]));
        let key_hats = rejections.each_mut().map(|(ct, out)| g(d, h(*ct), out));
        hash::run::<S::Suite>(backend, (chains, key_hats, expand_a));
        zip(&mut *requests, &rejections).for_each(|(it, (_, [_, key_hat]))| copy(key_hat, it.key));
    });

    for (request, Derived { mu, seed_and_key: [seed, key], r }) in zip(requests, &derived) {
        // 3: ct' = Enc(pk, mu'; seed'), compared with ct as it appears
        let mut ct_prime = Sink::comparing(request.ciphertext);
        pke::enc(backend, order, pk.parts(), mu, (seed, r), &mut ct_prime);

        // 5 to 7: K' if ct = ct', and otherwise the K^ that is there
        ct::assign_if(!ct_prime.differs(), request.key, key);
    }
}

/// A message, and what it determines.
pub struct Derived<S: Instance, const K: usize> {
    mu: S::Message,
    /// `G(mu, H(pk))`. The authors' code has the seed first, and the figure the key.
    seed_and_key: [Seed; 2],
    /// The streams that `Enc` takes from the seed.
    r: SpCbd<S::Draw, K>,
}

impl<S: Instance, const K: usize> Derived<S, K> {
    const NEW: Self = Self { mu: Zero::ZERO, seed_and_key: Zero::ZERO, r: SpCbd::NEW };

    /// Asks for `G(mu, H(pk))`, and then for the streams of its seed.
    #[inline(always)]
    fn request(&mut self, h_pk: impl hash::Input) -> impl Jobs {
        seeded(g(&self.mu, h_pk, &mut self.seed_and_key), self.r.request(0))
    }
}
