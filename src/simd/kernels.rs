//! Places the shared kernels in a back end's module.
//!
//! A back end supplies `LANES`, `Vector`, `Sum` and these primitives on 16-bit lanes:
//!
//! | primitive | meaning |
//! |---|---|
//! | `load`, `store`, `splat`, `add`, `sub`, `and`, `or`, `mul_low`, `shift_right` | as usual, wrapping |
//! | `mul_high` | `a * b >> 16`, for `b > -2^15` |
//! | `mul_round` | `(a * b + 2^14) >> 15`, likewise |
//! | `shift_words` | shifts each 32-bit word of a block left by its own amount, from -1 to 5; only bits 5 to 26 of the result count |
//! | `swap_neighbours` | exchanges lanes `2i` and `2i + 1` |
//! | `zip`, `unzip` | interleaves the 32-bit words of two vectors within each 128-bit block, and undoes it |
//! | `transpose::<D>` | exchanges the odd runs of `D` lanes of one vector with the even runs of another |
//! | `empty_sum`, `add_pair_products` | 32-bit sums of `a[2i] * b[2i] + a[2i + 1] * b[2i + 1]` |
//! | `halves` | the low and the high halves of two sums, in alternate lanes |
//! | `each_block`, `shuffle_bytes` | one pattern in every block; a byte shuffle within blocks |
//! | `read_blocks`, `write_blocks` | moves `W` bytes to or from the start of each block |
//! | `signs`, `from_blocks` | for ML-KEM: the lanes' sign bits, a byte for each block; a vector from its blocks |
//! | `join_fours` | joins the `W`-bit fields of each 64 bits; for odd `W`, every second result starts at bit 4 |

/// `$features` must be the features that the module's `is_available` looks for.
macro_rules! kernels {
    ($features:literal) => {
        use super::Scratch;
        use super::pack::Layout;
        use super::product::GARNER;
        use super::tables::{Constants, LAYERS, PRIMES, Tables, partners};
        use crate::bytes::Zero;
        use crate::poly::pack::Width;
        use crate::poly::{Multiplier, N, Poly};

        super::modular::modular_kernels!(#[target_feature(enable = $features)]);
        super::ntt::ntt_kernels!(#[target_feature(enable = $features)]);
        super::product::product_kernels!(#[target_feature(enable = $features)]);
        super::pack::pack_kernels!(#[target_feature(enable = $features)]);

        #[cfg(test)]
        super::meanings::meanings!($features);
        #[cfg(feature = "ml-kem")]
        super::field::field_kernels!(TABLES[0], #[target_feature(enable = $features)]);
        #[cfg(feature = "ml-kem")]
        super::field::rejection_kernel!(#[target_feature(enable = $features)]);

        #[inline]
        #[target_feature(enable = $features)]
        pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
            $crate::simd::align_frame!();
            work()
        }

        #[inline(never)]
        #[target_feature(enable = $features)]
        pub(super) fn operand<W: Width>(packed: &W::Packed, out: &mut [Poly; 2]) {
            let (mut poly, lifts) = (Poly::ZERO, lifts::<W>());
            for i in 0..VECTORS {
                store_at(&mut poly, i, fields::<W, true>(packed.as_ref(), i, lifts));
            }
            spectra(&poly, out);
        }

        #[inline(never)]
        #[target_feature(enable = $features)]
        pub(super) fn dot_packed<W: Width, const K: usize>(
            public: [&W::Packed; K],
            secret: &[Multiplier; K],
            out: &mut Poly,
        ) {
            let mut operands = Scratch::<[[Poly; 2]; K]>::NEW;
            for (packed, out) in core::iter::zip(public, &mut *operands) {
                operand::<W>(packed, out);
            }
            dot(operands.each_ref(), secret, out);
        }
    };
}

/// Makes each of the functions given inlinable and enables `$features` in it.
macro_rules! primitives {
    ($features:literal; $($function:item)*) => {$(
        #[inline]
        #[target_feature(enable = $features)]
        $function
    )*};
}

pub(crate) use {kernels, primitives};
