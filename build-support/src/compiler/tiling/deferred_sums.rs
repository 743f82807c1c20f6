//! Lets each lane keep its own total of an outer loop too, where that adds up multiples of an inner loop's sums.
//!
//! The lanes are then combined once for a row of scaled blocks, and not once for each block. It is for the fast mode.

use crate::compiler::analysis::{Cfg, Divergence, Reduction};
use crate::compiler::ir::{Arith, Block, Builder, Exit, Function, Map, Op, Value};

/// `f` is in loop-closed form, and its lanes lie along `axis`.
pub fn defer_sums(f: &Function, axis: usize) -> Function {
    let (cfg, uses, mut b) = (Cfg::new(f), f.use_counts(), Builder::new(f.clone()));
    let lanes = Divergence::along(f, &cfg, axis);
    for header in cfg.headers().filter(|&header| !lanes.is_partial(header)) {
        for position in
            (0..f[header].params.len()).filter(|&at| lanes.is_uniform(f[header].params[at]))
        {
            defer(f, &cfg, &uses, &mut b, (header, position));
        }
    }
    b.f
}

fn defer(
    f: &Function,
    cfg: &Cfg,
    uses: &Map<Value, usize>,
    b: &mut Builder,
    (header, position): (Block, usize),
) -> Option<()> {
    let total = Reduction::of(f, cfg, header, position, true)?;
    let (param, [entry, latch]) = (f[header].params[position], cfg.entry_and_latch(header)?);
    // That edge may carry the total of the loop before.
    (!cfg.is_exiting(f, entry.block)).then_some(())?;
    let operands = f.as_binary(total.next, Arith::FAdd)?;
    let term = operands[1 - operands.iter().position(|&own| own == param)?];
    let sum = sum_within(f, uses, term)?;
    let (Exit::Branch(_, edges), neutral) = (&f[latch.block].exit, total.neutral(b)) else {
        return None;
    };
    let way_out = 1 - latch.index;
    let leaves = edges[way_out]
        .args
        .iter()
        .position(|&arg| arg == total.next)?;
    // Nothing else sees the total, which is about to vary.
    (uses[param] == 1 && uses[total.next] == 2).then_some(())?;
    b.f[sum].op = Op::Arith(Arith::FAdd);
    entry.edge_mut(&mut b.f).args[position] = neutral;

    let mut exit = b.f[latch.block].exit.edges()[way_out].clone();
    let (after, passed) = b.block_like(&exit.args);
    b.f[latch.block].exit.edges_mut()[way_out].target = after;
    b.switch_to(after);
    exit.args = passed;
    exit.args[leaves] = b.push(
        Op::Reduce(Arith::FAdd),
        f.ty(param),
        &[total.start, exit.args[leaves]],
    );
    b.exit(Exit::Jump(exit));
    Some(())
}

/// The sum over the lanes that a term is a multiple of.
fn sum_within(f: &Function, uses: &Map<Value, usize>, term: Value) -> Option<Value> {
    let is_zero = |value: Value| {
        f.constant(value)
            .is_some_and(|bits| f.ty(value).float(bits) == 0.0)
    };
    match f[term].op {
        _ if uses[term] > 1 => None,
        Op::Reduce(Arith::FAdd) if is_zero(f[term].args[0]) => Some(term),
        Op::Arith(Arith::FAdd) if is_zero(f[term].args[1]) => sum_within(f, uses, f[term].args[0]),
        Op::Arith(Arith::FMul) => f[term]
            .args
            .iter()
            .find_map(|&own| sum_within(f, uses, own)),
        _ => None,
    }
}
