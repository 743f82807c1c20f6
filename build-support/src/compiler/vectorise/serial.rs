//! Atomics and printing, which the lanes do one after another.

use super::{Body, Emitter, Mask};
use crate::compiler::ir::{Arith, Atomic, Builder, Edge, Op, Predicate, Type, Value};

/// Emits one item's operation. A group stays on one thread, so on its own memory an atomic is a
/// plain load and store.
pub fn one_item(b: &mut Builder, body: &Body, value: Value, args: &[Value]) -> Value {
    let inst = &body.f[value];
    let (&Op::Atomic(op), true) = (&inst.op, body.is_uncontended[value]) else {
        return b.push(inst.op.clone(), inst.ty, args);
    };
    let (place, ty) = (
        args[0],
        args.get(1).map_or(inst.ty, |&operand| b.ty(operand)),
    );
    let old = b.load(ty, place, ty.bytes());
    let mut combine = |op| b.arith(op, &[old, args[1]]);
    let new = match op {
        Atomic::Load => return old,
        Atomic::Store | Atomic::Swap => args[1],
        Atomic::Add => combine(Arith::Add),
        Atomic::Sub => combine(Arith::Sub),
        Atomic::And => combine(Arith::And),
        Atomic::Or => combine(Arith::Or),
        Atomic::Xor => combine(Arith::Xor),
        Atomic::SMin => combine(Arith::SMin),
        Atomic::SMax => combine(Arith::SMax),
        Atomic::UMin => combine(Arith::UMin),
        Atomic::UMax => combine(Arith::UMax),
        Atomic::FAdd => combine(Arith::FAdd),
        Atomic::FSub => combine(Arith::FSub),
        Atomic::FMin => combine(Arith::FMin),
        Atomic::FMax => combine(Arith::FMax),
        Atomic::CompareExchange => {
            let is_expected = b.compare(Predicate::Eq, old, args[1]);
            b.select(is_expected, args[2], old)
        }
    };
    b.store(place, new, ty.bytes());
    old
}

impl Emitter<'_> {
    pub(super) fn serial(&mut self, value: Value, mask: &Mask) -> Vec<Value> {
        let (inst, live) = (&self.body.f[value], self.mask_bits(mask));
        let mut results = Vec::new();
        for lane in 0..self.lanes.count() {
            let bit = self.b.arith_with(Arith::And, live, 1 << lane);
            let is_on = self.b.compare_with(Predicate::Ne, bit, 0);
            let args = Vec::from_iter((inst.ty != Type::VOID).then(|| self.b.zero(inst.ty)));
            let (target, merged) = self.b.block_like(&args);
            self.b.continue_if(is_on, Edge { target, args });
            let index = self.b.usize(lane);
            let operands: Vec<_> = inst.args.iter().map(|&arg| self.lane(arg, index)).collect();
            let result = one_item(self.b, self.body, value, &operands);
            self.b.jump(target, &[result][..merged.len()]);
            self.b.switch_to(target);
            results.extend(merged);
        }
        results
            .chunks(self.lanes.width)
            .map(|part| self.b.vector(part))
            .collect()
    }
}
