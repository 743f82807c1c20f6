//! Where private memory lies: on the stack, or in the scratch memory of the runtime.

use std::cmp::Reverse;
use std::collections::HashMap;

use precast_abi::Code;

use crate::compiler::ir::{Function, Owner, Slot};

/// Launches run on threads whose stacks we don't choose.
const MOST_STACK_BYTES: usize = precast_abi::threshold(32 << 10, 2 << 10);

/// Rows of interleaved slots are read as whole vectors.
const VECTOR_ALIGN: usize = 64;

#[derive(Clone, Copy)]
pub enum Place {
    Stack,
    Scratch {
        offset: usize,
    },
    /// After the other scratch memory, and this many bytes for each item slot.
    PerItem {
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
    pub fn new(f: &Function) -> Self {
        let mut slots: Vec<_> = f.used_slots().collect();
        // The arrays of items stay aligned in this order.
        slots.sort_by_key(|(_, slot)| (Reverse(slot.align), slot.size));
        let (mut stack_bytes, mut needs, mut places) = (0, Needs::default(), HashMap::new());
        let mut end_align = 1;
        for (index, slot) in slots {
            let size = slot.size + if is_overaligned(&slot) { slot.align } else { 0 };
            let place = if slot.owner == Owner::Item {
                end_align = end_align.max(slot.align).max(VECTOR_ALIGN);
                needs.item_bytes += size;
                Place::PerItem {
                    before: needs.item_bytes - size,
                }
            } else if stack_bytes + size <= MOST_STACK_BYTES {
                stack_bytes += size;
                Place::Stack
            } else {
                let offset = needs.scratch_bytes.next_multiple_of(align_of(&slot));
                needs.scratch_bytes = offset + size;
                Place::Scratch { offset }
            };
            places.insert(index, place);
        }
        needs.scratch_bytes = needs.scratch_bytes.next_multiple_of(end_align);
        Self { places, needs }
    }
}

pub fn align_of(slot: &Slot) -> usize {
    slot.align
        .max(slot.size.next_power_of_two().min(VECTOR_ALIGN))
}

/// Whether the scratch memory is not aligned enough. The slot's place then has room to round up.
pub fn is_overaligned(slot: &Slot) -> bool {
    slot.align > Code::SCRATCH_ALIGN
}
