//! Delinearisation: finds a flat id that is split into `id / width` and `id % width`.
//!
//! If the loops cut each row at the multiples of `width`, all lanes share the quotient and their
//! remainders are consecutive, just as a group id and local ids are.

use crate::compiler::analysis::{Cfg, Divergence, Division, Divisor, Recomputer, launch_uniform};
use crate::compiler::ir::{
    self, Arith, Builder, Cast, Function, Leaf, Map, Op, Signature, Type, Value,
};

/// A constant width below this would leave the segments too short for vectors.
const NARROWEST: u128 = 8;

/// Below this, the segments' ends cost more than all but the accesses in loops save.
const NARROWEST_WITHOUT_LOOPS: u128 = 32;

/// The division of the last id that `value` is part of, and whether it is the remainder. The id may be cut to 32 bits first.
fn division_of(f: &Function, value: Value, axis: usize) -> Option<(Division, bool)> {
    Division::of(f, value).filter(|&(Division { dividend, divisor }, _)| {
        let id = match f[dividend].op {
            Op::Cast(Cast::Trunc) if f.ty(dividend) == Type::I32 => f[dividend].args[0],
            _ => dividend,
        };
        f.as_leaf(id) == Some(Leaf::GlobalId(axis))
            && !matches!(divisor, Divisor::Constant(..NARROWEST))
    })
}

/// The gathers and scatters that count, and the divisions of vectors that decide branches, as those at the borders of a grid.
fn losses(f: &Function, axis: usize, width: Divisor) -> [usize; 2] {
    let cfg = Cfg::new(f);
    let shapes = Divergence::along(f, &cfg, axis);
    let is_short = matches!(width, Divisor::Constant(..NARROWEST_WITHOUT_LOOPS));
    let counted = f
        .loads_and_stores()
        .filter(|access| !is_short || cfg.loop_at(access.value).is_some());
    let scattered = counted.filter(|access| shapes.varies(access.pointer));
    let divisions = f.all(|op| matches!(op, Op::Arith(op) if op.is_division()));
    let decides_branch = Map::reachable(
        cfg.blocks()
            .flat_map(|block| f[block].exit.operands().to_vec()),
        |value| f[value].args.iter().copied(),
    );
    let divisions = divisions.filter(|&own| !is_short && shapes.varies(own) && decides_branch[own]);
    [scattered.count(), divisions.count()]
}

/// Puts local and group ids in place of the division, if that spares some of the losses. Returns a
/// function that gives the width.
pub fn delinearise(f: &mut Function, signature: &Signature) -> Option<Function> {
    let axis = signature.last_axis();
    let is_uniform = (!f.asks_for_group(axis)).then(|| launch_uniform(f))?;
    let mut divisions = Vec::from_iter(
        f.instructions()
            .filter_map(|value| Some(division_of(f, value, axis)?.0)),
    );
    divisions.retain(
        |division| !matches!(division.divisor, Divisor::Computed(width) if !is_uniform[width]),
    );
    let division = divisions
        .into_iter()
        .min_by_key(|own| matches!(own.divisor, Divisor::Constant(..NARROWEST_WITHOUT_LOOPS)))?;
    let kind = |own: Division| (f.ty(own.dividend), own.divisor);
    let segmented = ir::rewrite(f, |copy, value| {
        let is_extension = f[value].op == Op::Cast(Cast::ZExt) && f.ty(value) == Type::I64;
        let divided = if is_extension {
            f[value].args[0]
        } else {
            value
        };
        let (_, is_remainder) =
            division_of(f, divided, axis).filter(|&(found, _)| kind(found) == kind(division))?;
        let leaf = if is_remainder {
            Leaf::LocalId
        } else {
            Leaf::GroupId
        };
        let leaf = copy.b.leaf(leaf(axis));
        Some(copy.b.trunc(leaf, f.ty(value)))
    });
    let mut b = Builder::default();
    let width = match division.divisor {
        Divisor::Constant(width) => b.constant(f.ty(division.dividend), width),
        Divisor::Computed(width) => Recomputer::new(f).get(&mut b, width),
    };
    let gains = losses(&segmented, axis, division.divisor) < losses(f, axis, division.divisor);
    *f = gains.then_some(segmented)?;
    Some(b.finish(Some(width)))
}

/// The quotient and remainder of an id, and how many items its segment has from there on.
pub fn locate_in_segment(b: &mut Builder, width: &Function, id: Value) -> [Value; 3] {
    let width = Recomputer::new(width).get(b, width.result());
    // The body checks for zero before it uses either result.
    let width = b.umax(width, 1);
    let id = b.trunc(id, b.ty(width));
    let [quotient, remainder] = [Arith::UDiv, Arith::URem].map(|op| b.arith(op, &[id, width]));
    let (left, unwrapped) = (b.sub(width, remainder), b.not(id));
    let further = b.sub(left, 1);
    let further = b.umin(further, unwrapped);
    let left = b.add(further, 1);
    [quotient, remainder, left].map(|value| b.zext(value, Type::I64))
}
