//! Gives the counter of a loop over `a..=b`, or over a slice's iterator, a fixed step.
//!
//! These step only if they have not reached their end, so the counter has no known stride or
//! bound. But the loop goes on under that same condition, or checks it, so on the way back to its header the
//! step is always taken.

use std::collections::HashMap;

use crate::compiler::analysis::{Cfg, Condition, Linear};
use crate::compiler::ir::Predicate::{SLe, SLt, ULe, ULt};
use crate::compiler::ir::{self, Arith, Builder, Exit, Function, Value};

/// Each step is compared with them all.
const MOST_CHECKS: usize = 16;

pub fn fix_conditional_steps(f: &Function) -> Function {
    let cfg = Cfg::new(f);
    let mut b = Builder::new(f.clone());
    for latch in cfg.headers().flat_map(|header| cfg.latches(header)) {
        let Exit::Branch(_, edges) = &f[latch.block].exit else {
            continue;
        };
        let (mut back, conditions) = (latch.edge(f).clone(), latch.conditions(f));
        let checks = cfg
            .loop_blocks(back.target)
            .into_iter()
            .filter(|&block| cfg.dominates(block, latch.block));
        let checks = checks
            .flat_map(|block| &f[block].body)
            .filter(|&&value| f[value].op.is_check());
        let passed = checks.flat_map(|&check| Condition::holds(f[check].args[0]).conjuncts(f));
        let known = Vec::from_iter(conditions.iter().copied().chain(passed.take(MOST_CHECKS)));
        b.switch_to(latch.block);
        let steps = back.args.iter().filter_map(|&arg| {
            let form = Linear::assuming(f, arg, &known);
            (form != Linear::of(f, arg)).then(|| (arg, form.expand(&mut b, f.ty(arg))))
        });
        let steps: HashMap<Value, Value> = steps.collect();
        if steps.is_empty() {
            continue;
        }
        let renew = |value: Value| *steps.get(&value).unwrap_or(&value);
        let tests = conditions.iter().map(|test| match test.as_comparison(f) {
            Some((predicate, [x, y])) => b.compare(predicate, renew(x), renew(y)),
            None => b.is(test.value, test.truth),
        });
        let mut tests: Vec<Value> = tests.collect();
        let all = tests.clone();
        tests.retain(|&test| !all.iter().any(|&other| implies(&b.f, other, test)));
        let repeats = b.all(&tests);
        back.args = back.args.into_iter().map(renew).collect();
        b.branch(repeats, back, edges[1 - latch.index].clone());
    }
    ir::simplify(&b.f)
}

/// Whether these are `i < last` and `i + 1 <= last`, both of which an inclusive range tests.
fn implies(f: &Function, strict: Value, lax: Value) -> bool {
    let [strict, lax] = [strict, lax].map(|test| Condition::holds(test).as_comparison(f));
    let (Some((below, [counter, last])), Some((up_to, [next, bound]))) = (strict, lax) else {
        return false;
    };
    let is_next = |[from, by]: [Value; 2]| from == counter && f.constant(by) == Some(1);
    matches!((below, up_to), (ULt, ULe) | (SLt, SLe))
        && last == bound
        && f.as_binary(next, Arith::Add).is_some_and(is_next)
}
