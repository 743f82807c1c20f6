//! Gives the counter of a `for k in a..=b` loop a fixed step.
//!
//! To avoid overflow, the range steps only if it has not reached its end, so the counter has no
//! known stride or bound. But the loop goes on under that same condition, so on the way back to
//! its header the step is always taken.

use crate::compiler::analysis::{Cfg, Condition};
use crate::compiler::ir::{self, Arith, Builder, Cast, Exit, Function, Op, Value};

pub fn fix_inclusive_steps(f: &Function) -> Function {
    let cfg = Cfg::new(f);
    let mut b = Builder::new(f.clone());
    for latch in cfg.headers().flat_map(|header| cfg.latches(header)) {
        let Exit::Branch(_, edges) = &f[latch.block].exit else {
            continue;
        };
        let (mut back, conditions) = (latch.edge(f).clone(), latch.conditions(f));
        b.switch_to(latch.block);
        let mut args = back.args.iter().copied();
        let Some((old, new)) = args.find_map(|arg| Some((arg, given(&mut b, &conditions, arg)?)))
        else {
            continue;
        };
        let renew = |value: Value| if value == old { new } else { value };
        let tests = conditions.iter().map(|test| match test.as_comparison(f) {
            Some((predicate, [x, y])) => b.compare(predicate, renew(x), renew(y)),
            None => b.is(test.value, test.truth),
        });
        let tests: Vec<Value> = tests.collect();
        let repeats = b.all(&tests);
        back.args = back.args.into_iter().map(renew).collect();
        b.branch(repeats, back, edges[1 - latch.index].clone());
    }
    ir::simplify(&b.f)
}

/// What a conditional step comes to, if one of the `conditions` decides it.
fn given(b: &mut Builder, conditions: &[Condition], step: Value) -> Option<Value> {
    let f = &b.f;
    let is_known = |value: Value, truth: bool| {
        let is_given = |part: &Condition| {
            let mut given = conditions.iter();
            given.any(|given| (given.value, given.truth) == (part.value, part.truth))
        };
        Condition { value, truth }.conjuncts(f).iter().all(is_given)
    };
    match (&f[step].op, &f[step].args[..]) {
        (Op::Select, &[on, taken, _]) if is_known(on, true) => Some(taken),
        (Op::Select, &[on, _, other]) if is_known(on, false) => Some(other),
        (Op::Arith(Arith::Add), &[counter, by]) if f[by].op == Op::Cast(Cast::ZExt) => {
            is_known(f[by].args[0], true).then(|| b.arith_with(Arith::Add, counter, 1))
        }
        _ => None,
    }
}
