//! Loop flattening: where an item does nothing but work through its own stretch of memory, each round becomes an item.
//!
//! The rounds are taken for one more axis, which is [collapsed](super::collapse) into the last.

use super::collapse;
use crate::compiler::analysis::{
    Cfg, Divergence, Recomputer, Recurrence, TripCount, are_independent, launch_uniform,
};
use crate::compiler::ir::{
    self, Arith, Block, Builder, Exit, Function, Leaf, Map, Op, Signature, Type, Value,
};
use crate::compiler::opt::close_loops;

#[derive(Clone)]
pub struct Flat {
    /// One round. Its last id counts those of the tile from 0.
    pub f: Function,
    /// Returns an item's rounds, or 0 unless each item's stretch starts where the one before ends.
    pub rounds: Function,
}

pub fn flatten(f: &Function, signature: &Signature) -> Option<Flat> {
    let (cfg, last, extra) = (Cfg::new(f), signature.last_axis(), signature.rank);
    let [header] = Vec::from_iter(cfg.headers()).try_into().ok()?;
    let (count, is_shared) = (TripCount::of(f, &cfg, header)?, launch_uniform(f));
    let is_plain = |block: Block| {
        let is_inside = cfg.is_in_loop(block, header);
        let is_allowed = |op: &Op| is_inside && matches!(op, Op::Store { .. });
        !f.has_in(block, |op| {
            op.has_effect() && !is_allowed(op) || op.is_across_lanes()
        }) && (is_inside || f[block].exit.operands().iter().all(|&on| is_shared[on]))
    };
    (count.ends().all(|end| is_shared[end]) && !f.has_variables() && cfg.blocks().all(is_plain))
        .then_some(())?;
    let one_round = one_round(f, &cfg, &is_shared, header, Leaf::GlobalId(extra))?;
    let continues = collapse(&one_round, extra + 1).pop()?;
    let flat = ir::replace_leaves(&one_round, |b, leaf| match leaf {
        Leaf::GlobalId(axis) if axis == last => Some(b.leaf(Leaf::TileStart(last))),
        Leaf::GlobalId(axis) if axis == extra => Some(b.leaf(Leaf::GlobalId(last))),
        _ => None,
    });
    let (mut b, mut values) = (Builder::default(), Recomputer::new(f));
    let (rounds, none) = (
        count.expand(&mut b, |b, end| values.get(b, end)),
        b.usize(0),
    );
    let continues = ir::inline(&continues, &mut b, &[rounds], Type::BOOL);
    // The count of a loop that is skipped may be anything.
    let is_real = b.ult(rounds, 1 << 32);
    let holds = b.and(continues, is_real);
    let rounds = b.select(holds, rounds, none);
    let (rounds, lanes) = (
        b.finish(Some(rounds)),
        Divergence::along(&flat, &Cfg::new(&flat), last),
    );
    let may_hold = rounds.constant(rounds.result()) != Some(0);
    (may_hold && are_independent(&flat, &lanes, &Vec::from_iter(flat.accesses()))).then(|| Flat {
        f: close_loops(&flat),
        rounds,
    })
}

/// The function with only the round of this number, if nothing but counters passes from one to the next.
fn one_round(
    f: &Function,
    cfg: &Cfg,
    is_shared: &Map<Value, bool>,
    header: Block,
    round: Leaf,
) -> Option<Function> {
    let ([entry, latch], mut b) = (cfg.entry_and_latch(header)?, Builder::new(f.clone()));
    let (round, mut into_loop) = (b.leaf(round), entry.split(&mut b));
    for (&param, arg) in f[header].params.iter().zip(&mut into_loop.args) {
        let own = Recurrence::of(f, cfg, param)
            .filter(|own| own.op == Arith::Add && is_shared[own.step])?;
        let step = Recomputer::new(f).get(&mut b, own.step);
        *arg = own.after(&mut b, step, round);
    }
    b.exit(Exit::Jump(into_loop));
    b.f[latch.block].exit = Exit::Jump(f[latch.block].exit.edges()[1 - latch.index].clone());
    Some(ir::simplify(&b.f))
}
