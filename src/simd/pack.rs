//! Vectorised bit packing. Each 128-bit block of a vector handles eight fields, so `W` bytes.

use core::marker::PhantomData;

use crate::poly::pack::Width;

/// In a byte shuffle, selects zero.
const NONE: u8 = 0x80;

/// The shuffles and multipliers for one width.
pub struct Layout<W>(PhantomData<W>);

impl<W: Width> Layout<W> {
    /// For each field, the byte that holds its top bit and the one below.
    pub const TOP_BYTES: [u8; 16] = Self::bytes_below_top([Some(1), Some(0)]);

    /// For each field, the byte below those, in the high half of the lane.
    pub const THIRD_BYTE: [u8; 16] = Self::bytes_below_top([None, Some(2)]);

    /// Whether any field touches three bytes.
    pub const NEEDS_THIRD_BYTE: bool = W::BITS == 11;

    /// For each field, the power of two that lifts its top bit to the top of the lane.
    pub const LIFTS: [u8; 16] = {
        let mut lifts = [0; 16];
        let mut field = 0;
        while field < 8 {
            lifts[2 * field] = 1 << (7 - ((field + 1) * W::BITS - 1) % 8);
            field += 1;
        }
        lifts
    };

    /// Where the packed bytes come from, given four fields in each 64 bits. With an odd width,
    /// the two halves share a byte, so there are two shuffles to merge.
    pub const HALVES: [[u8; 16]; 2] = {
        let mut halves = [[NONE; 16]; 2];
        let mut byte = 0;
        while byte < W::BITS.div_ceil(2) {
            halves[0][byte] = byte as u8;
            halves[1][W::BITS / 2 + byte] = 8 + byte as u8;
            byte += 1;
        }
        halves
    };

    const fn bytes_below_top(depths: [Option<usize>; 2]) -> [u8; 16] {
        let mut shuffle = [NONE; 16];
        let mut at = 0;
        while at < 16 {
            let top = ((at / 2 + 1) * W::BITS - 1) / 8;
            if let Some(depth) = depths[at % 2]
                && depth <= top
            {
                shuffle[at] = (top - depth) as u8;
            }
            at += 1;
        }
        shuffle
    }
}

/// The 16 bytes from `at`, padded with zeros past the end.
#[inline(always)]
pub fn block_at(bytes: &[u8], at: usize) -> [u8; 16] {
    match (bytes[at..].first_chunk(), bytes.last_chunk()) {
        (Some(block), _) => *block,
        (None, Some(last)) => {
            (u128::from_le_bytes(*last) >> (8 * (at + 16 - bytes.len()))).to_le_bytes()
        }
        (None, None) => [0; 16],
    }
}

/// Writes the first `W` bytes of `block` at `at`, and perhaps the rest, which later blocks cover.
#[inline(always)]
pub fn put_block<W: Width>(block: [u8; 16], bytes: &mut [u8], at: usize) {
    match bytes[at..].first_chunk_mut() {
        Some(room) => *room = block,
        None => bytes[at..][..W::BITS].copy_from_slice(&block[..W::BITS]),
    }
}

macro_rules! pack_kernels {
    (#[$isa:meta]) => {
        #[$isa]
        fn unpack<W: Width, const CENTRED: bool>(bytes: &[u8], poly: &mut Poly) {
            let bytes = &bytes[..W::LEN];
            let top_bytes = each_block(Layout::<W>::TOP_BYTES);
            let third_byte = each_block(Layout::<W>::THIRD_BYTE);
            let lifts = each_block(Layout::<W>::LIFTS);
            for i in 0..VECTORS {
                let blocks = read_blocks::<W>(bytes, i * (LANES / 8) * W::BITS);
                let mut fields = mul_low(shuffle_bytes(blocks, top_bytes), lifts);
                if Layout::<W>::NEEDS_THIRD_BYTE {
                    let rest = mul_high_unsigned(shuffle_bytes(blocks, third_byte), lifts);
                    fields = or(fields, rest);
                }
                store_at(poly, i, shift_right::<CENTRED>(fields, 16 - W::BITS));
            }
        }

        #[$isa]
        fn pack<W: Width>(poly: &Poly, bytes: &mut [u8]) {
            let bytes = &mut bytes[..W::LEN];
            let mask = splat((1 << W::BITS) - 1);
            let low = each_block(Layout::<W>::HALVES[0]);
            let high = each_block(Layout::<W>::HALVES[1]);
            for i in 0..VECTORS {
                let fours = join_fours::<W>(and(load_at(poly, i), mask));
                let blocks = or(shuffle_bytes(fours, low), shuffle_bytes(fours, high));
                write_blocks::<W>(blocks, bytes, i * (LANES / 8) * W::BITS);
            }
        }
    };
}

pub(crate) use pack_kernels;
