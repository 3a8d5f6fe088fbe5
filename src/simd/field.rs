//! ML-KEM's arithmetic modulo 3329, from the kernels of the first prime.
//!
//! ML-KEM samples and stores transforms, so here they are shuffled back into FIPS 203's order.

use super::tables::{Factors, PRIMES, Tables};
use crate::poly::{N, Poly};

/// The modulus.
pub const Q: i16 = PRIMES[0];

/// The bytes that [`Field::accept`] looks at: three blocks of SHAKE128.
pub const STREAM_LEN: usize = 504;

/// [`STREAM_LEN`], padded to a whole number of the widest vectors.
pub const STREAM_CAPACITY: usize = STREAM_LEN.next_multiple_of(48);

/// A back end's operations on polynomials modulo [`Q`]. Results are congruent, not reduced.
pub trait Field {
    /// FIPS 203's NTT. Takes magnitudes below 4,096 and gives ones below 19,500.
    fn ntt(&self, poly: &Poly, out: &mut Poly);

    /// The inverse times 128. Takes magnitudes below 8,192 and gives ones below 11,600.
    fn inverse_ntt(&self, poly: &mut Poly);

    /// Turns the transform in the first place into the right-hand side of a product.
    fn twist(&self, pair: &mut [Poly; 2]);

    /// The inner product of two to four transforms, divided by 128. Magnitudes are below 8,192 if
    /// one side comes from bytes.
    fn dot(&self, public: &[Poly], twisted: &[[Poly; 2]], out: &mut Poly);

    /// Fills `out` with the first 12-bit fields below [`Q`]. Returns false if there are too few.
    /// The time depends on the stream, which is public.
    fn accept(&self, stream: &[u8; STREAM_CAPACITY], out: &mut Poly) -> bool;
}

/// [`Field::accept`] on a stream of any length, one field at a time.
pub fn accept_each(stream: &[u8], out: &mut Poly) -> bool {
    let fields = stream.as_chunks().0.iter().flat_map(|&[a, b, c]| {
        [i16::from_le_bytes([a, b & 0xF]), i16::from(b >> 4) | i16::from(c) << 4]
    });
    out.iter_mut().zip(fields.filter(|&field| field < Q)).map(|(c, field)| *c = field).count() == N
}

/// Two lanes are never shuffled, so their table is in FIPS 203's order.
pub static TWISTS: Factors<N> = Tables::new(Q, 2).twist;

/// For each set of eight lanes, the byte shuffle that moves them to the front, and their number.
pub static COMPACTIONS: ([[u8; 16]; 256], [u8; 256]) = {
    let (mut shuffles, mut counts) = ([[0; 16]; 256], [0; 256]);
    let mut at = 0;
    while at < 256 * 8 {
        let (set, lane) = (at / 8, at % 8);
        if set >> lane & 1 == 1 {
            shuffles[set][2 * counts[set] as usize] = 2 * lane as u8;
            shuffles[set][2 * counts[set] as usize + 1] = 2 * lane as u8 + 1;
            counts[set] += 1;
        }
        at += 1;
    }
    (shuffles, counts)
};

/// Implements [`Field`] for a token. Its module must also define `accept`.
macro_rules! field_kernels {
    ($token:ident, $tables:expr $(, #[$isa:meta])?) => {
        $(#[$isa])?
        fn ordered_forward(poly: &Poly, out: &mut Poly) {
            forward(poly, &$tables, out);
            for i in (0..VECTORS).step_by(2) {
                let (a, b) = scatter::<2>(load_at(out, i), load_at(out, i + 1));
                let (a, b) = scatter::<4>(a, b);
                let (a, b) = scatter::<8>(a, b);
                let (a, b) = scatter::<16>(a, b);
                store_at(out, i, a);
                store_at(out, i + 1, b);
            }
        }

        $(#[$isa])?
        fn ordered_inverse(poly: &mut Poly) {
            for i in (0..VECTORS).step_by(2) {
                let (a, b) = gather::<16>(load_at(poly, i), load_at(poly, i + 1));
                let (a, b) = gather::<8>(a, b);
                let (a, b) = gather::<4>(a, b);
                let (a, b) = gather::<2>(a, b);
                store_at(poly, i, a);
                store_at(poly, i + 1, b);
            }
            inverse(poly, &$tables);
        }

        $(#[$isa])?
        fn ordered_dot(public: &[Poly], twisted: &[[Poly; 2]], out: &mut Poly) {
            let term = |j: usize| (&public[j], &twisted[j]);
            match public.len() {
                2 => accumulate::<2>(term, &$tables, out),
                3 => accumulate::<3>(term, &$tables, out),
                _ => accumulate::<4>(term, &$tables, out),
            }
        }

        #[allow(unused_unsafe, reason = "the scalar kernels need no features")]
        impl super::field::Field for $token {
            fn ntt(&self, poly: &Poly, out: &mut Poly) {
                // SAFETY: the token proves the features.
                unsafe { ordered_forward(poly, out) }
            }

            fn inverse_ntt(&self, poly: &mut Poly) {
                // SAFETY: the token proves the features.
                unsafe { ordered_inverse(poly) }
            }

            fn twist(&self, pair: &mut [Poly; 2]) {
                // SAFETY: the token proves the features.
                unsafe { twist(pair, &super::field::TWISTS, &$tables) }
            }

            fn dot(&self, public: &[Poly], twisted: &[[Poly; 2]], out: &mut Poly) {
                // SAFETY: the token proves the features.
                unsafe { ordered_dot(public, twisted, out) }
            }

            fn accept(&self, stream: &[u8; super::field::STREAM_CAPACITY], out: &mut Poly) -> bool {
                // SAFETY: the token proves the features.
                unsafe { accept(stream, out) }
            }
        }
    };
}

macro_rules! rejection_kernel {
    (#[$isa:meta]) => {
        #[$isa]
        fn accept(stream: &[u8; super::field::STREAM_CAPACITY], out: &mut Poly) -> bool {
            use super::field::{COMPACTIONS, Q, STREAM_LEN};
            type Field = crate::poly::pack::Bits<12>;
            const BLOCKS: usize = STREAM_LEN / Field::BITS;

            let (lifts, mut count) = (lifts::<Field>(), 0);
            let mut accepted = [0; 8 * BLOCKS];
            for i in 0..BLOCKS.div_ceil(LANES / 8) {
                let candidates = fields::<Field, false>(stream, i, lifts);
                let good = signs(sub(candidates, splat(Q)));
                let mut shuffles = [[0; 16]; LANES / 8];
                for (shuffle, set) in shuffles.iter_mut().zip(good) {
                    *shuffle = COMPACTIONS.0[usize::from(set)];
                }
                let mut lanes = [0; LANES];
                store(&mut lanes, shuffle_bytes(candidates, from_blocks(shuffles)));
                for block in 0..LANES / 8 {
                    if BLOCKS.is_multiple_of(LANES / 8) || i * (LANES / 8) + block < BLOCKS {
                        accepted[count..count + 8].copy_from_slice(&lanes[8 * block..][..8]);
                        count += usize::from(COMPACTIONS.1[usize::from(good[block])]);
                    }
                }
            }
            out.copy_from_slice(&accepted[..N]);
            count >= N
        }
    };
}

pub(crate) use {field_kernels, rejection_kernel};
