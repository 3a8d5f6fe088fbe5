//! Keeping the stack shallow on a microcontroller, and knowing how shallow it is.

use core::hint::black_box;

use crate::ct::for_eight;
use crate::target::{TIGHT, USES_NTT, WIDE};

/// On a microcontroller, runs `step` in a frame of its own, so that its locals are off the stack
/// during other steps.
#[inline(always)]
pub(crate) fn apart(step: impl FnOnce()) {
    apart_if(TIGHT, step);
}

/// The same on any target, if `it_matters`.
#[inline(always)]
pub(crate) fn apart_if(it_matters: bool, step: impl FnOnce()) {
    #[inline(never)]
    fn out_of_line(step: impl FnOnce()) {
        step();
    }

    if it_matters { out_of_line(step) } else { step() }
}

/// The stack below the buffers of a scheme that `IS_STACK_MEASURED`: a product's scratch space, a
/// hash, and the frames between. `scripts/firmware` and `scripts/constant-time depths` check these.
pub(crate) type MeasuredFrames = [u8; match (TIGHT, USES_NTT) {
    (false, _) => 6 << 10,
    (true, true) => 2080,
    (true, false) => 1780,
}];

/// Whether the measured figures hold, given that the code is optimised. They do with vector back ends,
/// and on a Cortex-M with no debug assertions at any opt-level but z. That must hold both here and in
/// the user's crate, which compiles the code that is generic over `T`.
#[inline(always)]
pub(crate) fn is_measured_build<T>() -> bool {
    #[inline(never)]
    fn this_crate_inlines_freely() -> bool {
        inlines_freely::<bool>()
    }

    WIDE || cfg!(all(target_arch = "arm", not(debug_assertions)))
        && TIGHT
        && inlines_freely::<T>()
        && this_crate_inlines_freely()
}

/// No `cfg` tells the opt-level, so this asks whether a call was inlined that only 0 and z keep.
#[inline(never)]
#[allow(clippy::extra_unused_type_parameters, reason = "it decides which crate compiles this")]
fn inlines_freely<T>() -> bool {
    /// The barriers emit no code, but count against inlining.
    #[inline]
    fn depth_through_a_call<T>() -> usize {
        let depth = depth();
        for_eight!(_i => black_box(()));
        for_eight!(_i => black_box(()));
        depth
    }

    // A direct call would be inlined by this crate's profile, and an only call by every profile.
    let through_a_call = const { depth_through_a_call::<T> as fn() -> usize };
    depth() == through_a_call() && depth() == through_a_call()
}

/// An address in a frame just below the caller's.
#[inline(never)]
pub(crate) fn depth() -> usize {
    let local = 0u8;
    core::ptr::from_ref(black_box(&local)).addr()
}
