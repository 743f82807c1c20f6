//! An element's result is the total of the pieces before its own, combined with the scan within that piece.

pub mod chunks;
pub mod tiles;

use crate::errors::advise;
use crate::resident;
use bytemuck::Pod;
use precast::{AsViewMut, Device, Error, Operator, Plain};
use std::any::type_name;

/// Replaces each element with the combination of all up to and including it.
///
/// # Errors
///
/// As for a launch.
pub fn scan<T: Pod, Op: Operator<T>>(
    device: &Device,
    _op: Op,
    mut x: impl AsViewMut<T>,
) -> Result<(), Error> {
    lent::<T, Op>(device, Output::Inclusive, &mut x)
}

/// Replaces each element with the combination of all before it, and the first with the operator's neutral value.
///
/// # Errors
///
/// As for a launch.
pub fn scan_exclusive<T: Pod, Op: Operator<T>>(
    device: &Device,
    _op: Op,
    mut x: impl AsViewMut<T>,
) -> Result<(), Error> {
    lent::<T, Op>(device, Output::Exclusive, &mut x)
}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
pub enum Output {
    Inclusive,
    Exclusive,
    /// Only each group's total.
    Totals,
}

fn lent<T: Pod, Op: Operator<T>>(
    device: &Device,
    output: Output,
    x: &mut impl AsViewMut<T>,
) -> Result<(), Error> {
    let mut x = x.lend_mut(device)?;
    let scanned = match device.runs_on_host() {
        true => chunks::scan::<T, Op>(device, output, x.part_mut()),
        false => resident::changing(device, x.part_mut(), |x| {
            tiles::scan::<T, Op>(device, output, x)
        }),
    };
    scanned.map_err(|error| advise(error, "scan", &[type_name::<T>(), type_name::<Op>()]))
}
