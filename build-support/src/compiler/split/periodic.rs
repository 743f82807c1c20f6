//! Assumes that a neighbour's index does not wrap around, as in `(i + 1) % n`, `(i + n - 1) % n` and
//! `(i + 1) & mask`, that it is not reflected by `(i - 1).abs()`, and that what follows the ids is not negative when it is divided.

use std::collections::HashSet;

use super::proof::Proof;
use super::trends::Sources;
use crate::compiler::analysis::{Linear, address_parts};
use crate::compiler::ir::{self, Arith, Copier, Function, Map, Op, Predicate, Signature, Value};

/// A shorter constant period has too little interior.
const SHORTEST_PERIOD: u128 = 63;

pub fn assume_unwrapped(proof: &mut Proof, _: &Signature) -> Function {
    let f = proof.intervals.f;
    let in_address = address_parts(f);
    let is_index = Map::reachable(f.accesses().map(|access| access.pointer), |value| {
        let operands = f[value].args.iter().copied();
        operands.filter(move |_| f[value].op.is_pure())
    });
    // A stencil may wrap its own place too, as `(i + 0) % n`.
    let remainders = f.all(|op| matches!(op, Op::Arith(Arith::URem | Arith::SRem)));
    let centres: HashSet<[Value; 2]> = remainders
        .filter_map(|own| {
            let [centre, by] = f.as_binary(f[own].args[0], Arith::Add)?;
            f.constant(by).map(|_| [centre, f[own].args[1]])
        })
        .collect();
    ir::rewrite(f, |copy, value| {
        if f[value].op == Op::Arith(Arith::Abs) && is_index[value] {
            return unmirror(proof, copy, value);
        }
        let (&Op::Arith(op), &[x, period]) = (&f[value].op, &f[value].args[..]) else {
            return None;
        };
        let trends = &proof.intervals.trends;
        let sources = trends.sources(x);
        let is_steady = trends.is_bounded(x)
            && sources.meets(Sources::IDS)
            && !sources.meets(Sources::CYCLE.with(Sources::HASH));
        if !is_steady
            || !trends.is_uniform(period)
            || f.ty(x).bits() < 32
            || proof.is_guarded(value, value)
        {
            return None;
        }
        let is_long = f
            .constant(period)
            .is_none_or(|period| (SHORTEST_PERIOD..1 << 30).contains(&period));
        let is_shifted = f.as_binary(x, Arith::Add).is_some() || centres.contains(&[x, period]);
        let is_neighbour = is_long && is_shifted && !is_also_divided(f, x);
        match op {
            Arith::URem | Arith::SRem
                if is_neighbour && (in_address[value] || op == Arith::SRem) =>
            {
                Some(unwrap(proof, copy, value, op == Arith::SRem))
            }
            Arith::And if is_neighbour && in_address[value] => unmask(proof, copy, value),
            Arith::SRem | Arith::SDiv if is_long => {
                for operand in [x, period] {
                    require_not_negative(proof, value, operand);
                }
                let unsigned = if op == Arith::SRem {
                    Arith::URem
                } else {
                    Arith::UDiv
                };
                Some(copy.b.arith(unsigned, &copy.args(value)))
            }
            _ => None,
        }
    })
}

/// A neighbour's index that is reflected at zero. A distance from some centre is negative far too often.
fn unmirror(proof: &mut Proof, copy: &mut Copier, size: Value) -> Option<Value> {
    let (f, trends) = (proof.intervals.f, &proof.intervals.trends);
    let (x, form) = (f[size].args[0], Linear::of(f, f[size].args[0]));
    let is_neighbour = trends.movers(x).meets(Sources::IDS)
        && !trends.falls_with(x, Sources::IDS)
        && form.constant.unsigned_abs() < SHORTEST_PERIOD
        && form.multiples.keys().all(|&term| !trends.is_uniform(term));
    (is_neighbour && !proof.is_guarded(size, size)).then_some(())?;
    require_not_negative(proof, size, x);
    Some(copy.get(x))
}

fn require_not_negative(proof: &mut Proof, at: Value, number: Value) {
    let read = proof.intervals.read(number, true);
    let test = proof.intervals.confined(read, 0, i128::MAX).valid;
    proof.require(at, test);
}

/// Then the remainder is a coordinate, and wraps all the time.
fn is_also_divided(f: &Function, x: Value) -> bool {
    let divides = |value: Value| {
        matches!(
            f[value].op,
            Op::Arith(Arith::UDiv | Arith::SDiv | Arith::LShr)
        ) && f[value].args[0] == x
    };
    f.instructions().any(divides)
}

/// Whether the period was added to the sum to keep it from going below zero.
fn has_term(f: &Function, sum: Value, period: Value) -> bool {
    let [sum, period] = [sum, period].map(|value| Linear::of(f, value));
    match period.multiples.is_empty() {
        true => sum.constant.abs_diff(period.constant) < period.constant.unsigned_abs() / 2,
        false => (period.multiples.iter())
            .all(|(term, multiple)| sum.multiples.get(term) == Some(multiple)),
    }
}

fn unwrap(proof: &mut Proof, copy: &mut Copier, remainder: Value, signed: bool) -> Value {
    let (f, intervals) = (proof.intervals.f, &mut proof.intervals);
    let (x, period) = (f[remainder].args[0], f[remainder].args[1]);
    let was_added = has_term(f, x, period);
    let [sum, length] = [x, period].map(|operand| intervals.read(operand, signed));
    let length = intervals.confined(length, 1, i128::MAX);
    let floor = if was_added {
        length.low
    } else {
        intervals.b.usize(0)
    };
    let sum = intervals.provided(sum, floor, sum.low);
    let most = intervals.b.sub(sum.high, floor);
    let is_below = intervals.b.slt(most, length.low);
    let test = intervals.b.all(&[sum.valid, length.valid, is_below]);
    proof.require(remainder, test);
    let (x, period) = (copy.get(x), copy.get(period));
    if was_added { copy.b.sub(x, period) } else { x }
}

fn unmask(proof: &mut Proof, copy: &mut Copier, masked: Value) -> Option<Value> {
    let f = proof.intervals.f;
    let (x, mask) = (f[masked].args[0], f[masked].args[1]);
    if has_term(f, x, mask)
        || f.constant(mask)
            .is_some_and(|mask| !(mask + 1).is_power_of_two())
    {
        return None;
    }
    let fits = proof.comparison(Predicate::ULe, [x, mask])?;
    let ones = proof.intervals.uniform(mask);
    let b = &mut *proof.intervals.b;
    let next = b.add(ones, 1);
    let holes = b.and(ones, next);
    let is_solid = b.eq(holes, 0);
    let test = b.and(fits, is_solid);
    proof.require(masked, test);
    Some(copy.get(x))
}
