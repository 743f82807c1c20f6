//! What a loop with a check needs before its rounds may run side by side.
//!
//! One round's check may be all that makes the next round's loads safe, and lanes run a load that stands
//! before the check for several rounds at once. So the rounds are cut off where such a load would leave its
//! memory. That changes nothing, as the check must have failed by then.

use crate::compiler::analysis::{
    Cfg, Linear, PointsTo, Scale, TripCount, in_first_round, linear, step_per_round,
};
use crate::compiler::ir::{
    Access, Block, Builder, Function, Leaf, Memory, Op, Signature, Type, Value,
};

/// A load that each round runs, and that walks through an argument.
pub struct EarlyLoad {
    header: Block,
    load: Access,
    memory: Memory,
    step: i64,
}

impl EarlyLoad {
    /// `None` if the rounds must run in turn.
    pub fn all(f: &Function, cfg: &Cfg, header: Block, count: &TripCount) -> Option<Vec<Self>> {
        let blocks = cfg.loop_blocks(header);
        if !blocks
            .iter()
            .any(|&block| f.has_in(block, Op::does_more_than_store))
        {
            return Some(Vec::new());
        }
        let code = Vec::from_iter(
            blocks
                .iter()
                .flat_map(|&block| f[block].body.iter().copied()),
        );
        let effects = Vec::from_iter((0..code.len()).filter(|&at| f[code[at]].op.has_effect()));
        // Of two ways to fail, or to fail and to store, the lanes would not find the one that comes first.
        let [position] = effects.try_into().ok()?;
        (f[code[position]].op.is_check() && count.is_exact()).then_some(())?;
        let (checking, points_to) = (cfg.home(code[position])?, PointsTo::new(f));
        let is_checked = |at: usize| {
            at >= position
                && cfg
                    .home(code[at])
                    .is_some_and(|home| cfg.dominates(checking, home))
        };
        let mut loads = Vec::new();
        for at in (0..code.len()).filter(|&at| !is_checked(at) && !f.is_speculatable(code[at])) {
            let load = f
                .load_or_store(code[at])
                .filter(|own| cfg.home(own.value) == Some(header))?;
            let step = step_per_round(f, cfg, header, load.pointer)?;
            if step != 0 {
                let memory = points_to
                    .memory(load.pointer)
                    .filter(|own| matches!(own, Memory::Arg(_)))?;
                loads.push(Self {
                    header,
                    load,
                    memory,
                    step,
                });
            }
        }
        Some(loads)
    }

    /// Appends their number, before the loop. The first round is always right.
    pub fn rounds_within_memory(
        &self,
        f: &Function,
        cfg: &Cfg,
        signature: &Signature,
        b: &mut Builder,
    ) -> Value {
        let Linear {
            multiples,
            constant,
        } = in_first_round(f, cfg, self.header, self.load.pointer);
        let start = b.leaf(Leaf::Address(self.memory));
        let terms = multiples
            .into_iter()
            .chain([(start, -1)])
            .map(|(term, multiple)| (b.as_bits(term), Scale::Constant(multiple)));
        let terms = Vec::from_iter(terms);
        let offset = linear::sum(b, Type::I64, terms);
        let mut room = b.add(offset, constant);
        if self.step > 0 {
            let (bytes, end) = (
                signature.bytes_of(b, self.memory),
                b.add(room, self.load.ty.bytes() as i128),
            );
            room = b.sub(bytes, end);
        }
        let further = b.udiv(room, i128::from(self.step).abs());
        b.add(further, 1)
    }
}
