//! Finds the outputs whose old contents a launch over their whole shape doesn't need.

use std::collections::BTreeMap;

use crate::compiler::analysis::{Cfg, Pointee, PointsTo};
use crate::compiler::ir::{Arith, Builder, Exit, Function, Leaf, Memory, Op, Signature, Value};

/// Expressions share operands, so expanding one without a limit could take exponential time.
const MOST_STEPS: usize = 256;

/// The coefficient of each product of values, in wrapping arithmetic. The factors are sorted.
type Polynomial = BTreeMap<Vec<Value>, u64>;

/// See [`precast_abi::offload::Module::overwritten`].
pub fn overwritten(f: &Function, signature: &Signature) -> usize {
    if f.has(|op| op.is_check() || op.waits()) {
        return 0;
    }
    let (cfg, points_to) = (Cfg::new(f), PointsTo::new(f));
    let ends = Vec::from_iter(
        cfg.blocks()
            .filter(|&block| matches!(f[block].exit, Exit::Return(_))),
    );
    let is_sure = |value| {
        cfg.home(value)
            .is_some_and(|home| ends.iter().all(|&end| cfg.dominates(home, end)))
    };
    let is_overwritten = |&param: &usize| {
        let (memory, size) = (Memory::Arg(param), signature.params[param].layout.size);
        let is_there = |pointer| points_to.of(pointer).may_overlap(Pointee::Only(memory));
        if !signature.is_contended(memory)
            || signature.params[param].rank != signature.rank
            || f.accesses().any(|own| own.reads() && is_there(own.pointer))
        {
            return false;
        }
        let mut b = Builder::new(f.clone());
        let element = own_element(&mut b, signature, param);
        let stores = f
            .accesses()
            .filter(|own| is_there(own.pointer) && is_sure(own.value));
        let mut parts = Vec::from_iter(stores.filter_map(|store| {
            let start = distance(&b.f, element, store.pointer).filter(|&start| start < size)?;
            Some((start, start + store.ty.bytes()))
        }));
        parts.sort();
        let extend = |covered: usize, (start, end)| {
            if start <= covered {
                covered.max(end)
            } else {
                covered
            }
        };
        parts.into_iter().fold(0, extend) >= size
    };
    let params = 0..signature.params.len().min(usize::BITS as usize);
    params.filter(is_overwritten).map(|param| 1 << param).sum()
}

/// The address of the element at the item's global id.
fn own_element(b: &mut Builder, signature: &Signature, param: usize) -> Value {
    let index = (0..signature.rank).fold(b.usize(0), |outer, axis| {
        let [extent, id] = b.leaves([Leaf::Shape { param, axis }, Leaf::GlobalId(axis)]);
        let before = b.mul(outer, extent);
        b.add(before, id)
    });
    let start = b.leaf(Leaf::Address(Memory::Arg(param)));
    b.element(start, index, signature.params[param].layout.size)
}

/// `to - from`, if that is a constant.
fn distance(f: &Function, from: Value, to: Value) -> Option<usize> {
    let mut budget = MOST_STEPS;
    let (from, mut rest) = (expand(f, from, &mut budget)?, expand(f, to, &mut budget)?);
    add_product(
        &mut rest,
        &from,
        &Polynomial::from([(Vec::new(), u64::MAX)]),
    );
    let constant = rest.remove(&Vec::new()).unwrap_or(0);
    rest.values()
        .all(|&coefficient| coefficient == 0)
        .then_some(constant as usize)
}

fn expand(f: &Function, value: Value, budget: &mut usize) -> Option<Polynomial> {
    let constant = |number: u64| Polynomial::from([(Vec::new(), number)]);
    let mut operand = |index: usize| {
        *budget = budget.checked_sub(1)?;
        let operand = expand(f, f[value].args[index], budget)?;
        *budget = budget.checked_sub(operand.len())?;
        Some(operand)
    };
    let shift = f[value].args.get(1).and_then(|&by| f.constant(by));
    let (mut sum, x, y) = match (&f[value].op, shift) {
        (&Op::Const(bits), _) => return Some(constant(bits as u64)),
        (Op::Arith(Arith::Add) | Op::PtrAdd, _) => (operand(0)?, operand(1)?, constant(1)),
        (Op::Arith(Arith::Sub), _) => (operand(0)?, operand(1)?, constant(u64::MAX)),
        (Op::Arith(Arith::Mul), _) => (Polynomial::new(), operand(0)?, operand(1)?),
        (Op::Arith(Arith::Shl), Some(by @ ..64)) => {
            (Polynomial::new(), operand(0)?, constant(1 << by))
        }
        _ => return Some(Polynomial::from([(vec![value], 1)])),
    };
    add_product(&mut sum, &x, &y);
    Some(sum)
}

fn add_product(sum: &mut Polynomial, x: &Polynomial, y: &Polynomial) {
    for ((first, a), (second, b)) in x
        .iter()
        .flat_map(|own| y.iter().map(move |other| (own, other)))
    {
        let mut factors = [&first[..], second].concat();
        factors.sort();
        let coefficient = sum.entry(factors).or_default();
        *coefficient = coefficient.wrapping_add(a.wrapping_mul(*b));
    }
}
