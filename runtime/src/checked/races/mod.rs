//! Finds accesses to one element that nothing orders, of which one is a write.
//!
//! Each element remembers two *witnesses* for each class of access: the latest, and the farthest
//! from it that is not ordered before it. Whatever races with a forgotten access then races with
//! one of those two, because barriers order whole groups and sub-groups.

mod order;
mod shadow;
#[cfg(test)]
mod tests;

use super::ItemIndex;
use crate::source::meeting::Scope;
use crate::view::Access;
use order::{Order, Time};
use precast_abi::{Arg, Param, ParamKind};
use shadow::Shadow;
use std::ops::Range;
use std::panic::Location;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

impl Class {
    fn of(access: Access) -> Self {
        match access {
            Access::Read => Self::Read,
            Access::Write => Self::Write,
            Access::AtomicLoad => Self::AtomicRead,
            Access::AtomicStore | Access::AtomicUpdate => Self::AtomicWrite,
        }
    }

    fn rivals(self) -> &'static [Self] {
        match self {
            Self::Read => &[Self::Write, Self::AtomicWrite],
            Self::Write => &[Self::Write, Self::Read, Self::AtomicWrite, Self::AtomicRead],
            Self::AtomicRead => &[Self::Write],
            Self::AtomicWrite => &[Self::Write, Self::Read],
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::AtomicRead => "atomically reads",
            Self::AtomicWrite => "atomically writes",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Witness {
    pub item: ItemIndex,
    pub location: &'static Location<'static>,
    time: Time,
}

pub struct Race {
    /// The position of the kernel's parameter.
    pub param: usize,
    /// The row-major position of the element.
    pub element: usize,
    /// In the order in which they ran.
    pub accesses: [(Class, Witness); 2],
}

/// An argument that items can write.
struct Array {
    param: usize,
    is_local: bool,
    addresses: Range<usize>,
    element_bytes: usize,
    /// For each [`Class`]. Most elements never need the second witness, and so don't pay for it.
    witnesses: [[Shadow<Option<Witness>>; 2]; 4],
    /// The time of the fence that each atomic carries.
    fences: Shadow<Time>,
}

pub struct Races {
    arrays: Vec<Array>,
    order: Order,
}

impl Races {
    pub fn new(params: &[Param], args: &[Arg], group_items: usize, width: usize) -> Self {
        let arguments = params.iter().zip(args).enumerate();
        let writable = arguments.filter(|(_, (param, _))| !param.kind.is_read_only());
        let arrays = writable.map(|(position, (param, arg))| {
            let (start, length) = (arg.data.addr(), arg.shape[..param.rank].iter().product());
            Array {
                param: position,
                is_local: param.kind != ParamKind::Write,
                addresses: start..start + length * param.size,
                element_bytes: param.size,
                witnesses: [[length; 2]; 4].map(|lengths| lengths.map(Shadow::new)),
                fences: Shadow::new(length),
            }
        });
        Self {
            arrays: arrays.collect(),
            order: Order::new(group_items, width),
        }
    }

    pub fn start_group(&mut self) {
        self.order.start_group();
        for array in self.arrays.iter_mut().filter(|array| array.is_local) {
            array.witnesses.iter_mut().flatten().for_each(Shadow::clear);
            array.fences.clear();
        }
    }

    pub fn barrier(&mut self, item: ItemIndex, scope: Scope) {
        self.order.barrier(item, scope);
    }

    pub fn fence(&mut self, item: ItemIndex) {
        self.order.fence(item);
    }

    /// Whether the address is in a writable argument, and `item`, if it is given, was the last to
    /// read the element and has not written it since.
    pub fn may_be_reading(&self, item: Option<ItemIndex>, address: usize) -> bool {
        self.arrays.iter().any(|array| {
            let element = array.element_at(address);
            element.is_some_and(|element| item.is_none() || array.last_reader(element) == item)
        })
    }

    /// Checks and records an access. Addresses outside the writable arguments can't race.
    pub fn access(
        &mut self,
        item: ItemIndex,
        address: usize,
        access: Access,
        location: &'static Location<'static>,
    ) -> Result<(), Race> {
        let mut arrays = self.arrays.iter_mut();
        let found = arrays.find_map(|array| Some((array.element_at(address)?, array)));
        let Some((element, array)) = found else {
            return Ok(());
        };
        array.pass_fences(&mut self.order, item, element, access);
        let (class, time) = (Class::of(access), self.order.now());
        let new = Witness {
            item,
            location,
            time,
        };
        for &rival in class.rivals() {
            if let Some(old) = array.unordered(&self.order, rival, element, item).next() {
                return Err(Race {
                    param: array.param,
                    element,
                    accesses: [(rival, old), (class, new)],
                });
            }
        }
        array.record(&self.order, class, element, new);
        // Whatever races with the item's own read races with its write too.
        if class == Class::Write && array.last_reader(element) == Some(item) {
            *array.witnesses[Class::Read as usize][0].entry(element) = None;
        }
        Ok(())
    }
}

impl Array {
    fn element_at(&self, address: usize) -> Option<usize> {
        let is_inside = self.addresses.contains(&address);
        is_inside.then(|| (address - self.addresses.start) / self.element_bytes)
    }

    fn last_reader(&self, element: usize) -> Option<ItemIndex> {
        let [latest, _] = &self.witnesses[Class::Read as usize];
        latest.get(element)?.map(|witness| witness.item)
    }

    fn pass_fences(&mut self, order: &mut Order, item: ItemIndex, element: usize, access: Access) {
        if let Access::AtomicLoad | Access::AtomicUpdate = access
            && let Some(&carried) = self.fences.get(element)
        {
            order.see(item, carried);
        }
        if let Access::AtomicStore | Access::AtomicUpdate = access
            && let fence @ 1.. = order.latest_fence(item)
        {
            let carried = self.fences.entry(element);
            *carried = fence.max(*carried);
        }
    }

    /// The witnesses of a class that are not ordered before what `item` does now.
    fn unordered(
        &self,
        order: &Order,
        class: Class,
        element: usize,
        item: ItemIndex,
    ) -> impl Iterator<Item = Witness> {
        let shadows = self.witnesses[class as usize].iter();
        let witnesses = shadows.filter_map(move |shadow| *shadow.get(element)?);
        witnesses.filter(move |old| !order.precedes(old.item, old.time, item))
    }

    fn record(&mut self, order: &Order, class: Class, element: usize, new: Witness) {
        let unordered = self.unordered(order, class, element, new.item);
        let farthest = unordered.max_by_key(|old| order.distance(old.item, new.item));
        let [latest, second] = &mut self.witnesses[class as usize];
        *latest.entry(element) = Some(new);
        // Otherwise the old second witness stays, and is harmless: it precedes the new access.
        if farthest.is_some() {
            *second.entry(element) = farthest;
        }
    }
}
