//! Arguments that are parts of a device's buffers.

use bytemuck::Pod;
use precast::{Buffer, Device, Error, Part, PartMut};
use std::cell::OnceCell;

const MARGIN: u8 = 0x5a;

/// A copy of some elements between two margins. It goes back to them when it is dropped.
pub struct Resident<'a, T: Pod> {
    buffer: Buffer<T>,
    elements: &'a mut [T],
    /// The elements of each margin.
    offset: usize,
    /// Where a launch's error goes, if the device gives it only now.
    late: &'a OnceCell<Error>,
}

impl<'a, T: Pod> Resident<'a, T> {
    pub(crate) fn new(
        device: &Device,
        elements: &'a mut [T],
        offset: usize,
        late: &'a OnceCell<Error>,
    ) -> Self {
        let mut all = vec![T::zeroed(); elements.len() + 2 * offset];
        bytemuck::cast_slice_mut(&mut all).fill(MARGIN);
        all[offset..][..elements.len()].copy_from_slice(elements);
        let buffer = device.upload(&all, all.len()).expect("the device has room");
        Self {
            buffer,
            elements,
            offset,
            late,
        }
    }

    pub fn part(&self) -> Part<'_, T> {
        self.buffer
            .slice(self.offset..self.offset + self.elements.len())
    }

    pub fn part_mut(&mut self) -> PartMut<'_, T> {
        self.buffer
            .slice_mut(self.offset..self.offset + self.elements.len())
    }
}

impl<T: Pod> Drop for Resident<'_, T> {
    fn drop(&mut self) {
        let all = self.buffer.to_vec().or_else(|error| {
            self.late.get_or_init(|| error);
            self.buffer.to_vec()
        });
        let all = all.expect("the device stays usable");
        let (before, rest) = all.split_at(self.offset);
        let (own, after) = rest.split_at(self.elements.len());
        let is_margin = |side: &[T]| {
            bytemuck::cast_slice::<T, u8>(side)
                .iter()
                .all(|&byte| byte == MARGIN)
        };
        assert!(
            is_margin(before) && is_margin(after),
            "it wrote beside a part"
        );
        self.elements.copy_from_slice(own);
    }
}
