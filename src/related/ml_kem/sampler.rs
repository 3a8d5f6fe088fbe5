//! ML-KEM's two samplers (FIPS 203, algorithms 7 and 8).

use core::marker::PhantomData;

use crate::bytes::{Flat, Zero};
use crate::hash::{self, Family, Function, Seed, Streams, Suite};
use crate::poly::Poly;
use crate::poly::pack::Width;
use crate::sampler::matrix::Entry;
use crate::simd::Backend;
use crate::simd::field::{Stream, accept_each};

/// The streams of one column of the matrix. Entry `(i, j)` comes from `rho || j || i`, as in SMAUG-T.
pub(super) type Column<const K: usize> = Streams<Entry<Stream>, K>;

/// `SampleNTT`: sets `out` to the spectrum of entry `(i, j)`.
#[inline(always)]
pub(super) fn entry<H: Suite, const K: usize>(
    backend: Backend,
    (rho, a): (&Seed, &[Column<K>; K]),
    (i, j): (usize, usize),
    out: &mut Poly,
) {
    if !a[j].read::<H, _>(rho, (j, i), |stream| backend.field_accept(stream, out)) {
        entry_from_longer_stream::<H>(backend, rho, Entry::<Stream>::suffix(j, i), out);
    }
}

/// The streams of [`entry_from_longer_stream`], and its hash's frames.
pub(super) type LongerStack = ([[u8; 168]; 4 + 6], [u8; 4 << 10]);

/// One entry in 120 needs this. Four blocks nearly always do. Six make 336 rounds of `SampleNTT`,
/// beyond the 280 at which FIPS 203 lets it stop, and fall short with a chance below 2^-261.
#[cold]
#[inline(never)]
fn entry_from_longer_stream<H: Suite>(
    backend: Backend,
    rho: &Seed,
    suffix: impl Flat,
    out: &mut Poly,
) {
    fn suffices<H: Suite, const BLOCKS: usize>(
        backend: Backend,
        rho: &Seed,
        suffix: &impl Flat,
        out: &mut Poly,
    ) -> bool {
        let mut stream = <[[u8; 168]; BLOCKS]>::ZERO;
        hash::run::<H>(
            backend,
            hash::stream::<{ Function::PublicStream as u8 }, _>(rho, suffix, &mut stream),
        );
        accept_each(stream.as_flattened(), out)
    }
    // Should even six fall short, the rest must not be old stack.
    out.fill(0);
    let _ = suffices::<H, 4>(backend, rho, &suffix, out)
        || suffices::<H, 6>(backend, rho, &suffix, out);
}

/// The streams of `COUNT` small polynomials, with `2 eta` bits of width `W` for each coefficient.
/// Their group is the first nonce.
pub(super) type Noise<W, const COUNT: usize> = Streams<Prf<W>, COUNT>;

pub struct Prf<W>(PhantomData<W>);

impl<W: Width> Family for Prf<W> {
    const FUNCTION: Function = Function::SecretStream;

    type Stream = W::Packed;

    #[inline(always)]
    fn suffix(first: usize, i: usize) -> impl Flat {
        (first + i) as u8
    }
}

/// `SamplePolyCBD`: replaces each coefficient `c` by `f(c, e)`, where `e` is the sum of `eta` bits,
/// less the sum of the next `eta`.
#[inline(always)]
pub(crate) fn noise<H: Suite, W: Width, const COUNT: usize>(
    backend: Backend,
    (seed, streams): (&Seed, &Noise<W, COUNT>),
    nonce: (usize, usize),
    poly: &mut Poly,
    f: impl Fn(i16, i16) -> i16,
) {
    let centred_binomial = |bits: i16| {
        let eta = W::BITS / 2;
        let both_sums = (0..eta).map(|t| bits >> t & (1 << eta | 1)).fold(0, i16::wrapping_add);
        (both_sums & ((1 << eta) - 1)).wrapping_sub(both_sums >> eta)
    };
    streams.read::<H, _>(seed, nonce, |stream| {
        backend.combine_packed::<W>(poly, stream, |c, bits| f(c, centred_binomial(bits)));
    });
}
