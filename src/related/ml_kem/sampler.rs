//! ML-KEM's two samplers.

use crate::backend::Backend;
use crate::hash::{Function, Job, Streams, Suffix, Suite};
use crate::poly::pack::Bits;
use crate::poly::{N, Poly};
use crate::simd::field::{STREAM_CAPACITY, STREAM_LEN, accept_each};

/// The streams of the matrix.
pub type Matrix<const K: usize> = Streams<STREAM_CAPACITY, K, K>;

/// The streams of `COUNT` small polynomials, with `eta` at most 3.
pub type Noise<const COUNT: usize> = Streams<{ noise_len(3) }, COUNT>;

const fn noise_len(eta: usize) -> usize {
    2 * eta * N / 8
}

/// Entry `(i, j)` comes from `rho || j || i`.
#[inline(always)]
fn entry_suffix(i: usize, j: usize) -> Suffix {
    Suffix::two(j, i)
}

#[inline(always)]
pub fn request_matrix<'a, const K: usize>(
    matrix: &'a mut Matrix<K>,
    rho: &[u8],
) -> impl Iterator<Item = Job<'a>> + use<'a, K> {
    matrix.request(Function::PublicStream, rho, STREAM_LEN, entry_suffix)
}

/// `SampleNTT`: sets `out` to the transformed entry `(i, j)`.
#[inline(always)]
pub fn entry<H: Suite, const K: usize>(
    backend: Backend,
    matrix: &Matrix<K>,
    (i, j): (usize, usize),
    out: &mut Poly,
) {
    if !matrix.read::<H, _>(i, j, |stream| backend.field().accept(stream, out)) {
        entry_from_longer_stream::<H>(matrix.seed(), entry_suffix(i, j), out);
    }
}

/// One entry in 120 needs this. Four blocks nearly always do; six make 336 rounds of `SampleNTT`,
/// and FIPS 203 allows a limit of 280.
#[cold]
#[inline(never)]
fn entry_from_longer_stream<H: Suite>(rho: &[u8], suffix: Suffix, out: &mut Poly) {
    const BLOCK: usize = STREAM_LEN / 3;
    let mut stream = [0; 6 * BLOCK];
    for len in [4 * BLOCK, 6 * BLOCK] {
        H::run(Job::new(Function::PublicStream, [rho, suffix.as_bytes()], &mut stream[..len]));
        if accept_each(&stream[..len], out) {
            return;
        }
    }
}

/// Asks for `PRF(seed, nonce(0, i))` for each polynomial `i`.
#[inline(always)]
pub fn request_noise<'a, const COUNT: usize>(
    noise: &'a mut Noise<COUNT>,
    seed: &[u8],
    eta: usize,
    nonce: fn(usize, usize) -> Suffix,
) -> impl Iterator<Item = Job<'a>> + use<'a, COUNT> {
    noise.request(Function::SecretStream, seed, noise_len(eta), nonce)
}

/// `SamplePolyCBD`: each coefficient is the sum of `eta` bits, less the sum of the next `eta`.
#[inline(always)]
pub fn noise<H: Suite, const COUNT: usize>(
    backend: Backend,
    noise: &Noise<COUNT>,
    i: usize,
    eta: usize,
    out: &mut Poly,
) {
    noise.read::<H, _>(0, i, |stream| {
        if eta == 2 {
            backend.unpack::<Bits<4>>(stream, out);
            backend.apply(out, centred_binomial::<2>);
        } else {
            backend.unpack::<Bits<6>>(stream, out);
            backend.apply(out, centred_binomial::<3>);
        }
    });
}

#[inline(always)]
fn centred_binomial<const ETA: usize>(bits: i16) -> i16 {
    let both_sums = (0..ETA).map(|t| bits >> t & (1 << ETA | 1)).fold(0, i16::wrapping_add);
    (both_sums & ((1 << ETA) - 1)).wrapping_sub(both_sums >> ETA)
}
