//! K-PKE, the encryption scheme of ML-KEM and Kyber (FIPS 203, algorithms 13 to 15).

use core::iter::zip;

use subtle::{Choice, ConstantTimeEq};

use super::Member;
use super::compress::{compress, decompress, reduce_shifted};
use super::sampler::{Column, Noise, entry, noise};
use crate::bytes::split;
use crate::hash::{Jobs, Seed};
use crate::kem::pke::Packed;
use crate::kem::sink::Sink;
use crate::poly::Poly;
use crate::poly::pack::{Bits, Width};
use crate::simd::field::Q;
use crate::simd::{Backend, Scratch};

/// The width of a key's coefficients.
pub(super) type Key = Bits<12>;

/// `2 eta_2`.
type Eta2 = Bits<4>;

/// A vector of spectra, as the right-hand side of inner products.
pub(super) type Twisted<const K: usize> = [[Poly; 2]; K];

/// `A` row by row, and `t`, ready to multiply.
pub(super) type PreparedKey<const K: usize> = ([[Poly; K]; K], [Poly; K]);

/// An encapsulation key in either of the forms that encryption takes.
#[derive(Clone, Copy)]
pub(super) enum Recipient<'a, const K: usize> {
    /// `t`, `rho`, and the streams of `A`.
    Packed(&'a Packed<Key, K>, &'a Seed, &'a [Column<K>; K]),
    Prepared(&'a PreparedKey<K>),
}

/// `ek = (t, rho)`.
#[inline(always)]
pub(super) fn parse_public<S: Member, const K: usize>(
    ek: &S::PublicBytes,
) -> (&Packed<Key, K>, &Seed) {
    split(ek)
}

/// The streams of `y`, `e1` and `e2`.
pub(super) struct Randomness<S: Member, const K: usize>(
    Noise<S::Eta1, K>,
    Noise<Eta2, K>,
    Noise<Eta2, 1>,
);

impl<S: Member, const K: usize> Randomness<S, K> {
    pub(super) const NEW: Self = Self(Noise::NEW, Noise::NEW, Noise::NEW);

    #[inline(always)]
    pub(super) fn request(&mut self) -> impl Jobs<Seed> {
        (self.0.request(0), self.1.request(K), self.2.request(2 * K))
    }
}

/// Samples `s`, both to store and to multiply by.
#[inline(never)]
pub(super) fn sample_secret<S: Member, const K: usize>(
    backend: Backend,
    s: (&Seed, &Noise<S::Eta1, K>),
    dk: &mut Packed<Key, K>,
    s_hat: &mut Twisted<K>,
) {
    let mut poly = Scratch::<Poly>::NEW;
    for (j, (s_hat, packed)) in zip(s_hat, dk).enumerate() {
        noise::<S::Suite, S::Eta1, K>(backend, s, (0, j), &mut poly, |_, s| s);
        backend.field_ntt(&poly, &mut s_hat[0]);
        backend.combine(&mut poly, &s_hat[0], |_, s| reduce_shifted(s, 0));
        backend.pack::<Key>(&poly, packed);
        backend.field_twist(s_hat);
    }
}

#[inline(always)]
pub(super) fn sample_row<S: Member, const K: usize>(
    backend: Backend,
    streams: (&Seed, &[Column<K>; K]),
    i: usize,
    row: &mut [Poly; K],
) {
    for (j, a_ij) in row.iter_mut().enumerate() {
        entry::<S::Suite, K>(backend, streams, (i, j), a_ij);
    }
}

/// Polynomial `i` of `t = A s + e`, given row `i` of `A`.
#[inline(never)]
pub(super) fn public_polynomial<S: Member, const K: usize>(
    backend: Backend,
    row: &[Poly; K],
    s_hat: &Twisted<K>,
    e: (&Seed, &Noise<S::Eta1, K>),
    i: usize,
    t: &mut Poly,
) {
    let mut poly = Scratch::<Poly>::NEW;
    noise::<S::Suite, S::Eta1, K>(backend, e, (K, i), &mut poly, |_, e| e);
    backend.field_ntt(&poly, t);
    backend.field_dot(row.each_ref(), s_hat, &mut poly);
    // The shift makes up for the product's factor 1/128.
    backend.combine(t, &poly, |e, a_s| reduce_shifted(e.wrapping_add(reduce_shifted(a_s, 7)), 0));
}

pub(super) fn unpack_secret<const K: usize>(
    backend: Backend,
    dk: &Packed<Key, K>,
    s_hat: &mut Twisted<K>,
) {
    for (s_hat, packed) in zip(s_hat, dk) {
        backend.unpack::<Key>(packed, &mut s_hat[0]);
        backend.field_twist(s_hat);
    }
}

/// `u = A^T y + e1` and `v = t . y + e2 + decompress(m)`, both compressed.
#[inline(never)]
pub(super) fn encrypt<S: Member, const K: usize>(
    backend: Backend,
    key: Recipient<'_, K>,
    message: &[u8; 32],
    (coins, Randomness(y, e1, e2)): (&Seed, &Randomness<S, K>),
    ciphertext: &mut Sink<'_, S::U, S::V, K>,
) {
    let mut y_hat = Scratch::<Twisted<K>>::NEW;
    let mut column = Scratch::<[Poly; K]>::NEW;
    let mut c = Scratch::<Poly>::NEW;
    for (j, y_hat) in y_hat.iter_mut().enumerate() {
        noise::<S::Suite, S::Eta1, K>(backend, (coins, y), (0, j), &mut c, |_, y| y);
        backend.field_ntt(&c, &mut y_hat[0]);
        backend.field_twist(y_hat);
    }

    for i in 0..K {
        let column = match key {
            Recipient::Prepared((a, _)) => a.each_ref().map(|row| &row[i]),
            Recipient::Packed(_, rho, a) => {
                for (j, out) in column.iter_mut().enumerate() {
                    entry::<S::Suite, K>(backend, (rho, a), (j, i), out);
                }
                column.each_ref()
            }
        };
        backend.field_dot(column, &y_hat, &mut c);
        backend.field_inverse_ntt(&mut c);
        noise::<S::Suite, Eta2, K>(backend, (coins, e1), (K, i), &mut c, |u, e| {
            compress(u.wrapping_add(e), S::U::BITS)
        });
        ciphertext.put_c1::<S::U>(backend, i, &c);
    }

    let t = match key {
        Recipient::Prepared((_, t)) => t,
        Recipient::Packed(t, ..) => {
            zip(t, &mut *column).for_each(|(packed, out)| backend.unpack::<Key>(packed, out));
            &column
        }
    };
    backend.field_dot(t.each_ref(), &y_hat, &mut c);
    backend.field_inverse_ntt(&mut c);
    backend.combine_packed::<Bits<1>>(&mut c, message, |v, bit| v.wrapping_add(decompress(bit, 1)));
    noise::<S::Suite, Eta2, 1>(backend, (coins, e2), (2 * K, 0), &mut c, |v, e| {
        compress(v.wrapping_add(e), S::V::BITS)
    });
    ciphertext.put_c2::<S::V>(backend, &c);
}

/// `compress(v - s . u)`. It unpacks `s` from `dk`, unless the key is prepared.
#[inline(never)]
pub(super) fn decrypt<S: Member, const K: usize>(
    backend: Backend,
    (dk, prepared): (&Packed<Key, K>, Option<&Twisted<K>>),
    ciphertext: &S::CiphertextBytes,
    message: &mut [u8; 32],
) {
    let mut unpacked;
    let s_hat = match prepared {
        Some(s_hat) => s_hat,
        None => {
            unpacked = Scratch::<Twisted<K>>::NEW;
            unpack_secret(backend, dk, &mut unpacked);
            &unpacked
        }
    };
    let (u, v): (&Packed<S::U, K>, _) = split(ciphertext);
    let mut u_hat = Scratch::<[Poly; K]>::NEW;
    let mut w = Scratch::<Poly>::NEW;
    for (u, u_hat) in zip(u, &mut *u_hat) {
        backend.combine_packed::<S::U>(&mut w, u, |_, u| decompress(u, S::U::BITS));
        backend.field_ntt(&w, u_hat);
    }
    backend.field_dot(u_hat.each_ref(), s_hat, &mut w);
    backend.field_inverse_ntt(&mut w);
    backend.combine_packed::<S::V>(&mut w, v, |w, v| {
        compress(decompress(v, S::V::BITS).wrapping_sub(w), 1)
    });
    backend.pack::<Bits<1>>(&w, message);
}

/// Whether every coefficient of `t` is below the modulus.
pub(super) fn is_reduced<const K: usize>(backend: Backend, t: &Packed<Key, K>) -> Choice {
    let (mut poly, mut room) = (Scratch::<Poly>::NEW, 0);
    for packed in t {
        backend.unpack::<Key>(packed, &mut poly);
        room |= backend.vectorised(
            #[inline(always)]
            || poly.iter().fold(0, |any, &c| any | (Q - 1).wrapping_sub(c)),
        );
    }
    (room >> 15).ct_eq(&0)
}

/// Whether `s` and `t - A s` are both noise, as they are if the halves of a key belong together.
#[inline(never)]
pub(super) fn is_pair<S: Member, const K: usize>(
    backend: Backend,
    dk: &Packed<Key, K>,
    key: Recipient<'_, K>,
) -> Choice {
    let mut s_hat = Scratch::<Twisted<K>>::NEW;
    let mut row = Scratch::<[Poly; K]>::NEW;
    let mut poly = Scratch::<Poly>::NEW;
    let mut product = Scratch::<Poly>::NEW;
    let mut faults = 0;
    unpack_secret(backend, dk, &mut s_hat);
    for (i, s_i) in dk.iter().enumerate() {
        let row = match key {
            Recipient::Prepared((a, t)) => {
                *poly = t[i];
                &a[i]
            }
            Recipient::Packed(t, rho, a) => {
                backend.unpack::<Key>(&t[i], &mut poly);
                sample_row::<S, K>(backend, (rho, a), i, &mut row);
                &row
            }
        };
        backend.field_dot(row.each_ref(), &s_hat, &mut product);
        backend.combine(&mut poly, &product, |t, a_s| t.wrapping_sub(reduce_shifted(a_s, 7)));
        faults |= exceeds_noise::<S::Eta1>(backend, &mut poly);
        backend.unpack::<Key>(s_i, &mut poly);
        faults |= exceeds_noise::<S::Eta1>(backend, &mut poly);
    }
    faults.ct_eq(&0)
}

/// Not zero if the polynomial of this spectrum has a coefficient beyond `eta`.
fn exceeds_noise<Eta: Width>(backend: Backend, spectrum: &mut Poly) -> i16 {
    // The inverse NTT multiplies by 128.
    backend.field_inverse_ntt(spectrum);
    backend.vectorised(
        #[inline(always)]
        || {
            let span = 128 * Eta::BITS as i16;
            let shifted = spectrum.iter().map(|c| reduce_shifted(c.wrapping_add(span / 2), 0));
            shifted.fold(0, |faults, c| faults | c & 127 | span.wrapping_sub(c) >> 15)
        },
    )
}
