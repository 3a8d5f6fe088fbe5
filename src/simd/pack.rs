//! Vectorised bit packing. Each 128-bit block of a vector handles eight fields, so `W` bytes.

use core::marker::PhantomData;

use crate::poly::pack::Width;

/// In a byte shuffle, selects zero.
const NONE: u8 = 0x80;

/// The shuffles and multipliers for one width.
pub(super) struct Layout<W>(PhantomData<W>);

impl<W: Width> Layout<W> {
    /// For each field, the byte that holds its top bit and the one below.
    pub(super) const TOP_BYTES: [u8; 16] = Self::bytes_below_top([Some(1), Some(0)]);

    /// For each field, the byte below those.
    pub(super) const THIRD_BYTE: [u8; 16] = Self::bytes_below_top([Some(2), None]);

    /// Whether any field touches three bytes.
    pub(super) const NEEDS_THIRD_BYTE: bool = W::BITS == 11;

    /// For each field, the power of two that lifts its top bit to the top of the lane.
    pub(super) const LIFTS: [u8; 16] = {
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
    pub(super) const HALVES: [[u8; 16]; 2] = {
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

/// A block that starts with `bytes`, of which there are at most 16. Two overlapping loads cover a
/// length that is not a power of two.
#[inline(always)]
pub(super) fn block_from(bytes: &[u8]) -> [u8; 16] {
    let piece = 1 << bytes.len().ilog2();
    let load = |at: usize| {
        let mut block = [0; 16];
        block[..piece].copy_from_slice(&bytes[at..][..piece]);
        u128::from_le_bytes(block) << (8 * at)
    };
    (load(0) | load(bytes.len() - piece)).to_le_bytes()
}

/// Fills `bytes` from the start of `block`, likewise.
#[inline(always)]
pub(super) fn put_block(block: [u8; 16], bytes: &mut [u8]) {
    let piece = 1 << bytes.len().ilog2();
    for at in [0, bytes.len() - piece] {
        bytes[at..][..piece].copy_from_slice(&block[at..][..piece]);
    }
}

macro_rules! pack_kernels {
    (#[$isa:meta]) => {
        /// [`Layout::LIFTS`], hidden. Otherwise the compiler rewrites each multiplication by it as
        /// several shifts and blends.
        #[inline]
        #[$isa]
        fn lifts<W: Width>() -> Vector {
            each_block(*core::hint::black_box(&Layout::<W>::LIFTS))
        }

        /// Vector number `i` of the fields in `bytes`.
        #[inline]
        #[$isa]
        fn fields<W: Width, const CENTRED: bool>(bytes: &[u8], i: usize, lifts: Vector) -> Vector {
            let blocks = read_blocks::<W>(&bytes[i * LANES / 8 * W::BITS..][..LANES / 8 * W::BITS]);
            let lifted = |pattern| mul_low(shuffle_bytes(blocks, each_block(pattern)), lifts);
            let mut on_top = lifted(Layout::<W>::TOP_BYTES);
            if Layout::<W>::NEEDS_THIRD_BYTE {
                on_top = or(on_top, shift_right::<false>(lifted(Layout::<W>::THIRD_BYTE), 8));
            }
            shift_right::<CENTRED>(on_top, 16 - W::BITS)
        }

        #[$isa]
        pub(super) fn unpack<W: Width, const CENTRED: bool>(packed: &W::Packed, poly: &mut Poly) {
            let (bytes, lifts) = (packed.as_ref(), lifts::<W>());
            for i in 0..VECTORS {
                store_at(poly, i, fields::<W, CENTRED>(bytes, i, lifts));
            }
        }

        #[$isa]
        pub(super) fn pack<From: Width, W: Width>(poly: &Poly, packed: &mut W::Packed) {
            let (bytes, dropped) = (packed.as_mut(), From::BITS - W::BITS);
            let mask = splat((1 << W::BITS) - 1);
            let low = each_block(Layout::<W>::HALVES[0]);
            let high = each_block(Layout::<W>::HALVES[1]);
            for i in 0..VECTORS {
                let rounded =
                    shift_right::<false>(add(load_at(poly, i), splat(1 << dropped >> 1)), dropped);
                let fours = join_fours::<W>(and(rounded, mask));
                let blocks = or(shuffle_bytes(fours, low), shuffle_bytes(fours, high));
                write_blocks::<W>(
                    blocks,
                    &mut bytes[i * LANES / 8 * W::BITS..][..LANES / 8 * W::BITS],
                );
            }
        }
    };
}

pub(crate) use pack_kernels;
