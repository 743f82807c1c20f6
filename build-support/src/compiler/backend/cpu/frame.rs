//! Where private memory lies: on the stack, or in the scratch memory of the runtime.

use std::cmp::Reverse;
use std::collections::HashMap;

use precast_abi::Code;

use crate::compiler::ir::{Function, Leaf, Owner, Slot};

/// Launches run on threads whose stacks we don't choose.
const MOST_STACK_BYTES: usize = precast_abi::threshold(32 << 10, 2 << 10);

/// Rows of interleaved slots are read as whole vectors.
const VECTOR_ALIGN: usize = 64;

#[derive(Clone, Copy)]
pub enum Place {
    Stack {
        bytes: usize,
        align: usize,
    },
    Scratch {
        offset: usize,
    },
    /// At this offset into the scratch memory, and further by so many bytes for each item slot.
    PerItem {
        offset: usize,
        before: usize,
    },
}

/// The scratch memory that a function needs. See [`Code`].
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub scratch_bytes: usize,
    pub item_bytes: usize,
}

pub struct Frame {
    pub places: HashMap<usize, Place>,
    pub needs: Needs,
}

impl Frame {
    pub fn new(f: &Function, fixed_items: Option<usize>) -> Self {
        let copies = |slot: &Slot| match slot.owner {
            Owner::Item => fixed_items.map(Code::item_slots),
            Owner::Lane | Owner::Vector | Owner::Group | Owner::Tile => Some(1),
        };
        let mut slots: Vec<_> = f.used_slots().collect();
        // The arrays of items stay aligned in this order.
        slots.sort_by_key(|(_, slot)| (Reverse(slot.align), slot.size * copies(slot).unwrap_or(1)));
        let (mut stack_bytes, mut needs, mut places) = (0, Needs::default(), HashMap::new());
        let mut arrays_of_items = Vec::new();
        for (index, slot) in slots {
            let room_to_align = if is_overaligned(&slot) { slot.align } else { 0 };
            let (size, margin) = (slot.size + room_to_align, margin_of(&slot));
            let whole = copies(&slot).map(|copies| size * copies + margin);
            if let Some(bytes) = whole.filter(|bytes| stack_bytes + bytes <= MOST_STACK_BYTES) {
                stack_bytes += bytes;
                let align = align_of(&slot, bytes);
                places.insert(index, Place::Stack { bytes, align });
            } else if slot.owner == Owner::Item {
                arrays_of_items.push((index, slot, size));
            } else {
                let offset = needs.scratch_bytes.next_multiple_of(align_of(&slot, size));
                needs.scratch_bytes = offset + size;
                places.insert(index, Place::Scratch { offset });
            }
        }
        for (index, slot, size) in arrays_of_items {
            let offset = needs
                .scratch_bytes
                .next_multiple_of(align_of(&slot, VECTOR_ALIGN));
            let before = needs.item_bytes;
            places.insert(index, Place::PerItem { offset, before });
            needs.scratch_bytes = offset + margin_of(&slot);
            needs.item_bytes += size;
        }
        Self { places, needs }
    }
}

/// The last vector of an interleaved array of items may reach past the last item. No element is
/// larger than its alignment.
fn margin_of(slot: &Slot) -> usize {
    match slot.owner {
        Owner::Item if slot.interleaved => Leaf::MOST_LANES * slot.align.min(size_of::<u128>()),
        _ => 0,
    }
}

fn align_of(slot: &Slot, bytes: usize) -> usize {
    slot.align.max(bytes.next_power_of_two().min(VECTOR_ALIGN))
}

/// Whether the scratch memory is not aligned enough. The slot's place then has room to round up.
pub fn is_overaligned(slot: &Slot) -> bool {
    slot.align > Code::SCRATCH_ALIGN
}
