//! The public matrix: `A[i][j] = unpack(SHAKE128(rho || i || j))`.

use crate::backend::Backend;
use crate::hash::{Function, Job, Streams, Suffix, Suite};
use crate::poly::Poly;
use crate::poly::pack::{Bits, Width};

/// The streams of all entries, at up to 11 bits for a coefficient.
pub type Matrix<const K: usize> = Streams<{ Bits::<11>::LEN }, K, K>;

/// Asks for the matrix of seed `rho`, with coefficients of `Q` bits.
#[inline(always)]
pub fn request<'a, Q: Width, const K: usize>(
    matrix: &'a mut Matrix<K>,
    rho: &[u8],
) -> impl Iterator<Item = Job<'a>> + use<'a, Q, K> {
    matrix.request(Function::PublicStream, rho, Q::LEN, Suffix::two)
}

/// Sets `out` to `A[i][j]`, centred.
#[inline(always)]
pub fn entry<H: Suite, Q: Width, const K: usize>(
    backend: Backend,
    matrix: &Matrix<K>,
    (i, j): (usize, usize),
    out: &mut Poly,
) {
    matrix.read::<H, _>(i, j, |bytes| backend.unpack_centred::<Q>(bytes, out));
}
