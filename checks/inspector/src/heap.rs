//! An allocator that can hand out painted memory in order and never reuse it, so that whatever was
//! freed stays to be read.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::region::Region;

const HALF: usize = 2 << 20;

/// The inputs of the operations, and then what an operation allocates.
static ARENA: Region<{ 2 * HALF }> = Region::new();
static NEXT: AtomicUsize = AtomicUsize::new(0);
/// Zero while the system's allocator serves.
static END: AtomicUsize = AtomicUsize::new(0);

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: blocks of the arena are aligned and disjoint until their half is started anew.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if END.load(Relaxed) == 0 {
            // SAFETY: the caller's promises are passed on.
            return unsafe { System.alloc(layout) };
        }
        let start = (NEXT.load(Relaxed) + layout.align() - 1) & !(layout.align() - 1);
        if start + layout.size() > END.load(Relaxed) {
            return std::ptr::null_mut();
        }
        NEXT.store(start + layout.size(), Relaxed);
        ARENA.start().wrapping_add(start)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if ARENA.offset_of(block.addr()).is_none() {
            // SAFETY: the system's allocator made this block.
            unsafe { System.dealloc(block, layout) };
        }
    }
}

fn allocating_from<T>(start: usize, work: impl FnOnce() -> T) -> T {
    NEXT.store(start, Relaxed);
    END.store(start + HALF, Relaxed);
    let result = work();
    END.store(0, Relaxed);
    result
}

/// Lends `inspect` the value that `make` builds, at the same addresses every time.
pub fn with_inputs<T, R>(make: impl FnOnce() -> Box<T>, inspect: impl FnOnce(&T) -> R) -> R {
    inspect(&allocating_from(0, make))
}

/// `work` must keep nothing that it allocates.
pub(crate) fn with_scratch(work: impl FnOnce()) {
    allocating_from(HALF, work);
}

/// Every block that the last [`with_scratch`] allocated.
pub(crate) fn take_scratch() -> Vec<u8> {
    ARENA.take(HALF..NEXT.load(Relaxed))
}
