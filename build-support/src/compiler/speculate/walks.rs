//! Unrolls a loop in which each item walks along its own row, and must do so in order. It needs no guards.
//!
//! The accesses of a few rounds then lie side by side, and are coalesced: a short vector for each lane, and a transpose.

use super::{Facts, speculate};
use crate::compiler::analysis::{CACHE_LINE, Cfg, TripCount, step_per_round};
use crate::compiler::ir::{self, Block, Builder, Function, Op, Signature};
use crate::compiler::opt::{share_bases, unroll};

/// What is coalesced at a time.
const BYTES: i128 = 16;
const MOST_ROUNDS: i128 = 4;

/// In a longer loop, the accesses cost too little to be worth the code.
const MOST_INSTRUCTIONS: usize = 48;

pub fn unroll_walks(f: &Function, signature: &Signature) -> Function {
    if Cfg::new(f).headers().next().is_none() {
        return f.clone();
    }
    speculate(f, signature, |facts| {
        let mut changed = None;
        // No exit of one loop is then the entry of another.
        let headers = facts.cfg.headers().filter(|&header| {
            facts
                .cfg
                .entries(header)
                .all(|from| !facts.cfg.is_exiting(f, from.block))
        });
        for header in headers {
            if let Some((count, rounds)) = plan(facts, header) {
                unroll(
                    changed.get_or_insert_with(|| Builder::new(f.clone())),
                    f,
                    &facts.cfg,
                    header,
                    &count,
                    &rounds,
                );
            }
        }
        changed.map(|b| share_bases(&ir::simplify(&b.f)))
    })
}

/// The loop's count, and how many rounds each copy of it runs at a time.
fn plan(facts: &Facts, header: Block) -> Option<(TripCount, Vec<i128>)> {
    let (f, cfg, blocks) = (facts.f, &facts.cfg, facts.cfg.loop_blocks(header));
    let code = &f[header].body;
    let is_plain = blocks == [header]
        && code.len() <= MOST_INSTRUCTIONS
        && !facts.lanes.is_divergent_loop(header)
        && !f.has_in(header, Op::does_more_than_store);
    let count = TripCount::of(f, cfg, header).filter(|own| {
        is_plain && own.is_exact() && own.ends().all(|end| facts.lanes.is_uniform(end))
    })?;
    let accesses = code.iter().filter_map(|&value| f.load_or_store(value));
    let far = accesses.filter(|own| !facts.lanes.shape(own.pointer).is_within(BYTES as usize + 1));
    let steps = far.filter_map(|own| {
        step_per_round(f, cfg, header, own.pointer)
            .map(|step| i128::from(step).abs())
            .filter(|&step| step == own.ty.bytes() as i128)
    });
    let step = steps.min()?;
    // Rows that lie a power of two apart push each other out of the cache, so a lane should take all of its line at once.
    let takes_lines = step >= 4 && code.len() <= MOST_INSTRUCTIONS / 3;
    let line = takes_lines.then_some(CACHE_LINE as i128 / step);
    Some((
        count,
        line.into_iter()
            .chain([(BYTES / step).min(MOST_ROUNDS)])
            .collect(),
    ))
}
