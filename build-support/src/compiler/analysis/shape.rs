//! How a value differs from item to item.

use super::linear::{self, Scale};
use super::{Range, trailing_zeros};
use crate::compiler::ir::{
    Arith, Function, Leaf, Map, Memory, Op, Owner, Predicate, SubGroupOp, Value,
};

/// The items that are compared with each other.
#[derive(Clone, Copy)]
pub enum Spread<'a> {
    /// Neighbours along an axis. Their local ids start at a multiple of `aligned`, a power of two,
    /// and if that is above 1, there are no more of them than that.
    Lanes { axis: usize, aligned: usize },
    /// All of a group. They don't run at the same time, so only values that are `steady` give them
    /// one result for the same operands.
    Group { steady: &'a Map<Value, bool> },
    /// The same for a sub-group of `width` items, whose ids all follow from the linear one.
    SubGroup {
        width: usize,
        steady: &'a Map<Value, bool>,
    },
}

impl Spread<'_> {
    /// The shape of a value that does not simply follow from its operands.
    fn special(self, f: &Function, value: Value) -> Option<Shape> {
        use Leaf::{Address, Column, GlobalId, Lane, Leader, LocalId, LocalLinearId, SubGroupLane};
        let varies = match (&f[value].op, self) {
            (&Op::Leaf(GlobalId(of) | LocalId(of) | Column(of)), Self::Lanes { axis, .. })
                if of == axis =>
            {
                return Some(Shape::Strided(1));
            }
            (Op::Leaf(Lane | LocalLinearId), Self::Lanes { .. })
            | (Op::Leaf(LocalLinearId), Self::SubGroup { .. }) => return Some(Shape::Strided(1)),
            (&Op::SubGroup { op, width, .. }, _) => {
                let is_shared = match self {
                    Self::SubGroup { width: own, .. } => own == width,
                    _ => matches!(self, Self::Lanes { .. }),
                };
                return Some(if is_shared && op == SubGroupOp::Ballot {
                    Shape::UNIFORM
                } else {
                    Shape::Varying
                });
            }
            (op, Self::Lanes { .. }) if op.is_across_lanes() => return Some(Shape::UNIFORM),
            (Op::Leaf(SubGroupLane(_)), _) => true,
            (op, Self::Lanes { .. }) => op.is_serial(),
            (Op::Leaf(GlobalId(_) | LocalId(_) | LocalLinearId | Leader), _) => true,
            (&Op::Leaf(Address(Memory::Private(slot))), _) => f.slots[slot].owner == Owner::Lane,
            (op, Self::Group { steady } | Self::SubGroup { steady, .. }) => {
                op.is_serial() || !op.is_floating() && !steady[value]
            }
        };
        varies.then_some(Shape::Varying)
    }

    /// Aligned lanes differ only in the low bits of a local id, and none of those carries over.
    fn of_aligned(self, f: &Function, value: Value, args: [Shape; 2]) -> Option<Shape> {
        let (axis, aligned) = match self {
            Self::Lanes { axis, aligned } => (Some(axis), aligned),
            Self::SubGroup { width, .. } => (None, width),
            Self::Group { .. } => return None,
        };
        let (2.., &[x, y]) = (aligned, &f[value].args[..]) else {
            return None;
        };
        let (ids, other, stride) = match args {
            [Shape::Strided(stride @ 1..), Shape::Strided(0)] => (x, y, stride as u64),
            [Shape::Strided(0), Shape::Strided(stride @ 1..)] => (y, x, stride as u64),
            _ => return None,
        };
        let (low, high) = (stride.ilog2(), stride.ilog2() + aligned.ilog2());
        let first_zeros = |leaf| match leaf {
            Leaf::Lane => 64,
            Leaf::LocalLinearId => aligned.ilog2(),
            Leaf::LocalId(of) if Some(of) == axis => aligned.ilog2(),
            _ => 0,
        };
        if !stride.is_power_of_two()
            || high >= f.ty(ids).bits()
            || Range::given_leaves(f, ids, &first_zeros).zeros < high
        {
            return None;
        }
        let (varying_bits, constant) = ((1u128 << high) - (1 << low), f.constant(other));
        let is_multiple = trailing_zeros(f, other) >= high;
        let same = Shape::Strided(stride as i64);
        let is_last = constant.is_some_and(|c| (!c).trailing_zeros() >= high);
        match f[value].op {
            Op::Arith(Arith::And) if constant? & varying_bits == 0 => Some(Shape::UNIFORM),
            Op::Arith(Arith::And) if constant? & varying_bits == varying_bits => Some(same),
            Op::Arith(Arith::Or | Arith::Xor) if is_multiple => Some(same),
            Op::Arith(Arith::LShr) if ids == x && constant? >= high.into() => Some(Shape::UNIFORM),
            Op::Arith(Arith::UDiv) if ids == x && is_multiple => Some(Shape::UNIFORM),
            Op::Arith(Arith::URem) if ids == x && is_multiple => Some(same),
            // The limit then lies between two vectors.
            Op::Compare(Predicate::ULt | Predicate::SLt)
                if (if ids == x { is_multiple } else { is_last }) =>
            {
                Some(Shape::UNIFORM)
            }
            _ => None,
        }
    }
}

