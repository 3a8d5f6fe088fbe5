//! ML-KEM's arithmetic modulo 3329, from the kernels of the first prime.
//!
//! ML-KEM samples and stores spectra, so here they are shuffled back into FIPS 203's order.

use super::tables::{Constants, PRIMES, Tables};
use crate::poly::{N, Poly};

/// The modulus.
pub(crate) const Q: i16 = PRIMES[0];

/// What `field_accept` looks at: three blocks of SHAKE128.
pub(crate) type Stream = [u8; 504];

/// `field_accept` on a stream of any length, one field at a time.
pub(crate) fn accept_each(stream: &[u8], out: &mut Poly) -> bool {
    let mut count = 0;
    for &[a, b, c] in stream.as_chunks().0 {
        for field in [i16::from_le_bytes([a, b & 0xF]), i16::from(b >> 4) | i16::from(c) << 4] {
            let Some(next) = out.get_mut(count) else { return true };
            // A branch on the field would be mispredicted.
            (*next, count) = (field, count + usize::from(field < Q));
        }
    }
    count == N
}

/// Two lanes are never shuffled, so their table is in FIPS 203's order.
pub(crate) static TWISTS: Constants<N> = Tables::new(Q, 2).twist;

/// For each set of eight lanes, the byte shuffle that moves them to the front, and their number.
pub(crate) static COMPACTIONS: ([[u8; 16]; 256], [u8; 256]) = {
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

macro_rules! field_kernels {
    ($tables:expr $(, #[$isa:meta])?) => {
        $(#[$isa])?
        pub(super) fn field_ntt(poly: &Poly, out: &mut Poly) {
            forward(poly, core::array::from_ref(&$tables), core::array::from_mut(out));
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
        pub(super) fn field_inverse_ntt(poly: &mut Poly) {
            for i in (0..VECTORS).step_by(2) {
                let (a, b) = gather::<16>(load_at(poly, i), load_at(poly, i + 1));
                let (a, b) = gather::<8>(a, b);
                let (a, b) = gather::<4>(a, b);
                let (a, b) = gather::<2>(a, b);
                store_at(poly, i, a);
                store_at(poly, i + 1, b);
            }
            inverse(core::array::from_mut(poly), core::array::from_ref(&$tables));
        }

        $(#[$isa])?
        pub(super) fn field_twist([even, odd]: &mut [Poly; 2]) {
            twist(even, odd, &super::field::TWISTS, &$tables);
        }

        $(#[$isa])?
        pub(super) fn field_dot<const K: usize>(public: [&Poly; K], twisted: &[[Poly; 2]; K], out: &mut Poly) {
            accumulate::<K>(|j| (public[j], twisted[j].each_ref()), &$tables, out);
        }
    };
}

macro_rules! rejection_kernel {
    (#[$isa:meta]) => {
        #[$isa]
        pub(super) fn field_accept(stream: &super::field::Stream, out: &mut Poly) -> bool {
            use super::field::{COMPACTIONS, Q};
            type Field = crate::poly::pack::Bits<12>;
            const BLOCKS: usize = size_of::<super::field::Stream>() / Field::BITS;
            const VECTOR_LEN: usize = LANES / 8 * Field::BITS;

            // The last vector may be incomplete.
            let (whole, rest) = stream.as_chunks::<VECTOR_LEN>();
            let mut last = [0; VECTOR_LEN];
            last[..rest.len()].copy_from_slice(rest);

            let (lifts, mut count) = (lifts::<Field>(), 0);
            let mut accepted = Scratch::<[i16; 8 * BLOCKS]>::NEW;
            let accepted = &mut *accepted;
            for i in 0..BLOCKS.div_ceil(LANES / 8) {
                let candidates = fields::<Field, false>(whole.get(i).unwrap_or(&last), 0, lifts);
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
            // The rest of `accepted` is old stack.
            if count >= N {
                out.copy_from_slice(&accepted[..N]);
            }
            count >= N
        }
    };
}

pub(crate) use {field_kernels, rejection_kernel};
