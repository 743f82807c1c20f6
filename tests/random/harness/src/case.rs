//! What the harness knows of a kernel.

use crate::Arguments;
use precast::{Device, Error};
use std::fmt::{self, Display, Formatter};

pub struct Case {
    pub run: fn(&Device, &Arguments) -> Result<(), Error>,
    pub buffers: Vec<Buffer>,
    pub rank: usize,
    /// The shape that the kernel fixes.
    pub group: Option<Vec<usize>>,
    /// Whether it takes `s` off the last id before it indexes, so that the id may be huge.
    pub starts_anywhere: bool,
    /// Whether it has a barrier or collective that only some items may reach.
    pub may_diverge: bool,
    /// Whether its floats may round as they like, so that it only has to stay within its buffers.
    pub is_inexact: bool,
    /// How many items the checked device can afford.
    pub most_items: usize,
    /// It decides the random launches.
    pub seed: u64,
    /// A launch that failed once. It follows the random ones.
    pub launch: Option<Launch>,
}

pub struct Buffer {
    pub name: &'static str,
    pub role: Role,
    pub rank: usize,
    /// Those of one element, which has no padding.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It starts as random data.
    Data,
    /// It starts as zeros.
    Zeros,
    /// The launch gives only its shape.
    Local,
    /// A sum of floats, whose order only the compiled devices agree on.
    Rounded,
}

#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// Of so many bytes.
    Int(usize),
    F32,
    F64,
}

impl Field {
    pub fn bytes(self) -> usize {
        match self {
            Self::Int(bytes) => bytes,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

impl Buffer {
    pub fn bytes(&self, shape: &[usize]) -> usize {
        let element: usize = self.fields.iter().map(|field| field.bytes()).sum();
        let times = |bytes: usize, &length: &usize| bytes.saturating_mul(length);
        shape.iter().fold(element, times)
    }
}

#[derive(Clone)]
pub struct Launch {
    pub start: Vec<usize>,
    pub extent: Vec<usize>,
    pub group: Vec<usize>,
    /// The arguments `a` and `b`, which can be anything, and `n`, which counts a loop's rounds.
    pub scalars: [usize; 3],
    /// It decides what the buffers hold.
    pub data: u64,
    /// By the name of the buffer.
    pub shapes: Vec<(&'static str, Vec<usize>)>,
}

impl Launch {
    pub fn shape(&self, name: &str) -> &[usize] {
        let found = self.shapes.iter().find(|(other, _)| *other == name);
        &found.expect("the launch has a shape for each buffer").1
    }
}

/// As Rust source.
impl Display for Launch {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self {
            start,
            extent,
            group,
            scalars,
            data,
            shapes,
        } = self;
        write!(
            out,
            "Launch {{ start: vec!{start:?}, extent: vec!{extent:?}, group: vec!{group:?}, "
        )?;
        write!(out, "scalars: {scalars:?}, data: {data}, shapes: vec![")?;
        for (name, shape) in shapes {
            write!(out, "({name:?}, vec!{shape:?}), ")?;
        }
        write!(out, "] }}")
    }
}
