//! Compares in 32 bits what is known to fit them, such as the parity of an id or a place in a tile.
//!
//! Vectors of 64-bit integers take twice the registers, and their masks must be packed to suit the data's.

use std::collections::HashMap;

use crate::compiler::analysis::{Cfg, Divergence, Ranges};
use crate::compiler::ir::{
    self, Arith, Cast, Copier, Function, Op, Predicate, Signature, Type, Value,
};

const LIMIT: u128 = i32::MAX as u128;

/// Each level may leave its wide form alive too.
const DEEPEST: usize = 6;

pub fn shorten_comparisons(f: &Function, signature: &Signature) -> Function {
    let cfg = Cfg::new(f);
    let lanes = Divergence::along(f, &cfg, signature.last_axis());
    let ranges = Ranges::after_tiling(f, &cfg, signature);
    ir::rewrite(f, |copy, value| {
        let (&Op::Compare(predicate), &[x, y]) = (&f[value].op, &f[value].args[..]) else {
            return None;
        };
        let is_short = |own: Value| ranges.get(own).most < LIMIT;
        let may_be_capped = |own: Value| lanes.is_uniform(own) && !predicate.is_signed();
        let applies = f.ty(x) == Type::I64
            && [x, y].iter().any(|&own| lanes.varies(own))
            && [x, y]
                .iter()
                .all(|&own| is_short(own) || may_be_capped(own));
        applies.then_some(())?;
        let mut done = HashMap::new();
        let [x, y] = [x, y].map(|own| match is_short(own) {
            true => low_half(copy, &lanes, own, DEEPEST, &mut done),
            false => {
                let capped = copy.b.umin(copy.get(own), LIMIT as i128);
                Some(copy.b.trunc(capped, Type::I32))
            }
        });
        let signed = match predicate {
            Predicate::ULt => Predicate::SLt,
            Predicate::ULe => Predicate::SLe,
            same => same,
        };
        Some(copy.b.compare(signed, x?, y?))
    })
}

/// From the low halves of its operands. `None` if it would have to cut a wide vector, which costs what is gained.
fn low_half(
    copy: &mut Copier,
    lanes: &Divergence,
    value: Value,
    depth: usize,
    done: &mut HashMap<Value, Value>,
) -> Option<Value> {
    use Arith::*;
    if let Some(&known) = done.get(&value) {
        return Some(known);
    }
    let inst = &copy.source[value];
    let mut halves = |copy: &mut Copier, operands: [Value; 2]| {
        let [x, y] = operands.map(|own| low_half(copy, lanes, own, depth.checked_sub(1)?, done));
        Some([x?, y?])
    };
    let half = match (&inst.op, &inst.args[..]) {
        (op, _) if !lanes.varies(value) || matches!(op, Op::Cast(Cast::ZExt | Cast::SExt)) => {
            copy.b.trunc(copy.get(value), Type::I32)
        }
        (&Op::Arith(op @ (Add | Sub | Mul | And | Or | Xor)), &[x, y]) => {
            let operands = halves(copy, [x, y])?;
            copy.b.arith(op, &operands)
        }
        (Op::Select, &[on, x, y]) => {
            let [x, y] = halves(copy, [x, y])?;
            copy.b.select(copy.get(on), x, y)
        }
        _ => return None,
    };
    done.insert(value, half);
    Some(half)
}
