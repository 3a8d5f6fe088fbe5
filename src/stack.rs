//! Keeping the stack shallow on a microcontroller.

use crate::target::TIGHT;

/// Runs `step` in a frame of its own, so that its locals are off the stack during other steps.
#[inline(always)]
pub(crate) fn apart(step: impl FnOnce()) {
    #[inline(never)]
    fn out_of_line(step: impl FnOnce()) {
        step();
    }

    if TIGHT { out_of_line(step) } else { step() }
}
