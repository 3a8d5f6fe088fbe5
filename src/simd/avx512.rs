//! The primitives on 512-bit vectors, for Ice Lake, Zen 4 and later.
//!
//! VNNI fuses the inner product's multiply and add; VBMI moves packed bytes across blocks.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::kernels::{kernels, primitives};

cpufeatures::new!(
    features,
    "avx2",
    "popcnt",
    "avx512f",
    "avx512bw",
    "avx512vl",
    "avx512vbmi",
    "avx512vnni"
);
kernels!("popcnt,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vnni");

#[inline]
pub(super) fn is_available() -> bool {
    features::get()
}

const LANES: usize = 32;
type Vector = __m512i;
type Sum = __m512i;

const ODD_LANES: __mmask32 = 0xAAAA_AAAA;

const fn from_blocks(blocks: [[u8; 16]; 4]) -> Vector {
    // SAFETY: both types are 64 bytes of plain data.
    unsafe { transmute(blocks) }
}

/// The byte permutation that moves four runs from `from` bytes apart to `to` bytes apart.
const fn respacing(from: usize, to: usize) -> Vector {
    let mut sources = [[0; 16]; 4];
    let mut at = 0;
    while at < 4 * to {
        sources[at / 16][at % 16] = (at / to * from + at % to) as u8;
        at += 1;
    }
    from_blocks(sources)
}

primitives! { "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vnni";
    fn load(lanes: &[i16; LANES]) -> Vector {
        // SAFETY: the reference covers the 64 bytes read.
        unsafe { _mm512_loadu_si512(lanes.as_ptr().cast()) }
    }

    fn store(lanes: &mut [i16; LANES], vector: Vector) {
        // SAFETY: the reference covers the 64 bytes written.
        unsafe { _mm512_storeu_si512(lanes.as_mut_ptr().cast(), vector) }
    }

    fn splat(x: i16) -> Vector { _mm512_set1_epi16(x) }
    fn add(a: Vector, b: Vector) -> Vector { _mm512_add_epi16(a, b) }
    fn sub(a: Vector, b: Vector) -> Vector { _mm512_sub_epi16(a, b) }
    fn and(a: Vector, b: Vector) -> Vector { _mm512_and_si512(a, b) }
    fn or(a: Vector, b: Vector) -> Vector { _mm512_or_si512(a, b) }
    fn mul_low(a: Vector, b: Vector) -> Vector { _mm512_mullo_epi16(a, b) }
    fn mul_high(a: Vector, b: Vector) -> Vector { _mm512_mulhi_epi16(a, b) }
    fn mul_round(a: Vector, b: Vector) -> Vector { _mm512_mulhrs_epi16(a, b) }
    fn shuffle_bytes(a: Vector, from: Vector) -> Vector { _mm512_shuffle_epi8(a, from) }
    fn swap_neighbours(a: Vector) -> Vector { _mm512_rol_epi32::<16>(a) }
    fn each_block(block: [u8; 16]) -> Vector { from_blocks([block; 4]) }
    fn empty_sum() -> Sum { _mm512_setzero_si512() }
    fn add_pair_products(sum: Sum, a: Vector, b: Vector) -> Sum { _mm512_dpwssd_epi32(sum, a, b) }

    fn shift_right<const SIGNED: bool>(a: Vector, bits: usize) -> Vector {
        let bits = _mm_cvtsi32_si128(bits as i32);
        if SIGNED { _mm512_sra_epi16(a, bits) } else { _mm512_srl_epi16(a, bits) }
    }

    fn shift_words(a: Vector, [p, q, r, s]: [i32; 4]) -> Vector {
        _mm512_rolv_epi32(a, _mm512_setr4_epi32(p, q, r, s))
    }

    fn zip(a: Vector, b: Vector) -> (Vector, Vector) {
        (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b))
    }

    fn unzip(a: Vector, b: Vector) -> (Vector, Vector) {
        let (a, b) = (_mm512_castsi512_ps(a), _mm512_castsi512_ps(b));
        let (even, odd) = (_mm512_shuffle_ps::<0x88>(a, b), _mm512_shuffle_ps::<0xDD>(a, b));
        (_mm512_castps_si512(even), _mm512_castps_si512(odd))
    }

    fn transpose<const RUN: usize>(a: Vector, b: Vector) -> (Vector, Vector) {
        if RUN == 16 {
            return (_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xEE>(a, b));
        }
        let even = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let odd = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        (_mm512_permutex2var_epi64(a, even, b), _mm512_permutex2var_epi64(a, odd, b))
    }

    fn halves(even: Sum, odd: Sum) -> (Vector, Vector) {
        let low = _mm512_mask_blend_epi16(ODD_LANES, even, _mm512_slli_epi32::<16>(odd));
        (low, _mm512_mask_blend_epi16(ODD_LANES, _mm512_srli_epi32::<16>(even), odd))
    }

    fn read_blocks<W: Width>(bytes: &[u8]) -> Vector {
        let bytes = &bytes[..4 * W::BITS];
        // SAFETY: the mask limits the load to the bytes of the slice.
        let packed = unsafe { _mm512_maskz_loadu_epi8((1 << bytes.len()) - 1, bytes.as_ptr().cast()) };
        _mm512_permutexvar_epi8(const { respacing(W::BITS, 16) }, packed)
    }

    fn write_blocks<W: Width>(blocks: Vector, bytes: &mut [u8]) {
        let bytes = &mut bytes[..4 * W::BITS];
        let packed = _mm512_permutexvar_epi8(const { respacing(16, W::BITS) }, blocks);
        // SAFETY: the mask limits the store to the bytes of the slice.
        unsafe { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), (1 << bytes.len()) - 1, packed) }
    }

    #[cfg(feature = "ml-kem")]
    fn signs(a: Vector) -> [u8; 4] { _mm512_movepi16_mask(a).to_le_bytes() }

    fn join_fours<W: Width>(fields: Vector) -> Vector {
        let (gap, nibble) = (32 - 2 * W::BITS as i64, 4 * (W::BITS as i64 % 2));
        let pairs = _mm512_madd_epi16(fields, _mm512_set1_epi32((1 << (16 + W::BITS)) | 1));
        // Lifting each even pair to the top of its word makes it touch the odd pair.
        let touching = _mm512_sllv_epi32(pairs, _mm512_set1_epi64(gap));
        _mm512_srlv_epi64(touching, _mm512_setr4_epi64(gap, gap - nibble, gap, gap - nibble))
    }
}
