//! Stores of wide lanes that are narrowed first, as those of a filter that computes bytes in floats.

use super::{Context, Emitter, Lanes, Mask};
use crate::compiler::ir::{Access, Cast, Op, Value};

impl Emitter<'_> {
    /// Stores consecutive parts as whole registers, which takes fewer shuffles.
    /// Returns whether that was the way.
    pub(super) fn store_joined(&mut self, store: Access, starts: &[Value], mask: &Mask) -> bool {
        let (
            Lanes { width, parts },
            Context {
                target, options, ..
            },
        ) = (self.lanes, self.body.cx);
        let count = (target.register_bits / (width * store.ty.bits() as usize)).min(parts);
        // AVX-512 narrows as it stores.
        let applies = options.joins_stores
            && !target.has_mask_registers
            && count > 1
            && *mask == Mask::All
            && starts.is_empty()
            && self.position.streamed != Some(store.pointer);
        let narrowed = store.data.map(|data| &self.body.f[data]);
        let Some(narrowed) = narrowed.filter(|inst| applies && inst.op == Op::Cast(Cast::Trunc))
        else {
            return false;
        };
        for (index, wide) in self.vectors(narrowed.args[0]).chunks(count).enumerate() {
            let joined = self.b.concatenate(wide.to_vec());
            let narrow = self.b.trunc(joined, store.ty);
            let bytes = index * count * width * store.ty.bytes();
            let address = self.b.ptr_offset(self.first(store.pointer), bytes as i128);
            self.b.store(address, narrow, store.align);
        }
        true
    }
}
