//! The primitives on 256-bit AVX2 vectors.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::kernels::{kernels, primitives};
use super::pack::{block_from, put_block};

cpufeatures::new!(features, "avx2", "popcnt");
kernels!("avx2,popcnt");

#[inline]
pub(super) fn is_available() -> bool {
    features::get()
}

const LANES: usize = 16;
type Vector = __m256i;
type Sum = __m256i;

primitives! { "avx2";
    fn load(lanes: &[i16; LANES]) -> Vector {
        // SAFETY: the reference covers the 32 bytes read.
        unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) }
    }

    fn store(lanes: &mut [i16; LANES], vector: Vector) {
        // SAFETY: the reference covers the 32 bytes written.
        unsafe { _mm256_storeu_si256(lanes.as_mut_ptr().cast(), vector) }
    }

    fn splat(x: i16) -> Vector { _mm256_set1_epi16(x) }
    fn add(a: Vector, b: Vector) -> Vector { _mm256_add_epi16(a, b) }
    fn sub(a: Vector, b: Vector) -> Vector { _mm256_sub_epi16(a, b) }
    fn and(a: Vector, b: Vector) -> Vector { _mm256_and_si256(a, b) }
    fn or(a: Vector, b: Vector) -> Vector { _mm256_or_si256(a, b) }
    fn mul_low(a: Vector, b: Vector) -> Vector { _mm256_mullo_epi16(a, b) }
    fn mul_high(a: Vector, b: Vector) -> Vector { _mm256_mulhi_epi16(a, b) }
    fn mul_round(a: Vector, b: Vector) -> Vector { _mm256_mulhrs_epi16(a, b) }
    fn shuffle_bytes(a: Vector, from: Vector) -> Vector { _mm256_shuffle_epi8(a, from) }
    fn empty_sum() -> Sum { _mm256_setzero_si256() }

    fn shift_right<const SIGNED: bool>(a: Vector, bits: usize) -> Vector {
        let bits = _mm_cvtsi32_si128(bits as i32);
        if SIGNED { _mm256_sra_epi16(a, bits) } else { _mm256_srl_epi16(a, bits) }
    }

    fn shift_words(a: Vector, [p, q, r, s]: [i32; 4]) -> Vector {
        _mm256_srli_epi32::<1>(_mm256_sllv_epi32(a, _mm256_broadcastsi128_si256(_mm_setr_epi32(p + 1, q + 1, r + 1, s + 1))))
    }

    fn swap_neighbours(a: Vector) -> Vector {
        _mm256_or_si256(_mm256_slli_epi32::<16>(a), _mm256_srli_epi32::<16>(a))
    }

    fn zip(a: Vector, b: Vector) -> (Vector, Vector) {
        (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b))
    }

    fn unzip(a: Vector, b: Vector) -> (Vector, Vector) {
        let (a, b) = (_mm256_castsi256_ps(a), _mm256_castsi256_ps(b));
        let (even, odd) = (_mm256_shuffle_ps::<0x88>(a, b), _mm256_shuffle_ps::<0xDD>(a, b));
        (_mm256_castps_si256(even), _mm256_castps_si256(odd))
    }

    fn transpose<const RUN: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
        (_mm256_permute2x128_si256::<0x20>(a, b), _mm256_permute2x128_si256::<0x31>(a, b))
    }

    fn add_pair_products(sum: Sum, a: Vector, b: Vector) -> Sum {
        _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
    }

    fn halves(even: Sum, odd: Sum) -> (Vector, Vector) {
        let low = _mm256_blend_epi16::<0xAA>(even, _mm256_slli_epi32::<16>(odd));
        (low, _mm256_blend_epi16::<0xAA>(_mm256_srli_epi32::<16>(even), odd))
    }

    fn from_blocks(blocks: [[u8; 16]; 2]) -> Vector {
        // SAFETY: both types are 32 bytes of plain data.
        let [low, high] = unsafe { transmute::<[[u8; 16]; 2], [__m128i; 2]>(blocks) };
        _mm256_set_m128i(high, low)
    }

    fn each_block(block: [u8; 16]) -> Vector { from_blocks([block; 2]) }

    fn read_blocks<W: Width>(bytes: &[u8]) -> Vector {
        // Both loads stay inside the `2W` bytes, so the second starts early.
        let (len, bytes) = ((2 * W::BITS).min(16), &bytes[..2 * W::BITS]);
        let loaded = from_blocks([block_from(&bytes[..len]), block_from(&bytes[2 * W::BITS - len..])]);
        // The compiler merges this shuffle with the caller's.
        let in_place = each_block([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0, 0, 0, 0]);
        let early = from_blocks([[0; 16], [(len - W::BITS) as u8; 16]]);
        shuffle_bytes(loaded, _mm256_add_epi8(in_place, early))
    }

    fn write_blocks<W: Width>(blocks: Vector, bytes: &mut [u8]) {
        let blocks = [_mm256_castsi256_si128(blocks), _mm256_extracti128_si256::<1>(blocks)];
        // SAFETY: both types are 32 bytes of plain data.
        let [low, high] = unsafe { transmute::<[__m128i; 2], [[u8; 16]; 2]>(blocks) };
        // The first block may run on into the second's place.
        put_block(low, &mut bytes[..W::BITS.next_power_of_two()]);
        put_block(high, &mut bytes[W::BITS..][..W::BITS]);
    }

    #[cfg(feature = "ml-kem")]
    fn signs(a: Vector) -> [u8; 2] {
        let bits = _mm256_movemask_epi8(_mm256_packs_epi16(a, a));
        [bits as u8, (bits >> 16) as u8]
    }

    fn join_fours<W: Width>(fields: Vector) -> Vector {
        let (gap, nibble) = (32 - 2 * W::BITS as i64, 4 * (W::BITS as i64 % 2));
        let pairs = _mm256_madd_epi16(fields, _mm256_set1_epi32((1 << (16 + W::BITS)) | 1));
        // Lifting each even pair to the top of its word makes it touch the odd pair.
        let touching = _mm256_sllv_epi32(pairs, _mm256_set1_epi64x(gap));
        _mm256_srlv_epi64(touching, _mm256_setr_epi64x(gap, gap - nibble, gap, gap - nibble))
    }
}
