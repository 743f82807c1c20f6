//! Copies one round of a loop within its own function, for the passes that unroll or split it.

use crate::compiler::analysis::{Cfg, TripCount};
use crate::compiler::ir::{self, Block, Builder, CopyRules, Edge, Exit, Function, Map, Value};

/// Appends the `blocks` of a loop in loop-closed form, with `args` for the header's parameters.
/// The instructions that are `given` have their copies already.
/// Returns, for each edge that ends the round, the empty block where the next one starts and its
/// arguments, unless the edge leaves the loop.
pub fn copy_round(
    f: &Function,
    blocks: &[Block],
    b: &mut Builder,
    args: Vec<Value>,
    given: &[(Value, Value)],
) -> Vec<Option<Edge>> {
    let mut round = Round {
        f,
        blocks,
        b,
        copies: Map::default(),
        ends: Vec::new(),
    };
    round.define(blocks[0], args);
    given
        .iter()
        .for_each(|&(value, copy)| round.copies[value] = Some(copy));
    ir::copy_blocks(f, blocks, blocks[0], &mut round);
    round.ends
}

struct Round<'a> {
    f: &'a Function,
    blocks: &'a [Block],
    b: &'a mut Builder,
    copies: Map<Value, Option<Value>>,
    ends: Vec<Option<Edge>>,
}

impl CopyRules for Round<'_> {
    fn builder(&mut self) -> &mut Builder {
        self.b
    }

    fn instruction(&mut self, value: Value) {
        if self.copies[value].is_some() {
            return;
        }
        let args = Vec::from_iter(self.f[value].args.iter().map(|&arg| self.operand(arg)));
        self.copies[value] = Some(self.b.push_like(&self.f[value], &args));
    }

    fn operand(&mut self, value: Value) -> Value {
        self.copies[value].unwrap_or(value)
    }

    fn define(&mut self, block: Block, copies: Vec<Value>) {
        for (&param, copy) in self.f[block].params.iter().zip(copies) {
            self.copies[param] = Some(copy);
        }
    }

    fn redirect(&mut self, edge: &Edge) -> Option<Edge> {
        let args = (!self.blocks[1..].contains(&edge.target)).then(|| self.arguments(edge))?;
        let next = (edge.target == self.blocks[0]).then(|| self.b.f.new_block());
        self.ends.push(next.map(|next| Edge::new(next, &args)));
        Some(next.map_or(Edge::new(edge.target, &args), Edge::from))
    }
}

/// Gives a loop of one block a copy for each batch, which runs so many rounds at a time. The original takes those that are left.
pub fn unroll(
    b: &mut Builder,
    f: &Function,
    cfg: &Cfg,
    header: Block,
    count: &TripCount,
    batches: &[i128],
) {
    let mut endless = f.clone();
    let [entry, latch] = cfg.entry_and_latch(header).expect("it is counted");
    endless[header].exit = Exit::Jump(latch.edge(f).clone());
    let args = entry.split(b).args;
    let all = count.expand(b, |_, end| end);
    let mut state = [&[all], &args[..]].concat();
    for (copies, &rounds) in (1..).zip(batches) {
        let (top, own) = b.enter(&state);
        let (least, after) = (b.usize(rounds as usize), b.sub(own[0], rounds));
        let (has_enough, (rest, left)) = (b.ule(least, own[0]), b.block_like(&own));
        b.continue_if(
            has_enough,
            if copies < batches.len() {
                Edge::new(rest, &own)
            } else {
                Edge::new(header, &own[1..])
            },
        );
        let mut args = own[1..].to_vec();
        for round in 1..=rounds {
            let ends = copy_round(
                if round < rounds { &endless } else { f },
                &[header],
                b,
                args,
                &[],
            );
            let next = ends
                .into_iter()
                .flatten()
                .next()
                .expect("the loop has a latch");
            b.switch_to(next.target);
            args = next.args;
        }
        b.jump(top, &[&[after], &args[..]].concat());
        b.switch_to(rest);
        state = left;
    }
}
