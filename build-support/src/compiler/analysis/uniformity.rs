//! The values that follow from leaves alone, and computing them in another place.
//!
//! What is uniform between lanes, and not over a whole launch, is [`Divergence`](super::Divergence)'s.

use std::collections::HashMap;

use super::Cfg;
use crate::compiler::ir::{Block, Builder, Function, Leaf, Map, Op, Value};

/// Whether a second copy of the instruction, anywhere, gives the same bits. One of float arithmetic
/// could be fused or reassociated in another way.
pub fn is_recomputable(f: &Function, value: Value) -> bool {
    let rounds = matches!(f[value].op, Op::Arith(_) | Op::Call(_)) && f.ty(value).is_float();
    f[value].op.is_pure() && !rounds
}

/// The values that all items of a launch share, and that can be computed before it starts.
pub fn launch_uniform(f: &Function) -> Map<Value, bool> {
    following_from(f, Leaf::is_launch_uniform)
}

/// The values that can be recomputed from these leaves.
pub fn following_from(f: &Function, is_given: impl Fn(Leaf) -> bool) -> Map<Value, bool> {
    let mut follows: Map<Value, bool> = Map::default();
    for value in f.floating_values().chain(f.instructions()) {
        follows[value] = match f[value].op {
            Op::Leaf(leaf) => is_given(leaf),
            _ => is_recomputable(f, value) && f[value].args.iter().all(|&arg| follows[arg]),
        };
    }
    follows
}

/// Computes values of a function in another place, each once.
pub struct Recomputer<'a> {
    f: &'a Function,
    /// What stands for a value. Those that are put here beforehand are not computed.
    pub copies: HashMap<Value, Value>,
}

impl<'a> Recomputer<'a> {
    pub fn new(f: &'a Function) -> Self {
        let copies = HashMap::new();
        Self { f, copies }
    }

    /// All that the value follows from must be recomputable or among the copies. No division
    /// traps, even where the function would have stopped before it.
    pub fn get(&mut self, b: &mut Builder, value: Value) -> Value {
        if let Some(&copy) = self.copies.get(&value) {
            return copy;
        }
        assert!(
            is_recomputable(self.f, value),
            "{value} cannot be recomputed"
        );
        let inst = &self.f[value];
        let args = Vec::from_iter(inst.args.iter().map(|&arg| self.get(b, arg)));
        let copy = b.speculate(inst, &args);
        self.copies.insert(value, copy);
        copy
    }
}

/// A function that only returns a value of `f`, which follows from leaves.
pub fn lift(f: &Function, value: Value) -> Function {
    let mut b = Builder::default();
    let copy = Recomputer::new(f).get(&mut b, value);
    b.finish(Some(copy))
}

/// Computes a value of the builder's function again at the end of `block`, where the builder stands, from so many
/// levels of its operands. One value may be `given` to equal another.
pub fn rebuild(
    b: &mut Builder,
    cfg: &Cfg,
    block: Block,
    value: Value,
    given: Option<[Value; 2]>,
    depth: usize,
) -> Option<Value> {
    let is_there = match cfg.home(value) {
        Some(home) => cfg.dominates(home, block),
        None => b.f[value].op.is_floating(),
    };
    match given {
        Some([known, constant]) if known == value => return Some(constant),
        _ if is_there => return Some(value),
        _ if depth > 0 && b.f.is_speculatable(value) && is_recomputable(&b.f, value) => {}
        _ => return None,
    }
    let inst = b.f[value].clone();
    let args = inst.args.iter();
    let args = args.map(|&arg| rebuild(b, cfg, block, arg, given, depth - 1));
    let args: Vec<Value> = args.collect::<Option<_>>()?;
    b.line = b.f.lines[value];
    Some(b.push_like(&inst, &args))
}
