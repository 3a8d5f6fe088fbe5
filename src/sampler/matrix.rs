//! `expandA` (figure 1): `A[i][j]` is `SHAKE128(seed || j || i)`, read as a packed polynomial.

use core::marker::PhantomData;

use crate::bytes::Flat;
use crate::hash::{Family, Function, Jobs, Seed, Streams};
use crate::poly::pack::Width;

/// The streams of the matrix modulo `2^Q`, column by column.
pub(crate) type ExpandA<Q, const K: usize> = [Column<Q, K>; K];

/// The streams of one column. Its number is their group.
pub(crate) type Column<Q, const K: usize> = Streams<Entry<<Q as Width>::Packed>, K>;

/// An entry that takes a `Stream` of SHAKE128.
pub struct Entry<Stream>(PhantomData<Stream>);

impl<Stream: Flat> Family for Entry<Stream> {
    const FUNCTION: Function = Function::PublicStream;

    type Stream = Stream;

    #[inline(always)]
    fn suffix(column: usize, row: usize) -> impl Flat {
        [column as u8, row as u8]
    }
}

/// Asks for every column.
#[inline(always)]
pub(crate) fn request<F: Family, const K: usize>(
    columns: &mut [Streams<F, K>; K],
) -> impl Jobs<Seed> {
    let mut count = 0;
    columns.each_mut().map(|column| {
        count += 1;
        column.request(count - 1)
    })
}
