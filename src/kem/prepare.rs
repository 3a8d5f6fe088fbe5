//! The work that a prepared key does once: expanding `A`, taking the NTTs, and hashing `pk`.

use core::iter::zip;

use super::Instance;
use super::linear::{Matrix, PreparedKey};
use super::order::Natural;
use super::pke::{self, Packed, SecretKey};
use crate::bytes::{Zero, split_mut};
use crate::hash::{self, PartialDigest, Seed, seeded};
use crate::poly::pack::Width;
use crate::poly::{Multiplier, Operand};
use crate::sampler::fixed_weight::Hwt;
use crate::sampler::gaussian::DGaussian;
use crate::sampler::matrix::{self, Column, ExpandA};
use crate::simd::Backend;
use crate::stack::apart;

/// Prepares a public key from its bytes.
#[inline(never)]
pub(super) fn public_key<S: Instance, const K: usize>(
    backend: Backend,
    pk: &S::PublicBytes,
    out: &mut PreparedKey<K>,
) {
    let (seed_a, b) = pke::parse_public::<S, K>(pk);
    let mut a = ExpandA::<S::Q, K>::ZERO;
    let h_pk = hash::digest(&[0u8; 0], pk, &mut out.hash);
    hash::run::<S::Suite>(backend, (h_pk, seeded(seed_a, matrix::request(&mut a))));
    for (i, (column, operands)) in zip(&a, &mut out.a).enumerate() {
        keep_column::<S, K>(backend, (seed_a, column), i, operands);
    }
    zip(b, &mut out.b).for_each(|(b_i, operand)| backend.operand::<S::Q>(b_i, operand));
}

/// [`pke::key_gen`] that keeps its work. It goes one column of `A` at a time, so that `H(pk)` can
/// take each polynomial of `b` while the next column is hashed.
#[inline(never)]
pub(super) fn key_gen<S: Instance, const K: usize>(
    backend: Backend,
    seed: &Seed,
    (sk, s): (&mut SecretKey<K>, &mut [Multiplier; K]),
    (pk, out): (&mut S::PublicBytes, &mut PreparedKey<K>),
) {
    let (mut seed_sk, mut seed_a) = (Seed::ZERO, Seed::ZERO);
    pke::expand_seed::<S>(backend, seed, &mut seed_sk, &mut seed_a);

    let mut column = Column::<S::Q, K>::ZERO;
    let mut hwt = Hwt::<K>::ZERO;
    let mut e = DGaussian::<K>::ZERO;
    hash::run::<S::Suite>(
        backend,
        (seeded(&seed_sk, (hwt.request(0), e.request(0))), seeded(&seed_a, column.request(0))),
    );
    pke::sample_secret::<S, K>(backend, (&seed_sk, &hwt), sk, s);

    apart(|| {
        let mut h_pk = PartialDigest::default();
        for i in 0..K {
            let (stored_seed, b): (&mut Seed, &mut Packed<S::Q, K>) = split_mut(pk);
            *stored_seed = seed_a;
            keep_column::<S, K>(backend, (&seed_a, &column), i, &mut out.a[i]);
            let a = Matrix::Prepared(&out.a);
            pke::public_polynomial::<S, K>(backend, Natural, a, s, (&seed_sk, &e), i, &mut b[i]);
            backend.operand::<S::Q>(&b[i], &mut out.b[i]);

            let next_column = seeded(&seed_a, column.request(i + 1));
            h_pk.take_part::<S::Suite, Seed, <S::Q as Width>::Packed, K>(
                backend,
                pk,
                i,
                next_column,
                &mut out.hash,
            );
        }
    });
}

#[inline(always)]
fn keep_column<S: Instance, const K: usize>(
    backend: Backend,
    (seed_a, column): (&Seed, &Column<S::Q, K>),
    i: usize,
    operands: &mut [Operand; K],
) {
    for (j, operand) in operands.iter_mut().enumerate() {
        column
            .read::<S::Suite, _>(seed_a, (i, j), |packed| backend.operand::<S::Q>(packed, operand));
    }
}
