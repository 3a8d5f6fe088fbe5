//! Places the shared kernels in a back end's module and gives its token safe entry points.
//!
//! A back end supplies `LANES`, `Vector`, `Sum` and these primitives on 16-bit lanes:
//!
//! | primitive | meaning |
//! |---|---|
//! | `load`, `store`, `splat`, `add`, `sub`, `and`, `or`, `mul_low`, `shift_right` | as usual, wrapping |
//! | `mul_high` | `a * b >> 16` |
//! | `mul_round` | `(a * b + 2^14) >> 15` |
//! | `swap_neighbours` | exchanges lanes `2i` and `2i + 1` |
//! | `zip`, `unzip` | interleaves the 32-bit words of two vectors within each 128-bit block, and undoes it |
//! | `transpose::<D>` | exchanges the odd runs of `D` lanes of one vector with the even runs of another |
//! | `empty_sum`, `add_pair_products` | 32-bit sums of `a[2i] * b[2i] + a[2i + 1] * b[2i + 1]` |
//! | `halves` | the low and the high halves of two sums, in alternate lanes |
//! | `each_block`, `shuffle_bytes` | one pattern in every block; a byte shuffle within blocks |
//! | `read_blocks`, `write_blocks` | moves `W` bytes to or from the start of each block |
//! | `signs`, `from_blocks` | for ML-KEM: the lanes' sign bits, a byte for each block; a vector from its blocks |
//! | `join_fours` | joins the `W`-bit fields of each 64 bits; for odd `W`, every second result starts at bit 4 |

/// `$features` must be the features that `$token::detect` looks for.
macro_rules! kernels {
    ($token:ident, $features:literal) => {
        use super::pack::Layout;
        use super::product::GARNER;
        use super::tables::{Factors, LAYERS, PRIMES, Tables, partners};
        use crate::poly::pack::Width;
        use crate::poly::{Multiplier, N, Operand, Poly};
        use crate::wipe::Zero;

        super::modular::modular_kernels!(#[target_feature(enable = $features)]);
        super::ntt::ntt_kernels!(#[target_feature(enable = $features)]);
        super::product::product_kernels!(#[target_feature(enable = $features)]);
        super::pack::pack_kernels!(#[target_feature(enable = $features)]);

        #[cfg(feature = "ml-kem")]
        super::field::field_kernels!($token, TABLES[0], #[target_feature(enable = $features)]);
        #[cfg(feature = "ml-kem")]
        super::field::rejection_kernel!(#[target_feature(enable = $features)]);

        #[inline]
        #[target_feature(enable = $features)]
        fn vectorised<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        impl $token {
            #[inline]
            pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
                // SAFETY: only `detect` makes a token, after finding the features.
                unsafe { vectorised(work) }
            }

            #[inline]
            pub fn unpack<W: Width, const CENTRED: bool>(self, bytes: &[u8], poly: &mut Poly) {
                // SAFETY: the token proves the features.
                unsafe { unpack::<W, CENTRED>(bytes, poly) }
            }

            #[inline]
            pub fn pack<W: Width>(self, poly: &Poly, bytes: &mut [u8]) {
                // SAFETY: the token proves the features.
                unsafe { pack::<W>(poly, bytes) }
            }

            #[inline]
            pub fn operand(self, poly: &Poly, out: &mut Operand) {
                // SAFETY: the token proves the features.
                unsafe { operand(poly, out) }
            }

            #[inline]
            pub fn multiplier(self, poly: &Poly, out: &mut Multiplier) {
                // SAFETY: the token proves the features.
                unsafe { multiplier(poly, out) }
            }

            #[inline]
            pub fn dot<const K: usize>(
                self,
                public: &[Operand; K],
                secret: &[Multiplier; K],
                out: &mut Poly,
            ) {
                // SAFETY: the token proves the features.
                unsafe { dot(public, secret, out) }
            }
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
