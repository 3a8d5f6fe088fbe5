//! Painted memory at a fixed address.

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::Once;

pub const PAINT: u8 = 0xC5;
const LINE: usize = 64;

#[repr(C, align(4096))]
pub struct Region<const LEN: usize>(UnsafeCell<[u8; LEN]>, Once);

// SAFETY: the program has one thread.
unsafe impl<const LEN: usize> Sync for Region<LEN> {}

impl<const LEN: usize> Region<LEN> {
    pub const fn new() -> Self {
        Self(UnsafeCell::new([0; LEN]), Once::new())
    }

    pub fn start(&self) -> *mut u8 {
        let start = self.0.get().cast::<u8>();
        // SAFETY: nobody has had the address yet.
        self.1.call_once(|| unsafe { start.write_bytes(PAINT, LEN) });
        start
    }

    pub fn offset_of(&self, address: usize) -> Option<usize> {
        address.checked_sub(self.0.get().addr()).filter(|&offset| offset < LEN)
    }

    /// The offset of the first line that was written.
    pub fn first_written(&self) -> usize {
        let lines = self.start().cast::<[u8; LINE]>();
        // SAFETY: each line lies in the region.
        LINE * (0..LEN / LINE).take_while(|&i| unsafe { *lines.add(i) } == [PAINT; LINE]).count()
    }

    /// # Safety
    /// Nothing that is still in use may lie in `range`.
    pub unsafe fn paint(&self, range: Range<usize>) {
        assert!(range.end <= LEN);
        // SAFETY: the range lies in the region, and is not in use.
        unsafe { self.start().add(range.start).write_bytes(PAINT, range.len()) };
    }

    /// Copies out what a finished run left in `range`, and paints over it.
    pub fn take(&self, range: Range<usize>) -> Vec<u8> {
        // SAFETY: the run has ended, so nothing else refers to the region.
        unsafe {
            let bytes = std::slice::from_raw_parts(self.start(), LEN)[range.clone()].to_vec();
            self.paint(range);
            bytes
        }
    }

    /// [`take`](Self::take) for a stack.
    pub fn take_from_top(&self) -> Vec<u8> {
        let deepest = self.first_written();
        assert!(deepest > LEN / 4, "a stack is nearly full");
        self.take(deepest..LEN)
    }
}
