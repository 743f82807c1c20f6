//! A launch copies host memory to a GPU and back, so an algorithm with many launches does that once for all.

use bytemuck::Pod;
use precast::{Device, Error, Part, PartMut};

pub fn reading<T: Pod, R>(
    device: &Device,
    part: Part<T>,
    work: impl FnOnce(Part<T>) -> Result<R, Error>,
) -> Result<R, Error> {
    if device.runs_on_host() || part.is_on_device() {
        return work(part);
    }
    let mut copy = device.zeros(part.len())?;
    copy.copy_from(part)?;
    work(copy.flat())
}

pub fn changing<T: Pod>(
    device: &Device,
    mut part: PartMut<T>,
    work: impl FnOnce(PartMut<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    if device.runs_on_host() || part.is_on_device() {
        return work(part);
    }
    let mut copy = device.zeros(part.len())?;
    copy.copy_from(&part)?;
    work(copy.flat_mut())?;
    part.copy_from(&copy)
}
