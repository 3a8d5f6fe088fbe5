//! TiGER's public-key encryption: keys from Ring-LWR, ciphertexts from Ring-LWE.

use core::iter::zip;
use core::marker::PhantomData;

use super::ring::{self, LOG_Q, Ring, Ternary};
use super::sampler::{Blocks, Terms, Weight};
use super::xef::{Code, MAX_WORD_LEN};
use crate::bytes::{Bytes, Flat, Zero};
use crate::ct::{self, is_less, magnitude};
use crate::error::Error;
use crate::kem::encoding::add_message;
use crate::poly::pack::{Bits, Width};
use crate::poly::{N, Poly};
use crate::simd::Backend;

/// Bytes in a seed. A public key is the seed `rho` of `a`, and then `b`.
pub(super) const SEED_LEN: usize = 32;
/// The bits kept of each coefficient of `b`.
pub(super) type B = Bits<7>;
/// Likewise for the second part of a ciphertext.
pub(super) type C2 = Bits<3>;

const HALF_Q: i16 = 1 << (LOG_Q - 1);

/// The parameters of a set, besides its degree.
pub(crate) trait Instance: 'static {
    /// The bits of a position in the ring.
    type Position: Width;
    /// The bits kept of each coefficient in the first part of a ciphertext.
    type C1: Width;
    const CODE: Code;
    /// The hashes behind `s`, and behind `r`.
    type Secret: Blocks;
    type E1: Blocks;
    type E2: Blocks;
    type PackedSecret: Flat;
    type Seed: Bytes;
    type Message: Bytes;
    type Public: Bytes;
    type Ciphertext: Bytes;
    const SECRET: Weight = Self::Secret::WEIGHT;
    /// Bytes in a packed `s`: its positions, and then how many of them are positive.
    const SECRET_LEN: usize = Self::SECRET.terms * Self::Position::BITS / 8 + 1;
}

/// What an element is sampled for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Secret,
    E1,
    E2,
}

/// The steps in which the authors' code departs from their paper. Only a test follows the code.
pub(crate) trait Profile: 'static {
    /// Zeroes the signs of the draws that do not count.
    fn select(backend: Backend, terms: &mut Terms, weight: usize, role: Role);

    /// Multiplies each of `rings` by the sum of the terms.
    fn multiply<const K: usize>(backend: Backend, terms: &Terms, rings: &mut [Ring<K>]);
}

#[derive(Debug)]
pub(crate) struct Paper;

impl Profile for Paper {
    fn select(backend: Backend, terms: &mut Terms, weight: usize, _: Role) {
        terms.select(backend, weight);
    }

    #[inline(never)]
    fn multiply<const K: usize>(backend: Backend, terms: &Terms, rings: &mut [Ring<K>]) {
        let mut dense = Ring::<K>::ZERO;
        let mut ternary = Ternary::ZERO;
        terms.add_to(backend, &mut dense);
        ternary.prepare(backend, &dense);
        rings.iter_mut().for_each(|ring| ternary.multiply(backend, ring));
    }
}

/// The hash output that is the public element `a`: a byte for each coefficient.
pub(super) type Uniform<const K: usize> = [[u8; N]; K];

/// The scheme for the set `S`, whose degree is `256 K`.
pub(super) struct Pke<S, P, const K: usize>(PhantomData<(S, P)>);

impl<S: Instance, P: Profile, const K: usize> Pke<S, P, K> {
    /// `b = round(a s)`.
    #[inline(never)]
    pub(super) fn generate(
        backend: Backend,
        a: &Uniform<K>,
        s: &S::Secret,
        secret: &mut [u8],
        b: &mut [u8],
    ) {
        let mut terms = Terms::ZERO;
        let mut list = Poly::ZERO;
        Self::sample(backend, s, Role::Secret, &mut terms);
        let (positions, positives) = secret.split_at_mut(S::SECRET_LEN - 1);
        positives[0] = terms.list(backend, S::SECRET.terms, &mut list);
        ring::pack::<S::Position>(backend, &list, positions);
        Self::derive_b(backend, a, &terms, b);
    }

    /// Refuses a secret that repeats a position, counts too many, or does not give `b`.
    #[inline(never)]
    pub(super) fn check(
        backend: Backend,
        a: &Uniform<K>,
        secret: &[u8],
        b: &[u8],
    ) -> Result<(), Error> {
        let mut terms = Terms::ZERO;
        let mut derived = Uniform::<K>::ZERO;
        let derived = &mut derived.as_flattened_mut()[..b.len()];
        Self::unpack_secret(backend, secret, &mut terms);
        terms.select(backend, S::SECRET.terms);
        Self::derive_b(backend, a, &terms, derived);

        let all_distinct = terms.signs[..terms.len].iter().fold(1, |all, sign| all & sign);
        let count_fits = is_less(secret[S::SECRET_LEN - 1].into(), S::SECRET.terms as i16 + 1);
        ct::require(((all_distinct & count_fits) as u8).into(), &Err(Error::WrongWeight))?;
        ct::require(ct::equal(derived, b), &Err(Error::ForeignPublicKey))
    }

