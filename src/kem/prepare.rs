//! The work that a prepared key does once: expanding `A`, taking the NTTs, and hashing `pk`.

use core::iter::zip;

use super::Instance;
use super::linear::{Matrix, PreparedKey};
use super::order::Natural;
use super::pke::{self, Packed, SecretKey};
use crate::bytes::{Zero, split_mut};
use crate::hash::{self, Seed, seeded};
use crate::poly::{Multiplier, Operand};
use crate::sampler::fixed_weight::Hwt;
use crate::sampler::gaussian::DGaussian;
use crate::sampler::matrix::{self, ExpandA};
use crate::simd::Backend;

/// Prepares a public key from its bytes.
#[inline(never)]
pub(super) fn public_key<S: Instance, const K: usize>(
    backend: Backend,
    pk: &S::PublicBytes,
    out: &mut PreparedKey<K>,
) {
    let (seed_a, b) = pke::parse_public::<S, K>(pk);
    let mut a = ExpandA::<S::Q, K>::ZERO;
    let mut h_pk = [0; 32];
    let hash_pk = hash::digest(&[0u8; 0], pk, &mut h_pk);
    hash::run::<S::Suite>(backend, (hash_pk, seeded(seed_a, matrix::request(&mut a))));
    out.hash.set(&h_pk);
    keep_matrix::<S, K>(backend, (seed_a, &a), &mut out.a);
    zip(b, &mut out.b).for_each(|(b_i, operand)| backend.operand::<S::Q>(b_i, operand));
}

/// [`pke::key_gen`] that keeps its work. It leaves `H(pk)` for when the key is used.
#[inline(never)]
pub(super) fn key_gen<S: Instance, const K: usize>(
    backend: Backend,
    seed: &Seed,
    (sk, s): (&mut SecretKey<K>, &mut [Multiplier; K]),
    (pk, out): (&mut S::PublicBytes, &mut PreparedKey<K>),
) {
    let mut seed_sk = Seed::ZERO;
    let (seed_a, b): (_, &mut Packed<S::Q, K>) = split_mut(pk);
    pke::expand_seed::<S>(backend, seed, &mut seed_sk, seed_a);

    let (mut a, mut hwt, mut e) = (ExpandA::<S::Q, K>::ZERO, Hwt::<K>::ZERO, DGaussian::<K>::ZERO);
    let secrets = seeded(&seed_sk, (hwt.request(0), e.request(0)));
    hash::run::<S::Suite>(backend, (secrets, seeded(&*seed_a, matrix::request(&mut a))));
    pke::sample_secret::<S, K>(backend, (&seed_sk, &hwt), sk, s);
    keep_matrix::<S, K>(backend, (seed_a, &a), &mut out.a);

    let (a, e) = (Matrix::Prepared(&out.a), (&seed_sk, &e));
    for (i, (b_i, operand)) in zip(b, &mut out.b).enumerate() {
        pke::public_polynomial::<S, K>(backend, Natural, a, s, e, i, b_i);
        backend.operand::<S::Q>(b_i, operand);
    }
}

#[inline(always)]
fn keep_matrix<S: Instance, const K: usize>(
    backend: Backend,
    (seed_a, a): (&Seed, &ExpandA<S::Q, K>),
    out: &mut [[Operand; K]; K],
) {
    for (i, (column, operands)) in zip(a, out).enumerate() {
        for (j, operand) in operands.iter_mut().enumerate() {
            let transform = |packed: &_| backend.operand::<S::Q>(packed, operand);
            column.read::<S::Suite, _>(seed_a, (i, j), transform);
        }
    }
}
