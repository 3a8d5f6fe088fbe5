//! Byte arrays, and views of their parts whose lengths are checked at compile time.

use core::fmt::Debug;
use core::slice;

use bytemuck::{Pod, must_cast_slice, must_cast_slice_mut, try_from_bytes, try_from_bytes_mut};

/// Data with an all-zero value.
pub trait Zero: Copy + Send + Sync + 'static {
    /// The value.
    const ZERO: Self;
}

impl Zero for () {
    const ZERO: Self = ();
}

impl Zero for u8 {
    const ZERO: Self = 0;
}

impl<T: Zero, const N: usize> Zero for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

impl<A: Zero, B: Zero> Zero for (A, B) {
    const ZERO: Self = (A::ZERO, B::ZERO);
}

/// `Clone` and `Copy`, which `derive` would grant only if the type's parameters had them too.
macro_rules! always_copy {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> Clone for $type {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Copy for $type {}
    )*};
}

pub(crate) use always_copy;

/// A byte, or an array of such things.
pub trait Flat: Zero + Pod {}

impl Flat for u8 {}

impl<T: Flat, const N: usize> Flat for [T; N] {}

/// A byte array of a length that a parameter set fixes.
pub trait Bytes: AsRef<[u8]> + AsMut<[u8]> + Flat + Debug + Eq {
    /// The length.
    const LEN: usize;

    /// An array of zeros, for generic code to fill in.
    fn zeros() -> Self {
        Self::ZERO
    }
}

impl<const LEN: usize> Bytes for [u8; LEN] {
    const LEN: usize = LEN;
}

/// The bytes of a value.
#[inline(always)]
pub(crate) fn flat<T: Flat>(value: &T) -> &[u8] {
    must_cast_slice(slice::from_ref(value))
}

/// Likewise.
#[inline(always)]
pub(crate) fn flat_mut<T: Flat>(value: &mut T) -> &mut [u8] {
    must_cast_slice_mut(slice::from_mut(value))
}

/// Copies without passing through the stack, which an assignment does in a debug build.
#[inline(always)]
pub(crate) fn copy<T: Copy>(from: &T, to: &mut T) {
    slice::from_mut(to).copy_from_slice(slice::from_ref(from));
}

/// Cuts `whole` into a tuple of arrays. It is a compile error if their lengths do not add up.
#[inline(always)]
pub(crate) fn split<'a, W: Flat, P: Parts<&'a [u8]>>(whole: &'a W) -> P {
    const { assert!(size_of::<W>() == P::LEN, "the parts must fill the whole") };
    P::take(flat(whole)).expect("the lengths add up")
}

/// Likewise.
#[inline(always)]
pub(crate) fn split_mut<'a, W: Flat, P: Parts<&'a mut [u8]>>(whole: &'a mut W) -> P {
    const { assert!(size_of::<W>() == P::LEN, "the parts must fill the whole") };
    P::take(flat_mut(whole)).expect("the lengths add up")
}

/// The last bytes of `whole`. It is a compile error if it is too short.
#[inline(always)]
pub(crate) fn back_mut<W: Flat, T: Flat>(whole: &mut W) -> &mut T {
    let start = const { size_of::<W>() - size_of::<T>() };
    bytemuck::from_bytes_mut(&mut flat_mut(whole)[start..])
}

/// A tuple of references into one slice.
pub(crate) trait Parts<Slice>: Sized {
    const LEN: usize;

    fn take(bytes: Slice) -> Option<Self>;
}

macro_rules! parts {
    ($slice:ty, $split:ident, $cast:ident; $($part:ident: $reference:ty),*) => {
        impl<'a, $($part: Flat),*> Parts<$slice> for ($($reference),*) {
            const LEN: usize = 0 $(+ size_of::<$part>())*;

            #[inline(always)]
            #[allow(unused_assignments, reason = "nothing follows the last part")]
            fn take(mut bytes: $slice) -> Option<Self> {
                Some(($({
                    let part;
                    (part, bytes) = bytes.$split(size_of::<$part>())?;
                    $cast(part).ok()?
                }),*))
            }
        }
    };
    ($($part:ident)*) => {
        parts!(&'a [u8], split_at_checked, try_from_bytes; $($part: &'a $part),*);
        parts!(&'a mut [u8], split_at_mut_checked, try_from_bytes_mut; $($part: &'a mut $part),*);
    };
}

parts!(A B);
parts!(A B C);
parts!(A B C D);
