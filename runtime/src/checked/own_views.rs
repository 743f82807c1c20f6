//! Keeps atomics from writing behind a reference, in a `ViewMut` that a kernel has made itself.
//!
//! Its elements can't be `moved`, as they may be gone by the group's end. The compiler refuses a
//! kernel that both indexes such a view and uses its atomics, and this does so for the host's code.

use crate::view::Access;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Default)]
pub struct OwnViews {
    /// The addresses of the elements that may have a `&T`.
    shared: BTreeSet<usize>,
}

impl OwnViews {
    /// This memory has been borrowed mutably, so no reference to it is left.
    pub fn forget(&mut self, addresses: Range<usize>) {
        self.shared.extract_if(addresses, |_| true).for_each(drop);
    }

    pub fn check(&mut self, address: usize, access: Access) {
        match access {
            Access::Read => _ = self.shared.insert(address),
            Access::Write => _ = self.shared.remove(&address),
            Access::Copy | Access::AtomicLoad => {}
            Access::AtomicStore | Access::AtomicUpdate => assert!(
                !self.shared.contains(&address),
                "a view that a kernel makes with `ViewMut::new` can't have both atomics and \
                 indexing; index the array itself"
            ),
        }
    }
}
