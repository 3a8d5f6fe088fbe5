//! Tells a taint tracker which values may steer control flow. Empty in users' builds.

/// Declares a value that derives from secrets to be public. Each caller gives its reason.
#[inline(always)]
pub fn declassify<T: ?Sized>(_value: &mut T) {}
