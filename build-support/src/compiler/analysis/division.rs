//! Quotients and remainders of unsigned integers, however they are spelled.

use crate::compiler::ir::{Arith, Function, Op, Value};

/// A longer shift or mask takes a number apart, and cuts no row.
const LONGEST_SHIFT: u32 = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Divisor {
    Constant(u128),
    Computed(Value),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Division {
    pub dividend: Value,
    pub divisor: Divisor,
}

impl Division {
    /// The division that `value` is part of, and whether it is the remainder.
    pub fn of(f: &Function, value: Value) -> Option<(Self, bool)> {
        let (&Op::Arith(op), &[dividend, by]) = (&f[value].op, &f[value].args[..]) else {
            return None;
        };
        let power = |shift: u128| {
            let most = LONGEST_SHIFT.min(f.ty(value).bits() - 1);
            (shift <= most.into()).then(|| Divisor::Constant(1 << shift))
        };
        let divisor = match (op, f.constant(by)) {
            (Arith::UDiv | Arith::URem, constant) => {
                constant.map_or(Divisor::Computed(by), Divisor::Constant)
            }
            (Arith::LShr, Some(shift)) => power(shift)?,
            (Arith::And, Some(mask)) if mask.count_ones() == mask.trailing_ones() => {
                power(mask.count_ones().into())?
            }
            _ => return None,
        };
        let is_remainder = matches!(op, Arith::URem | Arith::And);
        Some((Self { dividend, divisor }, is_remainder))
    }
}
