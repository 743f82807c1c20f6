//! The arguments of a launch, with each buffer against a guard page.

use crate::data::{Data, unify_nans};
use crate::{Buffer, Case, Launch, Resident};
use bytemuck::Pod;
use precast::{Device, Error, NdRange, View, ViewMut};
use precast_test_support::Fenced;
use std::cell::{Cell, OnceCell};

pub const MOST_BYTES: usize = 512 << 10;

/// It lies on the side of a buffer that has no guard page.
const MARGIN: [u8; 256] = [0xa5; 256];

#[derive(Default)]
pub struct Memory {
    fences: Vec<Fenced>,
    data: Vec<Data>,
    staging: Vec<u8>,
}

/// What a launch left behind.
pub struct Outcome<'a> {
    pub result: Result<(), Error>,
    placed: Vec<&'a mut [u8]>,
    at_end: bool,
}

/// What [`Case::run`] passes to its kernel. Each buffer can be taken once.
pub struct Arguments<'a> {
    pub a: usize,
    pub b: usize,
    pub n: usize,
    /// Where the last axis starts.
    pub s: usize,
    launch: &'a Launch,
    buffers: Vec<(&'static str, Cell<Option<&'a mut [u8]>>)>,
    /// The error of a launch that was only queued.
    late: OnceCell<Error>,
}

/// The buffer itself and its margin.
fn parts(placed: &mut [u8], at_end: bool) -> [&mut [u8]; 2] {
    let length = placed.len() - MARGIN.len();
    let (low, high) = placed.split_at_mut(if at_end { MARGIN.len() } else { length });
    if at_end { [high, low] } else { [low, high] }
}

impl Memory {
    /// Decides what the buffers of the next launches hold.
    pub fn seed(&mut self, case: &Case, seed: u64) {
        let data = case.buffers.iter().map(|buffer| Data::new(seed, buffer));
        self.data = data.collect();
        let count = self.fences.len().max(case.buffers.len());
        let fence = || Fenced::new(MOST_BYTES + MARGIN.len());
        self.fences.resize_with(count, fence);
    }

    pub fn run(&mut self, case: &Case, launch: &Launch, on: &Device, at_end: bool) -> Outcome<'_> {
        let mut placed = Vec::new();
        for ((buffer, data), fence) in case
            .buffers
            .iter()
            .zip(&mut self.data)
            .zip(&mut self.fences)
        {
            let data = data.first(buffer.bytes(launch.shape(buffer.name)), buffer);
            self.staging.clear();
            for part in if at_end {
                [&MARGIN, data]
            } else {
                [data, &MARGIN]
            } {
                self.staging.extend(part);
            }
            placed.push(fence.place(&self.staging, at_end));
        }
        let buffers = case
            .buffers
            .iter()
            .zip(&mut placed)
            .map(|(buffer, placed)| {
                let [own, _] = parts(placed, at_end);
                (buffer.name, Cell::new(Some(own)))
            });
        let [a, b, n] = launch.scalars;
        let arguments = Arguments {
            a,
            b,
            n,
            s: launch.start[case.rank - 1],
            launch,
            buffers: buffers.collect(),
            late: OnceCell::new(),
        };
        let result = (case.run)(on, &arguments);
        Outcome {
            result: arguments.late.into_inner().map_or(result, Err),
            placed,
            at_end,
        }
    }
}

impl Outcome<'_> {
    /// The bytes of each buffer, or the one beside which something was written.
    pub fn contents<'b>(&mut self, buffers: &'b [Buffer]) -> Result<Vec<&[u8]>, &'b Buffer> {
        let contents = self.placed.iter_mut().zip(buffers).map(|(placed, buffer)| {
            let [own, margin] = parts(placed, self.at_end);
            unify_nans(own, &buffer.fields);
            (*margin == MARGIN).then_some(&*own).ok_or(buffer)
        });
        contents.collect()
    }
}

impl<'a> Arguments<'a> {
    pub fn range<const N: usize>(&self) -> NdRange<N> {
        let Launch {
            start,
            extent,
            group,
            ..
        } = self.launch;
        let axes: [_; N] = std::array::from_fn(|k| start[k]..start[k] + extent[k]);
        NdRange::new(axes).group(per_axis::<N>(group))
    }

    pub fn shape<const N: usize>(&self, name: &str) -> [usize; N] {
        per_axis(self.launch.shape(name))
    }

    pub fn view<T: Pod, const N: usize>(&self, name: &str) -> View<'a, T, N> {
        let data = bytemuck::cast_slice(self.take(name));
        View::new(data, self.shape::<N>(name)).expect("the data has its shape")
    }

    pub fn view_mut<T: Pod, const N: usize>(&self, name: &str) -> ViewMut<'a, T, N> {
        let data = bytemuck::cast_slice_mut(self.take(name));
        ViewMut::new(data, self.shape::<N>(name)).expect("the data has its shape")
    }

    pub fn total<T: Pod>(&self, name: &str) -> &'a mut T {
        bytemuck::from_bytes_mut(self.take(name))
    }

    /// The elements, from `offset` on in a buffer of the device.
    pub fn resident<T: Pod>(&self, device: &Device, name: &str, offset: usize) -> Resident<'_, T> {
        let elements = bytemuck::cast_slice_mut(self.take(name));
        Resident::new(device, elements, offset, &self.late)
    }

    fn take(&self, name: &str) -> &'a mut [u8] {
        let found = self.buffers.iter().find(|(other, _)| *other == name);
        let bytes = found.and_then(|(_, bytes)| bytes.take());
        bytes.expect("the case lists the buffer, and takes it once")
    }
}

fn per_axis<const N: usize>(numbers: &[usize]) -> [usize; N] {
    numbers.try_into().expect("the ranks agree")
}
