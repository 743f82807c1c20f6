//! The addresses of the lanes, and what a lane that is switched off may read.

use std::ops::Range;

use super::{Emitter, Mask};
use crate::compiler::ir::{Cast, Leaf, Op, Type, Value};

impl Emitter<'_> {
    /// Whether all lanes may load these bytes after a pointer. Those that are off may too if they lie close by in
    /// the same array, and then the test seldom fails whatever the mask is.
    pub(super) fn can_load_all(
        &mut self,
        pointer: Value,
        bytes: Range<i128>,
        mask: &Mask,
    ) -> Value {
        let array = self.body.array_around_lanes(pointer);
        let Some((memory, stride)) = array.filter(|_| *mask != Mask::All) else {
            return self.all_on(mask);
        };
        let body = self.body;
        let (first, reach) = (
            self.first(pointer),
            i128::from(stride) * (self.lanes.count() as i128 - 1),
        );
        let b = &mut *self.b;
        let (array, length) = (
            b.leaf(Leaf::Address(memory)),
            body.cx.signature.bytes_of(b, memory),
        );
        let offset = b.distance(array, first);
        let lowest = b.add(offset, bytes.start + reach.min(0));
        let starts = b.usub_sat(length, reach.abs() + bytes.end - bytes.start - 1);
        b.ult(lowest, starts)
    }

    /// The address in each lane of a part, so many bytes after a pointer. A lane that is off gets one that
    /// can be read too.
    pub(super) fn addresses(
        &mut self,
        pointer: Value,
        field: i128,
        part: usize,
        mask: &Mask,
    ) -> Vec<Value> {
        let (body, width) = (self.body, self.lanes.width);
        let (base, more) = body.f.base_and_offset(pointer);
        let (start, field, lanes) = match (body.narrow_address(base), mask.part(part)) {
            (Some((start, offset)), is_on) => {
                let mut offsets = self.vectors(offset)[part];
                if let Some(is_on) = is_on {
                    // Other threads may be busy with the start of what they can write.
                    let idle = match body.f.as_leaf(start) {
                        Some(Leaf::Address(memory)) if !body.cx.signature.is_contended(memory) => {
                            self.b.signed(Type::I32.with_lanes(width), -field - more)
                        }
                        _ => self.of_first_active(offset, mask),
                    };
                    offsets = self.b.select(is_on, offsets, idle);
                }
                (
                    Some(self.first(start)),
                    field + more,
                    self.widened_lanes(offsets),
                )
            }
            (None, Some(is_on)) => {
                let (lent, own) = (
                    self.of_first_active(pointer, mask),
                    self.vectors(pointer)[part],
                );
                let addresses = self.b.select(is_on, own, lent);
                (None, field, self.b.lanes_of(addresses))
            }
            (None, None) => (None, field, self.scalars(pointer, part)),
        };
        let address = |lane| {
            let address = start.map_or(lane, |start| self.b.ptr_add(start, lane));
            self.b.ptr_offset(address, field)
        };
        lanes.into_iter().map(address).collect()
    }

    fn of_first_active(&mut self, value: Value, mask: &Mask) -> Value {
        let lane = self.first_active(mask);
        let own = self.lane(value, lane);
        self.b.splat(own, self.lanes.width)
    }

    /// The lanes of a vector of `i32` as `i64`. Each move out of a vector is dear, and so takes two.
    fn widened_lanes(&mut self, vector: Value) -> Vec<Value> {
        let b = &mut *self.b;
        let pairs = b.push(
            Op::Cast(Cast::Bits),
            Type::I64.with_lanes(self.lanes.width / 2),
            &[vector],
        );
        let halves = b.lanes_of(pairs).into_iter().flat_map(|pair| {
            let low = b.trunc(pair, Type::I32);
            [b.sext(low, Type::I64), b.ashr(pair, 32)]
        });
        halves.collect()
    }
}