    /// `c1 = round(a r + e1)` and `c2 = round(b r + e2 + encode(m))`.
    #[inline(never)]
    pub(super) fn encrypt(
        backend: Backend,
        (a, b): (&Uniform<K>, &[u8]),
        message: &[u8],
        (r, e1, e2): (&S::Secret, &S::E1, &S::E2),
        ciphertext: &mut [u8],
    ) {
        let mut terms = Terms::ZERO;
        let mut c = [Ring::<K>::ZERO; 2];
        Self::load_a(backend, a, &mut c[0]);
        ring::decompress::<B, K>(backend, b, &mut c[1]);
        Self::sample(backend, r, Role::Secret, &mut terms);
        P::multiply(backend, &terms, &mut c);
        Self::sample(backend, e1, Role::E1, &mut terms);
        terms.add_to(backend, &mut c[0]);
        Self::sample(backend, e2, Role::E2, &mut terms);
        terms.add_to(backend, &mut c[1]);

        // D2: the codeword is half as long as the ring, and goes in twice.
        let word = S::CODE.encode(message);
        for (run, bits) in
            zip(&mut c[1], word[..K * N / 16].as_chunks::<{ N / 8 }>().0.iter().cycle())
        {
            add_message::<Bits<LOG_Q>, _>(backend, bits, run);
        }
        let (c1, c2) = ciphertext.split_at_mut(K * S::C1::LEN);
        ring::compress::<S::C1, K>(backend, &mut c[0], c1);
        ring::compress::<C2, K>(backend, &mut c[1], c2);
    }

    /// `decode(c2 - c1 s)`.
    #[inline(never)]
    pub(super) fn decrypt(backend: Backend, secret: &[u8], ciphertext: &[u8], message: &mut [u8]) {
        let (c1, c2) = ciphertext.split_at(K * S::C1::LEN);
        let mut terms = Terms::ZERO;
        let mut product = [Ring::<K>::ZERO];
        let mut v = Ring::<K>::ZERO;
        Self::unpack_secret(backend, secret, &mut terms);
        ring::decompress::<S::C1, K>(backend, c1, &mut product[0]);
        P::multiply(backend, &terms, &mut product);
        ring::decompress::<C2, K>(backend, c2, &mut v);

        // D2: a bit is set if its two coefficients together are nearer to 128 than to zero.
        let distance = |c: i16| magnitude((c & (2 * HALF_Q - 1)).wrapping_sub(HALF_Q));
        for (v, product) in zip(&mut v, &product[0]) {
            backend.combine(v, product, |c2, c1_s| distance(c2.wrapping_sub(c1_s)));
        }
        let (mut word, (first, second)) = ([0; MAX_WORD_LEN], v.split_at_mut(K / 2));
        for ((first, second), bits) in zip(zip(first, second), word.as_chunks_mut().0) {
            backend.combine(first, second, |x, y| is_less(x.wrapping_add(y), HALF_Q));
            backend.pack::<Bits<1>>(first, bits);
        }
        S::CODE.decode(&word, message);
    }

    fn sample<T: Blocks>(backend: Backend, blocks: &T, role: Role, terms: &mut Terms) {
        terms.draw(backend, blocks.parts(), T::WEIGHT, K * N);
        P::select(backend, terms, T::WEIGHT.terms, role);
    }

    #[inline(never)]
    fn unpack_secret(backend: Backend, secret: &[u8], terms: &mut Terms) {
        let mut list = Poly::ZERO;
        let last = S::SECRET_LEN - 1;
        ring::unpack::<S::Position>(backend, &secret[..last], &mut list);
        terms.set_listed(&list, S::SECRET.terms, secret[last]);
    }

    fn load_a(backend: Backend, a: &Uniform<K>, ring: &mut Ring<K>) {
        zip(a, ring).for_each(|(bytes, run)| backend.unpack::<Bits<LOG_Q>>(bytes, run));
    }

    fn derive_b(backend: Backend, a: &Uniform<K>, s: &Terms, b: &mut [u8]) {
        let mut product = [Ring::<K>::ZERO];
        Self::load_a(backend, a, &mut product[0]);
        P::multiply(backend, s, &mut product);
        ring::compress::<B, K>(backend, &mut product[0], b);
    }
}
