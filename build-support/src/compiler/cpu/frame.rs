//! Where private memory lies: on the stack, or in the scratch memory of the runtime.

use precast_abi::Code;

use crate::compiler::ir::Slot;

/// Launches run on threads whose stacks we don't choose.
const MOST_STACK_BYTES: usize = 32 << 10;

/// Rows of interleaved slots are read as whole vectors.
const VECTOR_ALIGN: usize = 64;

pub struct Frame {
    /// For each slot, its offset in the scratch memory, unless it is on the stack.
    pub offsets: Vec<Option<usize>>,
    pub scratch_bytes: usize,
}

impl Frame {
    pub fn new(slots: &[Slot]) -> Self {
        let (mut stack_bytes, mut scratch_bytes) = (0, 0usize);
        let place = |slot: &Slot| {
            if stack_bytes + slot.size <= MOST_STACK_BYTES || slot.align > Code::SCRATCH_ALIGN {
                stack_bytes += slot.size;
                return None;
            }
            let offset = scratch_bytes.next_multiple_of(align_of(slot));
            scratch_bytes = offset + slot.size;
            Some(offset)
        };
        Self {
            offsets: slots.iter().map(place).collect(),
            scratch_bytes,
        }
    }
}

pub fn align_of(slot: &Slot) -> usize {
    slot.align
        .max(slot.size.next_power_of_two().min(VECTOR_ALIGN))
}
