//! Unroll-and-jam: runs several rows through the body's loops at once.
//!
//! In a matrix product or a convolution, an inner loop loads a vector that is the same for the next
//! rows. With a copy of everything else for each row, that load serves them all. In a stencil, neighbouring rows
//! load and compute some of the same values. In a transpose, the
//! rows' stores lie side by side, and become one store for each lane.

use std::collections::HashMap;

use super::Rows;
use super::reroll_sums::reroll_sums;
use crate::compiler::analysis::{Cfg, Divergence, Reuse, reuses};
use crate::compiler::ir::{
    self, Block, Builder, Function, Leaf, Map, Op, Parts, Retype, Signature, Value,
};

const SHARING_ROWS: usize = 4;

/// Rows of a stencil run together if each has this share of its work in common with the next.
const LEAST_SHARED: f64 = 0.3;
const STENCIL_ROWS: usize = 4;

/// A cache line of floats.
const TRANSPOSED_ROWS: usize = 16;

/// A longer body would gain little from its stores, and make much code.
const MOST_TRANSPOSED_INSTRUCTIONS: usize = 32;

/// With more on vectors, a body would not keep its copies in registers. As many again may compute addresses.
const MOST_INSTRUCTIONS: usize = 120;

/// The most values that a loop may carry for each row.
const MOST_CARRIED: usize = 2;

pub fn unroll_and_jam(f: &Function, signature: &Signature) -> Option<Rows> {
    signature.last_axis().checked_sub(1)?;
    // A sum that LLVM has unrolled may be all that makes the body too long.
    jam(f, signature).or_else(|| jam(&reroll_sums(f, signature), signature))
}

fn jam(f: &Function, signature: &Signature) -> Option<Rows> {
    let row_axis = signature.last_axis().checked_sub(1)?;
    let size = f.instructions().count();
    if size > 2 * MOST_INSTRUCTIONS
        || f.has_variables()
        || f.has(Op::is_serial)
        || f.asks_for_group(row_axis)
    {
        return None;
    }
    let cfg = Cfg::new(f);
    let [down, across] = &[row_axis, row_axis + 1].map(|axis| Divergence::along(f, &cfg, axis));
    let carried = |header: Block| {
        let params = f[header].params.iter();
        params
            .filter(|&&param| !down.is_uniform(param) && !across.is_uniform(param))
            .count()
    };
    let work = f.instructions().filter(|&value| !across.is_uniform(value));
    if work.count() > MOST_INSTRUCTIONS
        || cfg.blocks().any(|block| down.diverges(f, block))
        || cfg.headers().any(|header| carried(header) > MOST_CARRIED)
    {
        return None;
    }
    let is_short = size <= MOST_TRANSPOSED_INSTRUCTIONS && cfg.headers().next().is_none();
    let wishes = reuses(f, &cfg, [down, across]).filter_map(|(access, reuse)| match reuse {
        Reuse::Shared => access.reads().then_some(SHARING_ROWS),
        Reuse::Transposed { step } => {
            (access.writes() && is_short && step == access.ty.bytes() as i64)
                .then_some(TRANSPOSED_ROWS)
        }
    });
    let rows = wishes.min().or_else(|| {
        (cfg.order().len() == 1 && shares_work(f, down, row_axis)).then_some(STENCIL_ROWS)
    })?;
    let f = ir::retype(
        f,
        &Copies {
            f,
            down,
            row_axis,
            rows,
        },
    );
    Some(Rows {
        f,
        count: rows,
        is_folded: false,
    })
}

/// Whether two rows have much in common, once each value is known by its operation and its operands.
fn shares_work(f: &Function, down: &Divergence, row_axis: usize) -> bool {
    let two = ir::retype(
        f,
        &Copies {
            f,
            down,
            row_axis,
            rows: 2,
        },
    );
    let work = |f: &Function| {
        let (mut numbers, mut known) = (Map::<Value, Option<Value>>::default(), HashMap::new());
        let mut is_data = Map::<Value, bool>::default();
        for value in f.instructions() {
            let args = Vec::from_iter(f[value].args.iter().map(|&arg| numbers[arg].unwrap_or(arg)));
            is_data[value] = !f[value].op.is_pure() || args.iter().any(|&arg| is_data[arg]);
            numbers[value] = Some(
                *known
                    .entry((f[value].op.clone(), f.ty(value), args))
                    .or_insert(value),
            );
        }
        known.values().filter(|&&value| is_data[value]).count() as f64
    };
    work(&two) <= (2.0 - LEAST_SHARED) * work(f)
}

/// A value has a copy for each row, unless all rows share it.
struct Copies<'a> {
    f: &'a Function,
    down: &'a Divergence,
    row_axis: usize,
    rows: usize,
}

impl Copies<'_> {
    fn of(&self, value: Value) -> std::ops::Range<usize> {
        0..if self.down.is_uniform(value) {
            1
        } else {
            self.rows
        }
    }
}

impl Retype for Copies<'_> {
    fn value(&self, b: &mut Builder, value: Value, parts: &Parts) -> Vec<Value> {
        let inst = &self.f[value];
        let copy = |row: usize| {
            let args = inst
                .args
                .iter()
                .map(|&arg| parts[arg][row % parts[arg].len()]);
            let copy = b.push_like(inst, &Vec::from_iter(args));
            match inst.op == Op::Leaf(Leaf::GlobalId(self.row_axis)) {
                true => b.add(copy, row as i128),
                false => copy,
            }
        };
        self.of(value).map(copy).collect()
    }

    fn pass(&self, _: &mut Builder, _: Value, parts: &[Value], param: Value) -> Vec<Value> {
        self.of(param).map(|row| parts[row % parts.len()]).collect()
    }
}
