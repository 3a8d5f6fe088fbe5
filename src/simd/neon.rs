//! The primitives on 128-bit NEON vectors.

use core::arch::aarch64::*;
use core::mem::transmute;

use super::kernels::{kernels, primitives};
use super::pack::{block_from, put_block};

kernels!("neon");

/// This module is compiled only for targets that require NEON.
#[inline]
pub(super) fn is_available() -> bool {
    true
}

const LANES: usize = 8;
type Vector = int16x8_t;
/// The products of the low and of the high lanes. [`halves`] adds the neighbours, once.
type Sum = [int32x4_t; 2];

primitives! { "neon";
    fn load(lanes: &[i16; LANES]) -> Vector {
        // SAFETY: the reference covers the 16 bytes read.
        unsafe { vld1q_s16(lanes.as_ptr()) }
    }

    fn store(lanes: &mut [i16; LANES], vector: Vector) {
        // SAFETY: the reference covers the 16 bytes written.
        unsafe { vst1q_s16(lanes.as_mut_ptr(), vector) }
    }

    fn splat(x: i16) -> Vector { vdupq_n_s16(x) }
    fn add(a: Vector, b: Vector) -> Vector { vaddq_s16(a, b) }
    fn sub(a: Vector, b: Vector) -> Vector { vsubq_s16(a, b) }
    fn and(a: Vector, b: Vector) -> Vector { vandq_s16(a, b) }
    fn or(a: Vector, b: Vector) -> Vector { vorrq_s16(a, b) }
    fn mul_low(a: Vector, b: Vector) -> Vector { vmulq_s16(a, b) }
    // These two saturate only if both lanes are -2^15, and `b` never is.
    fn mul_high(a: Vector, b: Vector) -> Vector { vshrq_n_s16::<1>(vqdmulhq_s16(a, b)) }
    fn mul_round(a: Vector, b: Vector) -> Vector { vqrdmulhq_s16(a, b) }
    fn swap_neighbours(a: Vector) -> Vector { vrev32q_s16(a) }
    fn empty_sum() -> Sum { [vdupq_n_s32(0); 2] }

    fn shift_right<const SIGNED: bool>(a: Vector, bits: usize) -> Vector {
        let left = splat(-(bits as i16));
        if SIGNED {
            vshlq_s16(a, left)
        } else {
            vreinterpretq_s16_u16(vshlq_u16(vreinterpretq_u16_s16(a), left))
        }
    }

    fn shift_words(a: Vector, left: [i32; 4]) -> Vector {
        // SAFETY: both types are 16 bytes of plain data.
        let left = unsafe { transmute::<[i32; 4], int32x4_t>(left) };
        vreinterpretq_s16_u32(vshlq_u32(vreinterpretq_u32_s16(a), left))
    }

    fn shuffle_bytes(a: Vector, from: Vector) -> Vector {
        vreinterpretq_s16_u8(vqtbl1q_u8(vreinterpretq_u8_s16(a), vreinterpretq_u8_s16(from)))
    }

    fn zip(a: Vector, b: Vector) -> (Vector, Vector) {
        let zipped = vzipq_s32(vreinterpretq_s32_s16(a), vreinterpretq_s32_s16(b));
        (vreinterpretq_s16_s32(zipped.0), vreinterpretq_s16_s32(zipped.1))
    }

    fn unzip(a: Vector, b: Vector) -> (Vector, Vector) {
        let unzipped = vuzpq_s32(vreinterpretq_s32_s16(a), vreinterpretq_s32_s16(b));
        (vreinterpretq_s16_s32(unzipped.0), vreinterpretq_s16_s32(unzipped.1))
    }

    // A vector is a single run of eight lanes, so it has no odd run to exchange.
    fn transpose<const RUN: usize>(a: Vector, b: Vector) -> (Vector, Vector) { (a, b) }

    fn add_pair_products(sum: Sum, a: Vector, b: Vector) -> Sum {
        [vmlal_s16(sum[0], vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sum[1], a, b)]
    }

    fn halves(even: Sum, odd: Sum) -> (Vector, Vector) {
        let even = vreinterpretq_s16_s32(vpaddq_s32(even[0], even[1]));
        let odd = vreinterpretq_s16_s32(vpaddq_s32(odd[0], odd[1]));
        (vtrn1q_s16(even, odd), vtrn2q_s16(even, odd))
    }

    fn each_block(block: [u8; 16]) -> Vector {
        // SAFETY: both types are 16 bytes of plain data.
        unsafe { transmute(block) }
    }

    fn read_blocks<W: Width>(bytes: &[u8]) -> Vector {
        each_block(block_from(&bytes[..W::BITS]))
    }

    fn write_blocks<W: Width>(block: Vector, bytes: &mut [u8]) {
        // SAFETY: both types are 16 bytes of plain data.
        put_block(unsafe { transmute::<Vector, [u8; 16]>(block) }, &mut bytes[..W::BITS]);
    }

    #[cfg(feature = "ml-kem")]
    fn signs(a: Vector) -> [u8; 1] {
        [vaddvq_s16(and(vshrq_n_s16::<15>(a), load(&[1, 2, 4, 8, 16, 32, 64, 128]))) as u8]
    }

    #[cfg(feature = "ml-kem")]
    fn from_blocks([block]: [[u8; 16]; 1]) -> Vector { each_block(block) }

    fn join_fours<W: Width>(fields: Vector) -> Vector {
        let (bits, nibble) = (W::BITS as i64, 4 * (W::BITS as i64 % 2));
        // Lifting each even field, then each even pair, to the top of its lane closes the gaps.
        let touching = vshlq_s16(fields, vreinterpretq_s16_s32(vdupq_n_s32(16 - bits as i32)));
        let lift = vreinterpretq_s32_s64(vdupq_n_s64(32 - 2 * bits));
        let shifts = vaddq_s32(lift, vdupq_n_s32(bits as i32 - 16));
        let pairs = vshlq_u32(vreinterpretq_u32_s16(touching), shifts);
        let down = vcombine_s64(vdup_n_s64(2 * bits - 32), vdup_n_s64(2 * bits - 32 + nibble));
        vreinterpretq_s16_u64(vshlq_u64(vreinterpretq_u64_u32(pairs), down))
    }
}
