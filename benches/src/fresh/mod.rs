//! Sets of everyday kernels, outside the score: they show what a user's own kernel gets.

mod set1;

use std::ptr;
use std::sync::atomic::AtomicU32;

use crate::rows::Row;

pub const SETS: &[Set] = &[set1::SET];

pub struct Set {
    pub name: &'static str,
    pub rows: &'static [Row],
    /// OpenCL C, which may use the suite's macros.
    pub twins: &'static str,
}

/// For the plain loops whose threads share an output.
fn as_atomics(words: &mut [u32]) -> &[AtomicU32] {
    // SAFETY: the two types have one layout on x86-64, and the borrow is exclusive.
    unsafe { &*(ptr::from_mut(words) as *const [AtomicU32]) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::Contest;

    #[test]
    fn every_kernel_agrees_with_plain_rust() {
        let contest = Contest::untimed();
        let rows = SETS.iter().flat_map(|set| set.rows);
        let failures: Vec<_> = rows.filter_map(|row| row.run(&contest).err()).collect();
        assert!(failures.is_empty(), "{failures:#?}");
    }
}
