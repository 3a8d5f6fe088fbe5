//! SMAUG-T.PKE (figure 7): keys from Module-LWE, ciphertexts from Module-LWR.
//!
//! The numbers in the comments are the figure's lines. A step with a polynomial of its own stays
//! out of line, so that on a small core that is off the stack while its caller multiplies.

use core::iter::zip;

use super::Instance;
use super::linear::{Line, Matrix, PreparedMatrix, Vector};
use super::order::Order;
use super::sink::Sink;
use crate::bytes::{Zero, split, split_mut};
use crate::hash::{self, Seed, seeded};
use crate::poly::pack::{Bits, Width};
use crate::poly::{Multiplier, Poly};
use crate::sampler::fixed_weight::{self, Hwt};
use crate::sampler::gaussian::DGaussian;
use crate::sampler::matrix::{self, Column};
use crate::sampler::sparse_cbd::{self, SpCbd};
use crate::simd::{Backend, Scratch};
use crate::stack::{apart, apart_if};
use crate::target::WIDE;

/// `K` packed polynomials.
pub(crate) type Packed<W, const K: usize> = [<W as Width>::Packed; K];

/// The width of a secret coefficient `s`, which is stored as the code `1 - s`.
type Code = Bits<2>;

pub(crate) type SecretKey<const K: usize> = Packed<Code, K>;

/// `pk = (seed_A, b)`.
#[inline(always)]
pub(crate) fn parse_public<S: Instance, const K: usize>(
    pk: &S::PublicBytes,
) -> (&Seed, &Packed<S::Q, K>) {
    split(pk)
}

/// `KeyGen`. It leaves `s` ready to multiply, and `A` too if `kept` has room for it.
#[inline(always)]
pub(crate) fn key_gen<S: Instance, const K: usize, const KEPT: usize>(
    backend: Backend,
    order: impl Order,
    seed: &Seed,
    (sk, pk): (&mut SecretKey<K>, &mut S::PublicBytes),
    (s, kept): (&mut [Multiplier; K], &mut [PreparedMatrix<K>; KEPT]),
) {
    let mut seed_sk = Seed::ZERO;
    let (seed_a, b): (_, &mut Packed<S::Q, K>) = split_mut(pk);
    expand_seed::<S>(backend, seed, &mut seed_sk, seed_a);

    // 1 to 3: A = expandA(seed_A), s = HWT(seed_sk), e = dGaussian(seed_sk)
    let mut a = [Column::<S::Q, K>::NEW; K];
    let mut hwt = Hwt::<K>::NEW;
    let mut e = DGaussian::<K>::NEW;
    hash::run::<S::Suite>(
        backend,
        (
            seeded(&seed_sk, (hwt.request(0), e.request(0))),
            seeded(&*seed_a, matrix::request(&mut a)),
        ),
    );
    sample_secret::<S, K>(backend, (&seed_sk, &hwt), sk, s);

    // 4: b = -A^T s + e
    apart(|| {
        let a = match kept.first_mut() {
            Some(room) => Matrix::<S, K>::prepared(backend, (seed_a, &a), room),
            None => Matrix::Hashed(seed_a, &a),
        };
        let mut sum = Scratch::<Poly>::NEW;
        for (i, b_i) in b.iter_mut().enumerate() {
            a.dot(backend, Line::Column(i), s, &mut sum);
            order.subtract_from_noise::<S, K>(backend, (&seed_sk, &e), i, &mut sum);
            backend.pack::<S::Q>(&sum, b_i);
        }
    });
}

