//! How a value differs between items that are neighbours along the last axis.

use crate::compiler::ir::{Arith, Cast, Function, Leaf, Op, Predicate, Type, Value};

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

    fn strided(stride: i128, ty: Type) -> Self {
        Self::Strided(ty.signed(stride as u128) as i64)
    }

    /// The shape of an instruction or leaf, given those of its operands.
    pub(super) fn of(f: &Function, value: Value, last_axis: usize, args: &[Self]) -> Self {
        use Shape::*;
        let (inst, ty) = (&f[value], f.ty(value));
        match inst.op {
            Op::Leaf(Leaf::GlobalId(axis) | Leaf::LocalId(axis)) if axis == last_axis => {
                return Strided(1);
            }
            Op::Leaf(Leaf::Lane) => return Strided(1),
            _ if args.iter().all(|&arg| arg == Self::UNIFORM) => return Self::UNIFORM,
            _ if args.contains(&Varying) => return Varying,
            _ => {}
        }
        let factor = |index: usize| f.signed_constant(inst.args[index]);
        match (&inst.op, args) {
            (Op::Compare(Predicate::Eq | Predicate::Ne), [Strided(a), Strided(b)]) if a == b => {
                Self::UNIFORM
            }
            _ if ty.is_bool() || ty.bits() > 64 => Varying,
            (Op::Arith(Arith::Add) | Op::PtrAdd, &[Strided(a), Strided(b)]) => {
                Self::strided(i128::from(a) + i128::from(b), ty)
            }
            (Op::Arith(Arith::Sub), &[Strided(a), Strided(b)]) => {
                Self::strided(i128::from(a) - i128::from(b), ty)
            }
            (Op::Arith(Arith::Add | Arith::Sub) | Op::PtrAdd, _) => Linear,
            (Op::Arith(Arith::Mul), &[Strided(stride), Strided(0)]) => {
                factor(1).map_or(Linear, |by| Self::strided(i128::from(stride) * by, ty))
            }
            (Op::Arith(Arith::Mul), [Strided(0), _] | [_, Strided(0)]) => Linear,
            (Op::Arith(Arith::Shl), &[Strided(stride), Strided(0)]) => match factor(1) {
                Some(by @ 0..64) => Self::strided(i128::from(stride) << by, ty),
                _ => Linear,
            },
            (Op::Arith(Arith::Shl), [_, Strided(0)]) => Linear,
            (Op::Cast(Cast::Trunc), &[Strided(stride)]) => Self::strided(stride.into(), ty),
            (Op::Cast(Cast::Trunc | Cast::PtrToInt | Cast::IntToPtr), &[shape]) => shape,
            (Op::Select, &[Strided(0), a, b]) => a.join(b),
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
