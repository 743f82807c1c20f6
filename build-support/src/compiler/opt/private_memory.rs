//! Lays out private memory for items that run together.
//!
//! Where all accesses to a slot are known, its elements are interleaved: element `k` of every lane
//! lies side by side, so an index that the lanes share is one vector access. Pointers into such a
//! slot keep their meaning, and only the accesses are translated. Any other slot is repeated, one
//! whole copy for each lane.

use super::close_loops;
use crate::compiler::analysis::{Cfg, Divergence, Pointee, PointsTo};
use crate::compiler::ir::{
    self, Atomic, Block, Builder, Function, Leaf, Memory, Op, Owner, Signature, Slot, Type, Value,
};

/// After this, a slot of [`Owner::Lane`] takes its size times [`Leaf::LaneCount`], and each lane
/// updates its own element of an accumulator.
pub fn give_each_lane_its_slots(f: &Function) -> Function {
    let chosen = Vec::from_iter(f.slots.iter().map(|slot| slot.owner == Owner::Lane));
    let copies = |b: &mut Builder| b.leaves([Leaf::Lane, Leaf::LaneCount]);
    let (f, _) = lay_out(f, &chosen, Owner::Lane, &copies);
    if !f.used_slots().any(|(_, slot)| slot.is_accumulator()) {
        return f;
    }
    ir::rewrite(&f, |copy, value| {
        let (Op::Atomic(op), ty, mut args) = (&f[value].op, f.ty(value), copy.args(value)) else {
            return None;
        };
        let Leaf::Address(Memory::Private(slot)) = f.as_leaf(f[value].args[0])? else {
            return None;
        };
        f.slots[slot].is_accumulator().then(|| {
            let lane = copy.b.leaf(Leaf::Lane);
            args[0] = copy.b.element(args[0], lane, ty.bytes());
            copy.b.uncontended(*op, ty, &args)
        })
    })
}

/// The divergence of a function whose lanes have not got their slots yet, and so seem to load from one.
pub fn divergence_before_layout(f: &Function, cfg: &Cfg, axis: usize) -> Divergence {
    let (mut marked, points_to) = (f.clone(), PointsTo::new(f));
    for load in f
        .loads_and_stores()
        .filter(|access| access.reads() && points_to.of(access.pointer).may_be_private())
    {
        marked[load.value].op = Op::Atomic(Atomic::Load);
    }
    Divergence::along(&marked, cfg, axis)
}

/// Gives the lanes one copy of each slot into which they all store the same, at the same places.
/// What they load from it is then uniform too, so this starts from "all slots" and drops the others.
pub fn share_uniform_slots(f: &Function, signature: &Signature) -> Function {
    let own = f.used_slots().filter(|(_, slot)| slot.owner == Owner::Lane);
    let mut shared = Vec::from_iter(own.map(|(index, _)| index));
    while !shared.is_empty() {
        let mut tried = f.clone();
        shared
            .iter()
            .for_each(|&slot| tried.slots[slot].owner = Owner::Vector);
        let g = &close_loops(&give_each_lane_its_slots(&tried));
        let (cfg, points_to, count) = (Cfg::new(g), PointsTo::new(g), shared.len());
        let lanes = Divergence::along(g, &cfg, signature.last_axis());
        for block in cfg.blocks() {
            let accesses = g[block].body.iter().filter_map(|&value| g.access(value));
            for store in accesses.filter(|access| access.writes()) {
                let pointee = points_to.of(store.pointer);
                if pointee.may_be_private()
                    && (lanes.is_partial(block) || !lanes.is_uniform(store.value))
                {
                    shared
                        .retain(|&slot| !pointee.may_overlap(Pointee::Only(Memory::Private(slot))));
                }
            }
        }
        if shared.len() == count {
            return tried;
        }
    }
    f.clone()
}

/// Hands the slots that are used on both sides of a barrier to [`Owner::Item`].
pub fn give_each_item_its_slots(f: &Function) -> Function {
    let (split, _) = f.split_after(Op::waits_for_group);
    let (cfg, points_to) = (Cfg::new(&split), PointsTo::new(f));
    let crosses = |(index, slot): (usize, &Slot)| {
        let pointees = [Pointee::Anywhere, Pointee::Only(Memory::Private(index))];
        let may_point_there =
            |value| f.ty(value) == Type::PTR && pointees.contains(&points_to.of(value));
        let uses = |block: Block| split.uses_in(block).any(may_point_there);
        slot.owner == Owner::Lane && {
            let is_used_later = cfg.reaching(uses);
            let precedes_barrier = cfg.reaching(|block| {
                split.has_in(block, Op::waits_for_group)
                    && is_used_later[split[block].exit.edges()[0].target]
            });
            cfg.blocks()
                .any(|block| precedes_barrier[block] && uses(block))
        }
    };
    let chosen = Vec::from_iter(f.slots.iter().enumerate().map(crosses));
    let copies = |b: &mut Builder| b.leaves([Leaf::LocalLinearId, Leaf::ItemSlots]);
    lay_out(f, &chosen, Owner::Item, &copies).0
}

