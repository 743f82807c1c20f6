//! Folds a phi, one of whose edges is a shortcut that gives what the general case would have given.
//!
//! `skip(n)` starts at `first` if `n == 0`, and else at `first + n`. Where the two ways meet, the
//! position has lost its stride, though `first + n` is right for both. LLVM also leaves phis of one expression,
//! computed on both ways, and the proof cannot see through those.

use crate::compiler::analysis::{Cfg, Predecessor, rebuild};
use crate::compiler::ir::{self, Block, Builder, Function, Predicate};

/// Expressions share operands, so rebuilding one without a limit could take exponential time.
const DEEPEST: usize = 4;

struct Join<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    /// The last block that both ways come through.
    fork: Block,
}

pub fn fold_phis(f: &Function) -> Function {
    let (cfg, mut b) = (&Cfg::new(f), Builder::new(f.clone()));
    for block in cfg.blocks().filter(|&block| !cfg.is_header(block)) {
        let (&[one, other], Some(fork)) = (cfg.predecessors(block), cfg.dominator(block)) else {
            continue;
        };
        let join = Join { f, cfg, fork };
        b.switch_to(fork);
        for ways in [[one, other], [other, one]] {
            join.generalise(&mut b, ways);
        }
    }
    ir::simplify(&b.f)
}

impl Join<'_> {
    fn generalise(&self, b: &mut Builder, ways @ [special, general]: [Predecessor; 2]) {
        let (f, cfg) = (self.f, self.cfg);
        let edges = std::iter::once(special).chain(cfg.guards(special.block));
        let since_fork = edges.take_while(|edge| cfg.dominates(self.fork, edge.block));
        let mut conditions = since_fork.flat_map(|edge| edge.conditions(f));
        let given = conditions.find_map(|condition| match condition.as_comparison(f)? {
            (Predicate::Eq, [x, y] | [y, x]) if f.constant(y).is_some() => Some([x, y]),
            _ => None,
        });
        let pairs = special.edge(f).args.iter().zip(&general.edge(f).args);
        for (index, (&shortcut, &value)) in pairs.enumerate() {
            if let [Some(one), Some(other)] =
                [shortcut, value].map(|own| rebuild(b, cfg, self.fork, own, given, DEEPEST))
                && one == other
                && let Some(for_both) = rebuild(b, cfg, self.fork, value, None, DEEPEST)
            {
                for way in ways {
                    way.edge_mut(&mut b.f).args[index] = for_both;
                }
            }
        }
    }
}
