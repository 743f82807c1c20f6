//! How long a round of the busiest loop waits for its own results, beside how much it has to do.

use super::Body;
use super::frequency::frequency;
use crate::compiler::ir::{Arith, Block, Cast, Function, Map, Op, Value};

/// The usual latencies of vector instructions, in cycles.
const FLOAT: usize = 4;
const DIVISION: usize = 14;
const GATHER: usize = 15;

#[derive(Clone, Copy, Default)]
pub struct Chain {
    /// Those of the longest chain of vector instructions.
    pub cycles: usize,
    /// How many vector instructions there are in all.
    pub instructions: usize,
}

impl Chain {
    /// The code outside all loops counts as one too.
    pub fn of_busiest_loop(body: &Body) -> Self {
        let (f, cfg) = (body.f, &body.cfg);
        let (mut ready, mut chains) = (
            Map::<Value, usize>::default(),
            Map::<Block, Self>::default(),
        );
        for block in cfg.blocks().filter(|&block| !body.is_rare[block]) {
            let own_loop = cfg.loop_of(block);
            let latest = |ready: &Map<Value, usize>, values: &[Value]| {
                let own = values
                    .iter()
                    .filter(|&&value| cfg.loop_at(value) == own_loop);
                own.map(|&value| ready[value]).max().unwrap_or(0)
            };
            for from in cfg.entries(block).filter(|_| !cfg.is_header(block)) {
                for (param, arg) in f.passed(from.edge(f)) {
                    ready[param] = latest(&ready, &[param, arg]);
                }
            }
            let chain = &mut chains[own_loop.unwrap_or(Function::ENTRY)];
            for &value in f[block]
                .body
                .iter()
                .filter(|&&own| body.divergence.varies(own))
            {
                ready[value] = latest(&ready, &f[value].args) + latency(body, value);
                chain.cycles = chain.cycles.max(ready[value]);
                chain.instructions += 1;
            }
        }
        let work = |header: Block| chains[header].instructions as f64 * frequency(body, header);
        let busiest = cfg.headers().fold(Function::ENTRY, |most, own| {
            if work(own) > work(most) { own } else { most }
        });
        chains[busiest]
    }

    /// Whether it takes more cycles than these for each instruction.
    pub fn is_slower_than(self, cycles: f64) -> bool {
        self.cycles as f64 > cycles * self.instructions as f64
    }
}

fn latency(body: &Body, value: Value) -> usize {
    let inst = &body.f[value];
    match inst.op {
        Op::Arith(op) if op.is_slow_float() || op.is_division() => DIVISION,
        Op::Load { .. } if body.divergence.varies(inst.args[0]) => GATHER,
        Op::Load { .. } | Op::Store { .. } | Op::PtrAdd | Op::Cast(Cast::Bits) | Op::Freeze => 0,
        Op::Select | Op::Arith(Arith::FAbs | Arith::FNeg) => 1,
        Op::Arith(Arith::Mul) => FLOAT,
        _ if inst.ty.is_float() => FLOAT,
        _ => 1,
    }
}
