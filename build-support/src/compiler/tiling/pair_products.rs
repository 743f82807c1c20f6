//! Adds up the products of short integers two at a time, where one factor is the row's and the other the column's.
//!
//! The column's two then share a word of the [panel](super::packing), and x86-64 has one instruction for both products.

use std::collections::HashMap;

use crate::compiler::analysis::{Cfg, Divergence, TripCount};
use crate::compiler::ir::{self, Arith, Builder, Cast, Function, Op, Signature, Type, Value};
use crate::compiler::opt::{close_loops, unroll};

/// A longer loop has products enough to pair without being unrolled.
const MOST_INSTRUCTIONS: usize = 80;

/// Finds the additions of such a product.
struct Products<'a> {
    f: &'a Function,
    cfg: Cfg,
    /// Between rows, and between columns.
    along: [Divergence; 2],
}

/// `f` is in loop-closed form, and so is the result.
pub fn pair_products(f: &Function, signature: &Signature) -> Function {
    let (products, mut b) = (Products::new(f, signature), Builder::new(f.clone()));
    let cfg = &products.cfg;
    if !f
        .instructions()
        .any(|value| products.added_by(value).is_some())
    {
        return f.clone();
    }
    for header in cfg
        .headers()
        .filter(|&header| cfg.loop_blocks(header) == [header])
    {
        let code = &f[header].body;
        let suits = code.len() <= MOST_INSTRUCTIONS
            && code.iter().any(|&value| products.added_by(value).is_some())
            && cfg
                .entries(header)
                .all(|from| !cfg.is_exiting(f, from.block));
        if let Some(count) = TripCount::of(f, cfg, header).filter(|own| suits && own.is_exact()) {
            unroll(&mut b, f, cfg, header, &count, &[2]);
        }
    }
    let unrolled = ir::simplify(&b.f);
    close_loops(&Products::new(&unrolled, signature).pair())
}

impl<'a> Products<'a> {
    fn new(f: &'a Function, signature: &Signature) -> Self {
        let (cfg, last) = (Cfg::new(f), signature.last_axis());
        let along = [last - 1, last].map(|axis| Divergence::along(f, &cfg, axis));
        Self { f, cfg, along }
    }

    /// The sum before it, and the factors of the column and of the row.
    fn added_by(&self, sum: Value) -> Option<(Value, [Value; 2])> {
        let f = self.f;
        let applies = f.ty(sum) == Type::I32 && self.cfg.loop_at(sum).is_some();
        let [x, y] = f.as_binary(sum, Arith::Add).filter(|_| applies)?;
        [[x, y], [y, x]].into_iter().find_map(|[before, product]| {
            let [p, q] = f.as_binary(product, Arith::Mul)?;
            let suits = |factors: &[Value; 2]| {
                (0..2).all(|at| self.along[at].is_uniform(factors[at]) && is_short(f, factors[at]))
                    && !self.along[1].is_uniform(factors[0])
            };
            Some((before, [[p, q], [q, p]].into_iter().find(suits)?))
        })
    }

    fn pair(&self) -> Function {
        let (f, uses, mut pairs) = (self.f, self.f.use_counts(), HashMap::new());
        for sum in f.instructions() {
            if let Some((middle, second)) = self.added_by(sum)
                && uses[middle] == 1
                && self.cfg.home(middle) == self.cfg.home(sum)
                && !pairs.contains_key(&middle)
                && let Some((before, first)) = self.added_by(middle)
            {
                pairs.insert(sum, (before, [first, second]));
            }
        }
        ir::rewrite(f, |copy, sum| {
            let &(before, [first, second]) = pairs.get(&sum)?;
            let words = [0, 1].map(|side| {
                let (low, high) = (copy.get(first[side]), copy.get(second[side]));
                let (low, high) = (copy.b.and(low, 0xffff), copy.b.shl(high, 16));
                copy.b.or(low, high)
            });
            let both = copy.b.arith(Arith::DotPairs, &words);
            Some(copy.b.add(copy.get(before), both))
        })
    }
}

/// Whether it surely fits an `i16`, as a byte less its zero point does.
fn is_short(f: &Function, value: Value) -> bool {
    let bits = |value: Value| match f[value].op {
        Op::Cast(Cast::SExt) => Some(f.ty(f[value].args[0]).bits()),
        Op::Cast(Cast::ZExt) => Some(f.ty(f[value].args[0]).bits() + 1),
        Op::Const(_) => f
            .signed_constant(value)
            .filter(|own| own.abs() < 256)
            .map(|_| 9),
        _ => None,
    };
    let terms = f
        .as_binary(value, Arith::Add)
        .or(f.as_binary(value, Arith::Sub));
    match terms {
        Some(terms) => terms
            .into_iter()
            .all(|own| bits(own).is_some_and(|bits| bits < 16)),
        None => bits(value).is_some_and(|bits| bits <= 16),
    }
}
