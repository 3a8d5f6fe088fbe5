//! Vectorised bit packing. Each 128-bit block of a vector handles eight fields, so `W` bytes.

use core::marker::PhantomData;

use crate::poly::pack::Width;

/// In a byte shuffle, selects zero.
const NONE: u8 = 0x80;

/// The shuffles and multipliers for one width.
pub(super) struct Layout<W>(PhantomData<W>);

impl<W: Width> Layout<W> {
    /// Whether a field can touch three bytes. Each two neighbours then share a 32-bit word, which is
    /// shifted until they meet in its middle.
    pub(crate) const IS_BY_PAIRS: bool = W::BITS == 11;

    /// For each pair, that shift to the left.
    pub(crate) const PAIR_SHIFTS: [i32; 4] = {
        let (mut shifts, mut pair) = ([0; 4], 0);
        while pair < 4 {
            shifts[pair] = 16 - (2 * pair * W::BITS % 8 + W::BITS) as i32;
            pair += 1;
        }
        shifts
    };

    /// For each field, the byte that holds its top bit and the one below. Or each pair's four bytes.
    pub(crate) const SOURCES: [u8; 16] = {
        let (mut sources, mut at) = ([NONE; 16], 0);
        while at < 16 {
            let top = ((at / 2 + 1) * W::BITS - 1) / 8;
            if Self::IS_BY_PAIRS {
                sources[at] = (at / 4 * 2 * W::BITS / 8 + at % 4) as u8;
            } else if top + at % 2 > 0 {
                sources[at] = (top + at % 2 - 1) as u8;
            }
            at += 1;
        }
        sources
    };

    /// For each field, the power of two that then lifts its top bit to the top of the lane.
    pub(crate) const LIFTS: [u8; 16] = {
        let (mut lifts, mut field) = ([0; 16], 0);
        while field < 8 {
            let spare = if Self::IS_BY_PAIRS {
                field % 2 * (16 - W::BITS)
            } else {
                7 - ((field + 1) * W::BITS - 1) % 8
            };
            lifts[2 * field] = 1 << spare;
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
            let mut lanes = shuffle_bytes(blocks, each_block(Layout::<W>::SOURCES));
            if Layout::<W>::IS_BY_PAIRS {
                lanes = shift_words(lanes, Layout::<W>::PAIR_SHIFTS);
            }
            let on_top = mul_low(lanes, lifts);
            shift_right::<CENTRED>(on_top, 16 - W::BITS)
        }

        #[$isa]
        pub(super) fn combine_packed<W: Width>(
            poly: &mut Poly,
            packed: &W::Packed,
            f: impl Fn(i16, i16) -> i16,
        ) {
            let (lifts, mut lanes) = (lifts::<W>(), [0; LANES]);
            for (i, coefficients) in poly.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                store(&mut lanes, fields::<W, false>(packed.as_ref(), i, lifts));
                for lane in 0..LANES {
                    coefficients[lane] = f(coefficients[lane], lanes[lane]);
                }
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
