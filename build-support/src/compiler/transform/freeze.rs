//! Makes each value that is read from contended memory one value for all who rely on it.
//!
//! LLVM takes memory to be free of races, and so may load a value again for each use: once for a
//! bounds check, say, and once more for the address. It does not do that through a `Freeze`. That
//! also keeps it from merging the load into other instructions, so plain data goes without one.

use crate::compiler::analysis::{Cfg, Origin, Origins};
use crate::compiler::ir::{self, Function, Map, Op, Value};
use crate::compiler::kernel::Signature;

pub fn freeze_steering_loads(f: &Function, signature: &Signature) -> Function {
    let cfg = Cfg::new(f);
    let origins = Origins::new(f, &cfg);
    let steers = find_steering(f, &cfg, &origins);
    let needs_one = |value: Value| {
        matches!(f[value].op, Op::Load { .. })
            && steers[value]
            && !matches!(origins.of(f[value].args[0]), Origin::Only(memory) if !signature.is_contended(memory))
    };
    if !f.instructions().any(needs_one) {
        return f.clone();
    }
    ir::rewrite(f, |copy, value| {
        needs_one(value).then(|| {
            let (inst, args) = (&f[value], copy.args(value));
            let loaded = copy.b.push(inst.op.clone(), inst.ty, &args);
            copy.b.push(Op::Freeze, inst.ty, &[loaded])
        })
    })
}

/// The values that may decide an address, a branch or a check, or make an instruction trap.
fn find_steering(f: &Function, cfg: &Cfg, origins: &Origins) -> Map<Value, bool> {
    let mut incoming: Map<Value, Vec<Value>> = Map::default();
    let mut work: Vec<Value> = Vec::new();
    for &block in cfg.order() {
        work.extend(f[block].exit.operands());
        for edge in f[block].exit.edges() {
            for (&param, &arg) in f[edge.target].params.iter().zip(&edge.args) {
                incoming[param].push(arg);
            }
        }
        for &value in &f[block].body {
            let args = &f[value].args;
            work.extend(match f[value].op {
                // A variable can have any type, and so stand for a check that it has passed.
                Op::Store { .. } if origins.of(args[0]).may_be_private() => args,
                Op::Store { .. } | Op::Atomic(_) | Op::Check { .. } => &args[..1],
                _ if f.is_speculatable(value) => &[],
                _ => args,
            });
        }
    }
    let mut steers: Map<Value, bool> = Map::default();
    while let Some(value) = work.pop() {
        if !std::mem::replace(&mut steers[value], true) {
            work.extend(f[value].args.iter().chain(&incoming[value]));
        }
    }
    steers
}