/// Shapes hold in wrapping arithmetic, for the lanes that reach the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Each lane is this much more than the one before.
    Strided(i64),
    /// The same, with a stride that is known only at run time.
    Linear,
    Varying,
}

impl Shape {
    pub const UNIFORM: Self = Self::Strided(0);

    /// The shape of a value that is one of two, chosen alike by all lanes.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Varying, _) | (_, Self::Varying) => Self::Varying,
            _ => Self::Linear,
        }
    }

    /// Whether neighbouring lanes are known to lie fewer than so many bytes apart.
    pub fn is_within(self, bytes: usize) -> bool {
        matches!(self, Self::Strided(stride) if stride.unsigned_abs() < bytes as u64)
    }

    /// The shape of an instruction or leaf, given those of its operands.
    pub fn of(f: &Function, value: Value, spread: Spread, shape: impl Fn(Value) -> Self) -> Self {
        use Shape::*;
        let (inst, ty) = (&f[value], f.ty(value));
        match spread.special(f, value) {
            Some(shape) => return shape,
            _ if inst.args.iter().all(|&arg| shape(arg) == Self::UNIFORM) => return Self::UNIFORM,
            _ if ty.bits() > 64 || inst.args.iter().any(|&arg| shape(arg) == Varying) => {
                return Varying;
            }
            _ => {}
        }
        if let Some(terms) = linear::terms(f, value, |factor| shape(factor) == Self::UNIFORM) {
            let stride = terms.iter().try_fold(0_i128, |sum, &(operand, scale)| {
                match (shape(operand), scale) {
                    (Strided(stride), Scale::Constant(by)) => {
                        Some(sum.wrapping_add(by.wrapping_mul(stride.into())))
                    }
                    _ => None,
                }
            });
            return stride.map_or(Linear, |stride| Strided(ty.signed(stride as u128) as i64));
        }
        match (&inst.op, &inst.args[..]) {
            (Op::Select, &[on, a, b]) if shape(on) == Self::UNIFORM && !ty.is_bool() => {
                shape(a).join(shape(b))
            }
            (Op::Compare(Predicate::Eq | Predicate::Ne), &[a, b])
                if shape(a) == shape(b) && shape(a) != Linear =>
            {
                Self::UNIFORM
            }
            (_, &[a, b]) => spread
                .of_aligned(f, value, [a, b].map(shape))
                .unwrap_or(Varying),
            _ => Varying,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Shape::{self, *};

    #[test]
    fn the_join_keeps_what_both_sides_share() {
        assert_eq!(Strided(4).join(Strided(4)), Strided(4));
        assert_eq!(Strided(4).join(Shape::UNIFORM), Linear);
        assert_eq!(Linear.join(Strided(1)), Linear);
        for shape in [Shape::UNIFORM, Linear, Varying] {
            assert_eq!(shape.join(Varying), Varying);
            assert_eq!(Varying.join(shape), Varying);
        }
    }
}
