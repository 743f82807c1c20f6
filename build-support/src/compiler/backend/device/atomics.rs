//! Leaves only the atomic operations that every device has.

use precast_abi::offload::Language;

use crate::compiler::analysis::{Pointee, PointsTo};
use crate::compiler::ir::{
    self, Arith, Atomic, Builder, Edge, Function, Memory, Op, Owner, Predicate, Type, Value,
};

/// PTX adds `f32` atomically, but takes denormals for zero. An operand of this size or more
/// neither sees one nor leaves one.
const LEAST_SAFE_ADDEND: f64 = 1.0 / (1_u128 << 100) as f64;

/// Each address of `f` has one pointee.
pub fn lower(f: &Function, language: Language) -> Function {
    let points_to = PointsTo::new(f);
    ir::rewrite(f, |copy, value| {
        let Op::Atomic(op) = f[value].op else {
            return None;
        };
        let (args, ty, b) = (copy.args(value), f.access(value)?.ty, &mut *copy.b);
        let is_alone = matches!(points_to.of(f[value].args[0]), Pointee::Only(Memory::Private(slot)) if f.slots[slot].owner == Owner::Lane);
        match op {
            _ if is_alone => Some(b.uncontended(op, ty, &args)),
            Atomic::FAdd | Atomic::FSub if language == Language::Ptx => {
                Some(add_on_a_gpu(b, op, args[0], args[1]))
            }
            _ => ty.is_float().then(|| on_bits(b, op, ty, &args)),
        }
    })
}

/// An operation on a float, as one on the integer with its bits.
fn on_bits(b: &mut Builder, op: Atomic, ty: Type, args: &[Value]) -> Value {
    let old = update(b, args[0], ty.as_int(), |b, old| {
        let old = b.bits_as(old, ty);
        let new = b.updated(op, old, &args[1..]);
        b.as_bits(new)
    });
    b.bits_as(old, ty)
}

/// Changes an integer atomically, by comparing and exchanging. Gives the old one.
pub fn update(
    b: &mut Builder,
    address: Value,
    ty: Type,
    change: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let seen = b.push(Op::Atomic(Atomic::Load), ty, &[address]);
    let (target, expected) = b.enter(&[seen]);
    let (new, done) = (change(b, expected[0]), b.f.new_block());
    let changes = b.ne(new, expected[0]);
    b.continue_if(changes, done);
    let found = b.push(
        Op::Atomic(Atomic::CompareExchange),
        ty,
        &[address, expected[0], new],
    );
    let (succeeded, args) = (b.eq(found, expected[0]), vec![found]);
    b.branch(succeeded, done, Edge { target, args });
    b.switch_to(done);
    expected[0]
}

fn add_on_a_gpu(b: &mut Builder, op: Atomic, address: Value, mut addend: Value) -> Value {
    let ty = b.ty(addend);
    if op == Atomic::FSub {
        addend = b.arith(Arith::FNeg, &[addend]);
    }
    let native = |b: &mut Builder| b.push(Op::Atomic(Atomic::FAdd), ty, &[address, addend]);
    if ty == Type::F64 {
        return native(b);
    }
    let size = b.arith(Arith::FAbs, &[addend]);
    let least = b.float(ty, LEAST_SAFE_ADDEND);
    let is_tiny = b.compare(Predicate::FLt, size, least);
    b.choose(
        is_tiny,
        |b| on_bits(b, Atomic::FAdd, ty, &[address, addend]),
        native,
    )
}