/// Gives what tells the copies of a slot apart, and how many there are.
type Copies<'a> = &'a dyn Fn(&mut Builder) -> [Value; 2];

/// Hands the chosen slots to `owner`. Also returns the size of the elements of each slot that can be interleaved.
pub(super) fn lay_out(
    f: &Function,
    chosen: &[bool],
    owner: Owner,
    copies: Copies,
) -> (Function, Vec<Option<usize>>) {
    if f.slots.is_empty() {
        return (f.clone(), Vec::new());
    }
    let points_to = PointsTo::new(f);
    let granules = find_granules(f, &points_to);
    let granule = |slot: usize| granules[slot].filter(|_| chosen[slot]);
    let mut result = ir::rewrite(f, |copy, value| {
        if let Op::Leaf(leaf @ Leaf::Address(Memory::Private(slot))) = f[value].op {
            let (base, [index, _]) = (copy.b.leaf(leaf), copies(copy.b));
            let is_repeated = chosen[slot] && granule(slot).is_none();
            return is_repeated.then(|| copy.b.element(base, index, f.slots[slot].size));
        }
        let access = f.load_or_store(value)?;
        let result = match points_to.of(access.pointer) {
            Pointee::Only(Memory::Private(slot)) if granule(slot).is_some() => {
                let args = copy.args(value);
                interleaved_access(copy.b, slot, granule(slot)?, copies, access.ty, &args)
            }
            pointee => pointee.may_be_private().then(|| copy.copy(value))?,
        };
        // Lanes that are switched off may read what they never wrote.
        Some(match access.reads() && owner == Owner::Lane {
            true => copy.b.push(Op::Freeze, access.ty, &[result]),
            false => result,
        })
    });
    for index in (0..chosen.len()).filter(|&index| chosen[index]) {
        result.slots[index].owner = owner;
        result.slots[index].interleaved = granule(index).is_some();
    }
    (result, granules)
}

/// For each slot that can be interleaved, the size of its elements.
fn find_granules(f: &Function, points_to: &PointsTo) -> Vec<Option<usize>> {
    let mut sizes = vec![8; f.slots.len()];
    let mut aligns: Vec<usize> = f.slots.iter().map(|slot| slot.align).collect();
    for value in f.instructions() {
        let inst = &f[value];
        let (ty, align) = match f.load_or_store(value) {
            Some(access) => (access.ty, access.align),
            // These need the bytes side by side, and no granule fits an alignment of 0.
            None if inst.op.is_serial() => (Type::I64, 0),
            None => continue,
        };
        match points_to.of(inst.args[0]) {
            Pointee::Only(Memory::Private(slot)) => {
                sizes[slot] = sizes[slot].min(ty.bytes());
                aligns[slot] = aligns[slot].min(align);
            }
            Pointee::Anywhere => return vec![None; f.slots.len()],
            _ => {}
        }
    }
    let slots = sizes.into_iter().zip(aligns);
    slots
        .map(|(size, align)| (size <= align).then_some(size))
        .collect()
}

/// A load of a `ty` from `[pointer]`, or a store with `[pointer, value]`, a granule at a time.
fn interleaved_access(
    b: &mut Builder,
    slot: usize,
    granule: usize,
    copies: Copies,
    ty: Type,
    args: &[Value],
) -> Value {
    let count = ty.bytes() / granule;
    let piece = if count == 1 {
        ty
    } else {
        Type::int(8 * granule as u32)
    };
    let base = b.leaf(Leaf::Address(Memory::Private(slot)));
    let [lane, lanes] = copies(b);
    let offset = b.distance(base, args[0]);
    let addresses = Vec::from_iter((0..count).map(|index| {
        let offset = b.add(offset, (index * granule) as i128);
        let row = b.mul(offset, lanes);
        let column = b.mul(lane, granule as i128);
        let within = b.add(row, column);
        b.ptr_add(base, within)
    }));
    b.access_in_pieces(&addresses, piece, ty, args.get(1).copied())
}
