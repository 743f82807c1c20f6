//! Compares in 32 bits what is known to fit them, such as the parity of an id or a place in a tile.
//!
//! Vectors of 64-bit integers take twice the registers, and their masks must be packed to suit the data's.

use std::collections::HashMap;

use crate::compiler::analysis::{Cfg, Divergence, Ranges};
use crate::compiler::ir::{self, Arith, Copier, Function, Op, Predicate, Signature, Type, Value};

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
        applies.then(|| {
            let mut done = HashMap::new();
            let [x, y] = [x, y].map(|own| match is_short(own) {
                true => low_half(copy, own, DEEPEST, &mut done),
                false => {
                    let capped = copy.b.umin(copy.get(own), LIMIT as i128);
                    copy.b.trunc(capped, Type::I32)
                }
            });
            let signed = match predicate {
                Predicate::ULt => Predicate::SLt,
                Predicate::ULe => Predicate::SLe,
                same => same,
            };
            copy.b.compare(signed, x, y)
        })
    })
}

/// From the low halves of its operands, as far as those decide it.
fn low_half(
    copy: &mut Copier,
    value: Value,
    depth: usize,
    done: &mut HashMap<Value, Value>,
) -> Value {
    use Arith::*;
    if let Some(&known) = done.get(&value) {
        return known;
    }
    let inst = &copy.source[value];
    let half = match (&inst.op, &inst.args[..], depth.checked_sub(1)) {
        (&Op::Arith(op @ (Add | Sub | Mul | And | Or | Xor)), &[x, y], Some(depth)) => {
            let halves = [x, y].map(|own| low_half(copy, own, depth, done));
            copy.b.arith(op, &halves)
        }
        (Op::Select, &[on, x, y], Some(depth)) => {
            let [x, y] = [x, y].map(|own| low_half(copy, own, depth, done));
            copy.b.select(copy.get(on), x, y)
        }
        _ => copy.b.trunc(copy.get(value), Type::I32),
    };
    done.insert(value, half);
    half
}
