//! Fits accesses to Vulkan's memories, which can't be read as another type or at any alignment.
//!
//! Local and private memory is an array of *units*: those of its widest atomic operation, or else of
//! its narrowest access. A wider access is cut into pieces, and a narrower one takes the unit around it.

use std::collections::HashMap;

use super::{atomics, pointers};
use crate::compiler::ir::{
    self, Access, Atomic, Builder, Cast, Function, Leaf, Memory, Op, Signature, Type, Value,
};

pub fn split_accesses(f: &Function, signature: &Signature) -> Function {
    let piece_of = |access: Access| access.align.min(access.ty.bytes());
    let mut units = HashMap::new();
    for access in f.accesses() {
        let memory = pointers::split(f, access.pointer).0;
        let (atomic, narrowest) = units.entry(memory).or_insert((None, usize::MAX));
        *atomic = (*atomic).max(access.is_atomic().then_some(access.ty.bytes()));
        *narrowest = piece_of(access).min(*narrowest);
    }
    ir::rewrite(f, |copy, value| {
        let access = f.access(value)?;
        let (memory, offset) = pointers::split(f, access.pointer);
        let unit = match units[&memory] {
            _ if signature.is_global(memory) => piece_of(access),
            (atomic, narrowest) => atomic.unwrap_or(narrowest),
        };
        let (piece, bytes) = (piece_of(access).min(unit), access.ty.bytes());
        if piece == bytes && piece == unit {
            return None;
        }
        let offset = offset.map(|offset| copy.get(offset));
        let (args, b) = (copy.args(value), &mut *copy.b);
        let (offset, ty) = (
            offset.unwrap_or_else(|| b.usize(0)),
            Type::int(8 * piece as u32),
        );
        let operands = Vec::from_iter(
            args[1..]
                .iter()
                .map(|&operand| b.regroup(&[operand], &vec![ty; bytes / piece])),
        );
        let part = |index: usize| {
            let offset = b.add(offset, (index * piece) as i128);
            let operands = Vec::from_iter(operands.iter().map(|parts| parts[index]));
            let place = Place { memory, offset, ty };
            match f[value].op {
                Op::Atomic(op) => place.within_unit(b, unit, op, &operands),
                _ if piece == unit => place.whole_unit(b, operands.first().copied()),
                Op::Load { .. } => place.within_unit(b, unit, Atomic::Load, &[]),
                _ => place.within_unit(b, unit, Atomic::Store, &operands),
            }
        };
        let parts = Vec::from_iter((0..bytes / piece).map(part));
        Some(match f.ty(value) {
            Type::VOID => parts[0],
            whole => b.regroup(&parts, &[whole])[0],
        })
    })
}

/// Where an integer lies.
struct Place {
    memory: Memory,
    offset: Value,
    ty: Type,
}

impl Place {
    fn whole_unit(&self, b: &mut Builder, stored: Option<Value>) -> Value {
        let start = b.leaf(Leaf::Address(self.memory));
        let address = b.ptr_add(start, self.offset);
        b.access_in_pieces(&[address], self.ty, self.ty, stored)
    }

    /// Other items may be changing the rest of the unit.
    fn within_unit(&self, b: &mut Builder, unit: usize, op: Atomic, operands: &[Value]) -> Value {
        let (start, word) = (
            b.leaf(Leaf::Address(self.memory)),
            Type::int(8 * unit as u32),
        );
        let [aligned, excess] =
            [-(unit as i128), unit as i128 - 1].map(|mask| b.and(self.offset, mask));
        let (address, shift) = (b.ptr_add(start, aligned), b.mul(excess, 8));
        let shift = b.resize(Cast::ZExt, shift, word);
        let own_part = |b: &mut Builder, whole: Value| {
            let low = b.lshr(whole, shift);
            b.trunc(low, self.ty)
        };
        let old = atomics::update(b, address, word, |b, whole| {
            let old = own_part(b, whole);
            let new = b.updated(op, old, operands);
            let change = b.xor(old, new);
            let change = b.zext(change, word);
            let change = b.shl(change, shift);
            b.xor(whole, change)
        });
        own_part(b, old)
    }
}
