//! The public matrix and vectors, each as bytes or prepared, and their inner products with a secret.

use core::iter::zip;

use super::Instance;
use super::pke::{Packed, parse_public};
use crate::bytes::always_copy;
use crate::hash::{self, Family, Input, Jobs, Memo, Seed, digest_of, seeded};
use crate::poly::pack::{self, Width};
use crate::poly::{self, Multiplier, Operand, Poly};
use crate::sampler::matrix::{self, Column, Entry, ExpandA};
use crate::simd::Backend;
use crate::target::WIDE;

/// `A`, column by column.
pub(crate) type PreparedMatrix<const K: usize> = [[Operand; K]; K];

/// `A` and `b`, ready to multiply.
pub(crate) type PreparedKey<const K: usize> = (PreparedMatrix<K>, [Operand; K]);

/// Prepares a public key, and hashes it.
#[inline(never)]
pub(super) fn prepare<S: Instance, const K: usize>(
    backend: Backend,
    pk: &S::PublicBytes,
    out: &mut PreparedKey<K>,
    memo: &Memo,
) {
    let (seed_a, _) = parse_public::<S, K>(pk);
    let (mut a, mut h_pk) = ([Column::<S::Q, K>::NEW; K], [0; 32]);
    let hash_pk = hash::digest(&[0u8; 0], pk, &mut h_pk);
    hash::run::<S::Suite>(backend, (hash_pk, seeded(seed_a, matrix::request(&mut a))));
    memo.set(&h_pk);
    Matrix::<S, K>::prepared(backend, (seed_a, &a), &mut out.0);
    prepare_b::<S, K>(backend, pk, &mut out.1);
}

#[inline(always)]
pub(super) fn prepare_b<S: Instance, const K: usize>(
    backend: Backend,
    pk: &S::PublicBytes,
    b: &mut [Operand; K],
) {
    zip(parse_public::<S, K>(pk).1, b).for_each(|(b_i, out)| backend.operand::<S::Q>(b_i, out));
}

/// A public key in either of its forms: a [`PackedKey`], or a [`PreparedKey`] with `H(pk)`.
pub(crate) trait Recipient<S: Instance, const K: usize> {
    /// `H(pk)`, and the hashes that expand `A`. A prepared key has none of those left.
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs);

    /// `pk = (A, b)`, once the hashes of `A` have been run.
    fn parts(&self) -> (Matrix<'_, S, K>, Vector<'_, S::Q, K>);
}

/// A public key's bytes, and room for the streams of its matrix.
pub(crate) struct PackedKey<'a, S: Instance, const K: usize>(
    pub &'a S::PublicBytes,
    pub &'a mut ExpandA<S::Q, K>,
);

impl<S: Instance, const K: usize> Recipient<S, K> for PackedKey<'_, S, K> {
    #[inline(always)]
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs) {
        let (seed_a, _) = parse_public::<S, K>(self.0);
        (digest_of(self.0), seeded(seed_a, matrix::request(self.1)))
    }

    #[inline(always)]
    fn parts(&self) -> (Matrix<'_, S, K>, Vector<'_, S::Q, K>) {
        let (seed_a, b) = parse_public::<S, K>(self.0);
        (Matrix::Hashed(seed_a, self.1), Vector::Packed(b))
    }
}

impl<S: Instance, const K: usize, H: Input + Clone> Recipient<S, K> for (&PreparedKey<K>, H) {
    #[inline(always)]
    fn hashes(&mut self) -> (impl Input + Clone, impl Jobs) {
        (self.1.clone(), ())
    }

    #[inline(always)]
    fn parts(&self) -> (Matrix<'_, S, K>, Vector<'_, S::Q, K>) {
        let (a, b) = self.0;
        (Matrix::Prepared(a), Vector::Prepared(b))
    }
}

pub(crate) enum Vector<'a, W: Width, const K: usize> {
    Packed(&'a Packed<W, K>),
    Prepared(&'a [Operand; K]),
}

impl<W: Width, const K: usize> Vector<'_, W, K> {
    /// Sets `out` to the inner product with `secret`.
    #[inline(always)]
    pub(crate) fn dot(&self, backend: Backend, secret: &[Multiplier; K], out: &mut Poly) {
        match self {
            Self::Packed(packed) => backend.dot_packed::<W, K>(packed.each_ref(), secret, out),
            Self::Prepared(operands) => backend.dot(operands.each_ref(), secret, out),
        }
    }
}

pub(crate) enum Matrix<'a, S: Instance, const K: usize> {
    Hashed(&'a Seed, &'a ExpandA<S::Q, K>),
    Prepared(&'a PreparedMatrix<K>),
}

always_copy!([S: Instance, const K: usize] Matrix<'_, S, K>);

#[derive(Clone, Copy)]
pub(crate) enum Line {
    Row(usize),
    Column(usize),
}

impl Line {
    /// The column and the row of the line's entry `j`.
    #[inline(always)]
    pub(crate) fn place(self, j: usize) -> (usize, usize) {
        match self {
            Self::Row(i) => (j, i),
            Self::Column(i) => (i, j),
        }
    }

    /// The line's entries, given the matrix's columns.
    #[inline(always)]
    pub(crate) fn entries<'a, T, const K: usize>(
        self,
        column: impl Fn(usize) -> &'a [T; K],
    ) -> [&'a T; K] {
        let mut entries = [&column(0)[0]; K];
        for (j, entry) in entries.iter_mut().enumerate() {
            *entry = &column(self.place(j).0)[self.place(j).1];
        }
        entries
    }
}

impl<'a, S: Instance, const K: usize> Matrix<'a, S, K> {
    /// Prepares the matrix of these streams in `room`.
    #[inline(always)]
    pub(super) fn prepared(
        backend: Backend,
        (seed_a, a): (&Seed, &ExpandA<S::Q, K>),
        room: &'a mut PreparedMatrix<K>,
    ) -> Self {
        for (i, (column, operands)) in zip(a, &mut *room).enumerate() {
            for (j, operand) in operands.iter_mut().enumerate() {
                let transform = |packed: &_| backend.operand::<S::Q>(packed, operand);
                column.read::<S::Suite, _>(seed_a, (i, j), transform);
            }
        }
        Self::Prepared(room)
    }

    /// Sets `out` to the inner product of one line with `secret`.
    #[inline(always)]
    pub(crate) fn dot(
        self,
        backend: Backend,
        line: Line,
        secret: &[Multiplier; K],
        out: &mut Poly,
    ) {
        match self {
            Self::Prepared(a) => backend.dot(line.entries(|column| &a[column]), secret, out),
            Self::Hashed(_, a) if WIDE => {
                backend.dot_packed::<S::Q, K>(
                    line.entries(|column| a[column].stored()),
                    secret,
                    out,
                );
            }
            Self::Hashed(seed, _) => {
                let load = |j, out: &mut Poly| {
                    let hash = |room: &mut _| Entry::hash::<S::Suite>(seed, line.place(j), room);
                    pack::unpack_centred_from::<S::Q>(hash, out);
                };
                poly::dot(load, secret, out);
            }
        }
    }
}
