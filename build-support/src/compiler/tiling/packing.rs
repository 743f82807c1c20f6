//! Packing: copies what all rows load in a loop into a *panel*, in the order in which they need it.
//!
//! A matrix product walks down columns whose elements lie a row apart, and so share a few sets of
//! the cache, or it has to gather them. The *packer* runs the loops once for a vector of columns, and
//! writes those operands one after another, with any conversion done. Each row then reads them from there.

use super::pair_products::pair_products;
use crate::compiler::analysis::{CACHE_LINE, Cfg, Divergence, PointsTo, copies_may_stray};
use crate::compiler::ir::{
    self, Builder, Function, Leaf, Map, Op, Owner, Signature, Slot, Type, Value,
};
use crate::compiler::opt::close_loops;
use crate::compiler::speculate::unroll_walks;

/// A longer panel is not used. Only the pages that are written take memory.
pub const PANEL_BYTES: usize = precast_abi::threshold(4 << 20, 8 << 10);

/// More would have the rows read more than they did before.
const MOST_OPERANDS_PER_LOAD: usize = 2;

#[derive(Clone)]
pub struct Packing {
    pub packer: Function,
    /// The body, reading from the panel.
    pub f: Function,
    /// The address of the number of bytes that the packer has wanted to write.
    pub cursor: Leaf,
}

pub fn pack(f: &Function, signature: &Signature) -> Option<Packing> {
    let f = f.fallback.as_deref().unwrap_or(f);
    find_operands(f, signature)?;
    let f = &pair_products(f, signature);
    let is_packed = find_operands(f, signature)?;
    let mut source = f.clone();
    let margin = Leaf::MOST_LANES * size_of::<u64>();
    let panel = source.add_slot(Slot::new(Owner::Group, PANEL_BYTES + margin, CACHE_LINE));
    let cursor = source.add_slot(Slot::new(Owner::Group, 8, 8));
    let version = |packs: bool| {
        let mut b = Builder::with_slots_of(&source);
        let ([panel, cursor], start) = (b.leaves([panel, cursor]), b.usize(0));
        b.store(cursor, start, 8);
        ir::copy_into(f, &mut b, |copy, value| {
            if !is_packed[value] {
                return (packs && f[value].op.has_effect()).then_some(start);
            }
            let place = next_place(copy.b, [panel, cursor], f.ty(value), packs);
            if !packs {
                return Some(copy.b.load(f.ty(value), place, 1));
            }
            let operand = copy.copy(value);
            copy.b.store(place, operand, 1);
            Some(operand)
        });
        close_loops(&b.finish(None))
    };
    Some(Packing {
        // It transposes an operand whose columns are rows in memory.
        packer: unroll_walks(&version(true), signature),
        f: version(false),
        cursor,
    })
}

/// The lane's place for the next operand. The packer stays within a panel that is too short.
fn next_place(b: &mut Builder, [panel, cursor]: [Value; 2], ty: Type, packs: bool) -> Value {
    let ([lane, lanes], at) = (
        b.leaves([Leaf::Lane, Leaf::LaneCount]),
        b.load(Type::I64, cursor, 8),
    );
    let bytes = b.mul(lanes, ty.bytes() as i128);
    let next = b.add(at, bytes);
    b.store(cursor, next, 8);
    let at = if packs {
        b.umin(at, PANEL_BYTES as i128)
    } else {
        at
    };
    let first = b.ptr_add(panel, at);
    b.element(first, lane, ty.bytes())
}

/// The values in loops that all rows share and that differ between columns, where each row takes them over.
fn find_operands(f: &Function, signature: &Signature) -> Option<Map<Value, bool>> {
    let row_axis = signature.last_axis().checked_sub(1)?;
    let is_plain = !f.has(Op::does_more_than_store)
        && !f.has(Op::is_across_lanes)
        && !f.has_variables()
        && !f.asks_for_group(row_axis)
        && !f.asks_for_group(row_axis + 1);
    let cfg = is_plain
        .then(|| Cfg::new(f))
        .filter(|cfg| cfg.headers().count() > 0)?;
    let [down, across] = &[row_axis, row_axis + 1].map(|axis| Divergence::along(f, &cfg, axis));
    let points_to = PointsTo::new(f);
    let is_in_loop = |value| cfg.loop_at(value).is_some();
    let (mut shared_loads, mut is_data) = (0, Map::<Value, bool>::default());
    for access in f
        .accesses()
        .filter(|access| is_in_loop(access.value) || access.reads())
    {
        let [is_shared, is_common] = [down, across].map(|along| along.is_uniform(access.pointer));
        let is_stable = access.reads() && points_to.is_read_only(access.pointer, signature);
        let is_in_loop = is_in_loop(access.value);
        // Going down the rows would tear up a stream that each item has to itself.
        if (is_shared || is_in_loop) && !is_stable || is_in_loop && !is_shared && !is_common {
            return None;
        }
        is_data[access.value] = is_in_loop && is_shared && !is_common;
        shared_loads += usize::from(is_data[access.value]);
    }
    // The packer and every row must take the same way.

    let mut ends = cfg.blocks().map(|block| &f[block].exit);
    if copies_may_stray(f, &cfg, &points_to, signature.float)
        || ends.any(|exit| matches!(exit, ir::Exit::Fault(_)))
        || cfg
            .blocks()
            .any(|block| down.diverges(f, block) || across.diverges(f, block))
    {
        return None;
    }
    let mut is_packed: Map<Value, bool> = Map::default();
    for value in f.instructions().filter(|&value| is_in_loop(value)) {
        let data = Vec::from_iter(f[value].args.iter().copied().filter(|&arg| is_data[arg]));
        match down.is_uniform(value) {
            true => is_data[value] |= !data.is_empty() && fits_a_panel(f.ty(value)),
            false => data
                .into_iter()
                .for_each(|arg| is_packed[arg] = fits_a_panel(f.ty(arg))),
        }
    }
    let operands = f.instructions().filter(|&value| is_packed[value]).count();
    (1..=MOST_OPERANDS_PER_LOAD * shared_loads)
        .contains(&operands)
        .then_some(is_packed)
}

fn fits_a_panel(ty: Type) -> bool {
    ty != Type::PTR && matches!(ty.bits(), 8 | 16 | 32 | 64)
}
