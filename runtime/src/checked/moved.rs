//! Keeps Rust's promises for references into the arguments, although all items share those.
//!
//! Nothing may change what a `&T` points to, or touch what a `&mut T` does. An item's own atomics
//! could, and so could other items while it waits. The compiler refuses a reference that is held
//! across a barrier, but it never sees code that only the host has, such as a `debug_assert!`.
//!
//! So every reference is taken to last until its item ends. Before an access that would break its
//! promise, the element *moves* to a new cell, and the reference keeps the old place to itself.
//! Elements move back *home* once the whole group has ended.

use super::ItemIndex;
use super::shadow::Shadow;
use super::writable::Writable;
use crate::view::Access;
use crate::{Error, allocation};
use bumpalo::Bump;
use precast_abi::{Arg, Param};
use std::ptr::NonNull;

pub struct Moved {
    arrays: Vec<(Writable, Shadow<Element>)>,
    /// The array and position of each element that is not at home.
    away: Vec<(usize, usize)>,
    cells: Bump,
    /// By local linear id, those that may have a reference and have not ended.
    live: Vec<Option<ItemIndex>>,
}

#[derive(Clone, Copy, Default)]
struct Element {
    /// Where it is, unless that is home.
    cell: Option<NonNull<u8>>,
    /// Who has made references to that place.
    holder: Holder,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Holder {
    #[default]
    Nobody,
    Reader(ItemIndex),
    Readers {
        group: usize,
    },
    Writer(ItemIndex),
}

impl Holder {
    fn includes_others(self, item: ItemIndex, live: &[Option<ItemIndex>]) -> bool {
        match self {
            Self::Nobody => false,
            Self::Reader(other) | Self::Writer(other) => {
                other != item && live[other.local()] == Some(other)
            }
            Self::Readers { group } => group == item.group(),
        }
    }

    /// Whether an access by `item` would break a promise, and who holds the element after it.
    /// Among an item's own references, the borrow checker has seen to all but atomics.
    fn meet(self, item: ItemIndex, access: Access, live: &[Option<ItemIndex>]) -> (bool, Self) {
        let is_others = self.includes_others(item, live);
        let must_move = match access {
            Access::Read | Access::Copy | Access::AtomicLoad => {
                is_others && matches!(self, Self::Writer(_))
            }
            Access::Write => is_others,
            Access::AtomicStore | Access::AtomicUpdate => is_others || self == Self::Reader(item),
        };
        let group = item.group();
        let next = match access {
            Access::Read if is_others && !must_move => Self::Readers { group },
            Access::Read => Self::Reader(item),
            Access::Write => Self::Writer(item),
            _ if must_move => Self::Nobody,
            _ => self,
        };
        (must_move, next)
    }
}

impl Moved {
    /// # Safety
    ///
    /// The writable arguments must be borrowed exclusively for as long as it is used.
    pub unsafe fn new(params: &[Param], args: &[Arg], group_items: usize) -> Self {
        let arrays = Writable::all(params, args).map(|array| (array, Shadow::new(array.length)));
        Self {
            arrays: arrays.collect(),
            away: Vec::new(),
            cells: Bump::new(),
            live: vec![None; group_items],
        }
    }

    /// Where `item` may make this access to the element that has this home.
    pub fn place(
        &mut self,
        item: ItemIndex,
        home: *const u8,
        access: Access,
    ) -> Result<*const u8, Error> {
        let mut arrays = self.arrays.iter().enumerate();
        let found = arrays.find_map(|(k, (array, _))| Some((k, array.element_at(home.addr())?)));
        // Only an element of no bytes is in none.
        let Some((index, position)) = found else {
            return Ok(home);
        };
        let (array, elements) = &mut self.arrays[index];
        let element = elements.entry(position)?;
        let place = |element: &Element| element.cell.map_or(home, |cell| cell.as_ptr());
        let (must_move, holder) = element.holder.meet(item, access, &self.live);
        if must_move {
            let bytes = array.element.size();
            let cell = self.cells.try_alloc_layout(array.element);
            let cell = cell.map_err(|_| allocation::lacking::<u8>(bytes))?;
            // SAFETY: the element is at its place, and the new cell has room for it.
            (0..bytes).for_each(|k| unsafe { cell.add(k).write(peek(place(element).add(k))) });
            if element.cell.is_none() {
                allocation::reserve(&mut self.away, 1)?;
                self.away.push((index, position));
            }
            element.cell = Some(cell);
        }
        element.holder = holder;
        self.live[item.local()] = Some(item);
        Ok(place(element))
    }

    pub fn end_item(&mut self, item: ItemIndex) {
        self.live[item.local()] = None;
    }

    /// # Safety
    ///
    /// No item may be running or waiting.
    pub unsafe fn end_group(&mut self) {
        for (index, position) in self.away.drain(..) {
            let (array, elements) = &mut self.arrays[index];
            let element = elements.entry(position).map(std::mem::take);
            let cell = element.ok().and_then(|element| element.cell);
            let (home, cell) = (array.address_of(position), cell.expect("it has moved"));
            // SAFETY: `new` vouches for the home, and no reference to either place is left.
            unsafe { home.copy_from(cell.as_ptr(), array.element.size()) };
        }
        self.cells.reset();
    }
}

/// Reads a byte as a debugger would. Rust allows no read behind the `&mut` of an item that waits,
/// but to it this merely makes up a number, and an element is `Pod`.
///
/// # Safety
///
/// The address must be mapped.
unsafe fn peek(address: *const u8) -> u8 {
    let byte: u32;
    // SAFETY: the caller's promise.
    unsafe {
        std::arch::asm!(
            #[cfg(target_arch = "x86_64")]
            "movzx {byte:e}, byte ptr [{address}]",
            #[cfg(target_arch = "aarch64")]
            "ldrb {byte:w}, [{address}]",
            byte = out(reg) byte,
            address = in(reg) address,
            options(nostack, preserves_flags, readonly),
        );
    }
    byte as u8
}
