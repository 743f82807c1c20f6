//! Makes checks cheap in PTX, for which LLVM does little around an exit.

use crate::compiler::analysis::{Cfg, Predecessor, TripCount};
use crate::compiler::ir::{self, Builder, Function, Op, Type};
use crate::compiler::opt;

const ROUNDS: i128 = 4;
const MOST_INSTRUCTIONS: usize = 48;

/// Unrolls the short, counted loops that have checks, and only read. LLVM unrolls those without.
pub fn unroll_checked_loops(source: &Function) -> Function {
    let f = &opt::close_loops(source);
    let (cfg, mut b) = (Cfg::new(f), Builder::new(f.clone()));
    for header in cfg
        .headers()
        .filter(|&header| cfg.loop_blocks(header) == [header])
    {
        let is_wanted = f[header].body.len() <= MOST_INSTRUCTIONS
            && cfg
                .entries(header)
                .all(|from| !cfg.is_exiting(f, from.block))
            && f.has_in(header, Op::is_check)
            && !f.has_in(header, |op| op.has_effect() && !op.is_check());
        if let Some(count) =
            TripCount::of(f, &cfg, header).filter(|count| is_wanted && count.is_exact())
        {
            opt::unroll(&mut b, f, &cfg, header, &count, &[ROUNDS]);
        }
    }
    ir::simplify(&b.f)
}

/// Gives each edge that passes values to a rare block a block of its own. LLVM would otherwise
/// move them into place before the branch, where every item pays for that.
pub fn split_rare_edges(f: &Function) -> Function {
    let mut b = Builder::new(f.clone());
    for block in f
        .block_order()
        .into_iter()
        .filter(|&block| !f[block].is_rare && f[block].exit.edges().len() == 2)
    {
        for from in (0..2).map(|index| Predecessor { block, index }) {
            if f[from.edge(f).target].is_rare && !from.edge(f).args.is_empty() {
                let (edge, between) = (from.split(&mut b), b.block());
                b.f[between].is_rare = true;
                b.push(Op::SideEffect, Type::VOID, &[]);
                b.jump(edge.target, &edge.args);
            }
        }
    }
    b.f
}