/// `Enc(pk, mu; seed)`, given the streams of the seed.
#[inline(never)]
pub(crate) fn enc<S: Instance, const K: usize>(
    backend: Backend,
    order: impl Order,
    (a, b): (Matrix<'_, S, K>, Vector<'_, S::Q, K>),
    mu: &S::Message,
    (seed, streams): (&Seed, &SpCbd<S::Draw, K>),
    ct: &mut Sink<'_, S::P, S::P2, K>,
) {
    let mut c = Scratch::<Poly>::NEW;

    // 1: r = spCBD(seed)
    let mut r = Scratch::<[Multiplier; K]>::NEW;
    for (j, r_j) in r.iter_mut().enumerate() {
        streams.read::<S::Suite, _>(seed, (0, j), |stream| {
            sparse_cbd::sample::<S::Draw>(backend, stream, &mut c)
        });
        backend.multiplier(&c, r_j);
    }

    // 2: c1 = round(p/q A r)
    for i in 0..K {
        a.dot(backend, Line::Row(i), &r, &mut c);
        ct.put_c1::<S::Q>(backend, i, &c);
    }

    // 3: c2 = round(p'/q (<b, r> + Encode(mu)))
    b.dot(backend, &r, &mut c);
    order.add_message::<S>(backend, mu, &mut c);
    ct.put_c2::<S::Q>(backend, &c);
}

/// `Dec(sk, ct)`. It unpacks `s` from `sk`, unless the key is prepared.
#[inline(never)]
pub(crate) fn dec<S: Instance, const K: usize>(
    backend: Backend,
    order: impl Order,
    sk: (&SecretKey<K>, Option<&[Multiplier; K]>),
    ct: &S::CiphertextBytes,
    mu: &mut S::Message,
) {
    let (c1, c2): (&Packed<S::P, K>, _) = split(ct);

    // 1: mu' = Decode(<c1, s> + p/p' c2), which but for TiMER is round(2/p (..))
    with_secret(backend, sk, |s| {
        let mut v = Scratch::<Poly>::NEW;
        Vector::<S::P, K>::Packed(c1).dot(backend, s, &mut v);
        backend.combine_packed::<S::P2>(&mut v, c2, |v, c2| {
            v.wrapping_add(c2 << (S::P::BITS - S::P2::BITS))
        });
        order.decode::<S>(backend, &mut v, mu);
    });
}

/// `seed_sk || seed_A = SHA3-512(seed)`.
#[inline(always)]
fn expand_seed<S: Instance>(backend: Backend, seed: &Seed, seed_sk: &mut Seed, seed_a: &mut Seed) {
    let mut seeds = [Seed::ZERO; 2];
    hash::run::<S::Suite>(backend, hash::wide_digest(seed, &[0u8; 0], &mut seeds));
    [*seed_sk, *seed_a] = seeds;
}

/// Samples `s`, both to store and to multiply by.
#[inline(always)]
fn sample_secret<S: Instance, const K: usize>(
    backend: Backend,
    streams: (&Seed, &Hwt<K>),
    sk: &mut SecretKey<K>,
    s: &mut [Multiplier; K],
) {
    let takers = zip(s, sk).map(|(s_i, sk_i)| {
        move |poly: &mut Poly| {
            backend.multiplier(poly, s_i);
            backend.apply(poly, |s| 1i16.wrapping_sub(s));
            backend.pack::<Code>(poly, sk_i);
        }
    });
    fixed_weight::sample::<S::Suite, K>(backend, streams, S::PARAMS.weight, takers);
}

#[inline(never)]
pub(crate) fn unpack_secret<const K: usize>(
    backend: Backend,
    sk: &SecretKey<K>,
    s: &mut [Multiplier; K],
) {
    let mut poly = Scratch::<Poly>::NEW;
    for (s_i, codes) in zip(s, sk) {
        backend.combine_packed::<Code>(&mut poly, codes, |_, code| 1i16.wrapping_sub(code));
        backend.multiplier(&poly, s_i);
    }
}

/// Lends `work` the secret `s`: the prepared one if there is one, and otherwise that of `sk`.
#[inline(always)]
pub(crate) fn with_secret<const K: usize>(
    backend: Backend,
    (sk, prepared): (&SecretKey<K>, Option<&[Multiplier; K]>),
    work: impl FnOnce(&[Multiplier; K]),
) {
    match prepared {
        Some(s) => work(s),
        // As spectra, `s` would be a large gap in a prepared key's frame.
        None => apart_if(WIDE, || {
            let mut s = Scratch::<[Multiplier; K]>::NEW;
            unpack_secret(backend, sk, &mut s);
            work(&s);
        }),
    }
}
