//! Adds types and an operator to another crate's algorithms.

use bytemuck::{Pod, Zeroable};
use precast::{Operator, op};
use precast_algorithms::Key;

/// The least and the greatest of some values.
pub type Bounds = [i16; 2];

pub struct Union;

impl Operator<Bounds> for Union {
    const NEUTRAL: Bounds = [i16::MAX, i16::MIN];

    fn apply(a: Bounds, b: Bounds) -> Bounds {
        [a[0].min(b[0]), a[1].max(b[1])]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Descending(pub u16);

impl Key for Descending {
    type Bits = u16;

    fn to_ordered(self) -> u16 {
        !self.0
    }

    fn from_ordered(bits: u16) -> Self {
        Self(!bits)
    }
}

precast_algorithms::instantiate!(reduce<Bounds, Union>, scan<u8, op::Add>, sort<Descending>, compact<Bounds>);
