//! Block frequencies: guesses how often each block runs, from the loops and branches that lead to it.

use super::Body;
use crate::compiler::analysis::{Induction, Predecessor, Recurrence};
use crate::compiler::ir::{Arith, Block, Function, Leaf, Map, Op, Predicate};

/// The share of the lanes that take one side of a branch. Neighbours tend to agree, which makes
/// vectors look as if it were more than half.
const TAKING_LANES: f64 = 0.6;

/// How many rounds a loop is assumed to run.
pub const ROUNDS: f64 = 16.0;
/// The same for one that walks through a row.
pub const LONG_ROUNDS: f64 = 128.0;
const MOST_ROUNDS: f64 = 256.0;
const RARELY: f64 = 1e-3;

/// How often a block runs, relative to the entry, for an item that takes every branch to it.
pub fn frequency(body: &Body, block: Block) -> f64 {
    let likelihood = if body.is_rare[block] { RARELY } else { 1.0 };
    body.cfg
        .loops_around(block)
        .fold(likelihood, |outer, header| outer * body.rounds[header])
}

/// How many rounds a loop runs. A constant bound tells, unless lanes leave before it.
pub fn rounds(body: &Body, header: Block) -> f64 {
    let (f, cfg) = (body.f, &body.cfg);
    // It has only the last rounds of a loop that was split or unrolled.
    if cfg.entries(header).any(|from| {
        let is_copy = f.has_in(from.block, |op| *op == Op::Unanimous)
            || rounds_at_a_time(body, from.block).is_some();
        is_copy && cfg.is_exiting(f, from.block)
    }) {
        return 1.0;
    }
    let known = Induction::all(f, cfg, header)
        .find_map(|test| test.rounds(f).or_else(|| spread_rounds(f, test)))
        .filter(|_| !body.divergence.is_divergent_loop(header));
    let guess = if body.cx.has_long_loops {
        LONG_ROUNDS
    } else {
        ROUNDS
    };
    let together = rounds_at_a_time(body, header).unwrap_or(1.0);
    known.map_or(guess / together, |rounds| {
        (rounds as f64).clamp(1.0, MOST_ROUNDS / together)
    })
}

/// For an unrolled loop, which counts its rounds down while there are enough.
fn rounds_at_a_time(body: &Body, header: Block) -> Option<f64> {
    Induction::all(body.f, &body.cfg, header).find_map(|test| {
        let step = test
            .counter
            .constant_step(body.f)
            .filter(|&step| step < -1)?;
        (!test.is_tight && body.f.signed_constant(test.bound) == Some(-step))
            .then_some(-step as f64)
    })
}

/// Whether the loop's rounds are [spread over the lanes](crate::compiler::tiling::spread_loops).
pub fn is_spread(body: &Body, header: Block) -> bool {
    Recurrence::all(body.f, &body.cfg, header)
        .any(|own| body.f.as_leaf(own.step) == Some(Leaf::LaneCount))
}

/// Whether so many lanes do all rounds of such a loop at once.
pub fn takes_one_round(body: &Body, header: Block, lanes: usize) -> bool {
    Induction::all(body.f, &body.cfg, header).any(|test| {
        let [start, bound] = [test.counter.start, test.bound].map(|end| body.f.constant(end));
        body.f.as_leaf(test.counter.step) == Some(Leaf::LaneCount)
            && (test.predicate, test.tests_next) == (Predicate::Ne, true)
            && [start, bound] == [Some(0), Some(lanes as u128)]
    })
}

/// The rounds that such a loop had, if they were constant.
fn spread_rounds(f: &Function, test: Induction) -> Option<u128> {
    let all = f
        .as_binary(test.bound, Arith::Sub)
        .map_or(test.bound, |[all, _]| all);
    f.constant(all)
        .filter(|_| f.as_leaf(test.counter.step) == Some(Leaf::LaneCount))
}

/// The share of the items that run each block, of those that are still in its loop.
pub fn active_shares(body: &Body) -> Map<Block, f64> {
    let (f, cfg) = (body.f, &body.cfg);
    let mut shares: Map<Block, f64> = Map::default();
    shares[Function::ENTRY] = 1.0;
    for block in cfg.blocks() {
        let Some(dominator) = cfg.dominator(block) else {
            continue;
        };
        // To what follows it, a loop is as one block.
        let outside = |from: Block| cfg.loop_left(from, block);
        let taking = |from: Predecessor| match outside(from.block) {
            Some(header) => shares[header],
            None if body.divergence.diverges(f, from.block) && !cfg.is_exiting(f, from.block) => {
                TAKING_LANES * shares[from.block]
            }
            None => shares[from.block],
        };
        let most = shares[outside(dominator).unwrap_or(dominator)];
        shares[block] = match body.divergence.reconverges(block) {
            true => most,
            false => most.min(cfg.entries(block).map(taking).sum()),
        };
    }
    shares
}
