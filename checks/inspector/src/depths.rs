//! Measures the stack that each scrubbed call uses, through the hooks of `smaug_taint="hooks"`.

use std::cell::Cell;
use std::hint::black_box;

use crate::heap;
use crate::side_stack::STACK;

/// More than the hooks' own frames take.
const OWN_FRAMES: usize = 256;

#[derive(Clone, Copy)]
pub struct Depths {
    pub used: usize,
    pub erased: usize,
}

impl Depths {
    pub fn margin(self) -> isize {
        self.erased.cast_signed() - self.used.cast_signed()
    }
}

thread_local! {
    static IS_MEASURING: Cell<bool> = const { Cell::new(false) };
    /// How many scrubbed calls are open, and the lowest offset that each has written.
    static OPEN: Cell<usize> = const { Cell::new(0) };
    static LOWEST: [Cell<usize>; 16] = const { [const { Cell::new(usize::MAX) }; 16] };
    static TIGHTEST: Cell<Option<Depths>> = const { Cell::new(None) };
}

/// The scrubbed call of `work` that has the least to spare.
pub fn tightest(work: &dyn Fn()) -> Option<Depths> {
    IS_MEASURING.set(true);
    crate::run_apart(work);
    IS_MEASURING.set(false);
    STACK.take_from_top();
    heap::take_scratch();
    TIGHTEST.take()
}

/// Charges what lies below here to the innermost open call, and paints it. Gives that call's depth.
#[inline(always)]
fn settle() -> usize {
    let here = STACK.offset_of((&raw const *black_box(&Cell::new(0u8))).addr()).unwrap();
    let written = STACK.first_written();
    // SAFETY: this is dead stack, below every frame in use.
    unsafe { STACK.paint(written..here - OWN_FRAMES) };
    let lowest = LOWEST.with(|lowest| {
        lowest[OPEN.get()].update(|lowest| lowest.min(written));
        lowest[OPEN.get()].get()
    });
    here.saturating_sub(lowest)
}

#[unsafe(no_mangle)]
extern "C" fn smaug_t_scrubbing() {
    if IS_MEASURING.get() {
        settle();
        OPEN.set(OPEN.get() + 1);
        LOWEST.with(|lowest| lowest[OPEN.get()].set(usize::MAX));
    }
}

#[unsafe(no_mangle)]
extern "C" fn smaug_t_skips_erasing(erased: usize) -> bool {
    if IS_MEASURING.get() {
        let depths = Depths { used: settle(), erased };
        OPEN.set(OPEN.get() - 1);
        if TIGHTEST.get().is_none_or(|tightest| depths.margin() < tightest.margin()) {
            TIGHTEST.set(Some(depths));
        }
    }
    IS_MEASURING.get()
}
