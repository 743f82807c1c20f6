//! Fills once for a tile the private arrays that hold the same in all items, such as the copy of a parameter.
//!
//! Each vector would fill them anew, and its loads of several elements at a time would wait long for those stores.

use std::collections::BTreeMap;

use crate::compiler::analysis::{Pointee, PointsTo, Recomputer, launch_uniform};
use crate::compiler::ir::{self, Builder, Function, Leaf, Map, Memory, Op, Owner, Type, Value};

/// Also returns what has to run before the loops over the tile.
pub fn hoist_tables(f: &Function) -> Option<(Function, Function)> {
    let own = f.used_slots().filter(|(_, slot)| slot.owner == Owner::Lane);
    let own = Some(Vec::from_iter(own)).filter(|own| !own.is_empty())?;
    let (points_to, is_shared) = (PointsTo::new(f), launch_uniform(f));
    let tables = Vec::from_iter(
        own.into_iter()
            .filter_map(|(slot, _)| Some((slot, contents(f, &points_to, &is_shared, slot)?))),
    );
    tables.first()?;
    let mut body = ir::rewrite(f, |copy, value| {
        let store = f.access(value).filter(|access| access.writes())?;
        let memory = points_to.memory(store.pointer)?;
        let is_hoisted = tables.iter().any(|own| memory == Memory::Private(own.0));
        is_hoisted.then(|| copy.b.bool(true))
    });
    for &(slot, _) in &tables {
        body.slots[slot].owner = Owner::Tile;
    }
    let (mut b, mut values) = (Builder::with_slots_of(&body), Recomputer::new(f));
    for (slot, contents) in tables {
        let start = b.leaf(Leaf::Address(Memory::Private(slot)));
        for (offset, data) in contents {
            let (place, data) = (b.ptr_offset(start, offset), values.get(&mut b, data));
            b.store(place, data, 1);
        }
    }
    Some((body, b.finish(None)))
}

/// What a slot holds at each offset, if no place ever gets another value. A load that comes before its store may give anything.
fn contents(
    f: &Function,
    points_to: &PointsTo,
    is_shared: &Map<Value, bool>,
    slot: usize,
) -> Option<BTreeMap<i128, Value>> {
    let (memory, mut contents) = (Memory::Private(slot), BTreeMap::new());
    let leads_there = |&pointer: &Value| {
        f.ty(pointer) == Type::PTR && points_to.of(pointer).may_overlap(Pointee::Only(memory))
    };
    for value in f.all(Op::has_effect) {
        if f[value].args.iter().any(leads_there) {
            let store = f.load_or_store(value)?;
            let (data, (base, offset)) = (store.data?, f.base_and_offset(store.pointer));
            let is_fixed = f.as_leaf(base) == Some(Leaf::Address(memory)) && is_shared[data];
            (is_fixed && *contents.entry(offset).or_insert(data) == data).then_some(())?;
        }
    }
    let end = contents.iter().try_fold(0, |end, (&offset, &data)| {
        (end <= offset).then_some(offset + f.ty(data).bytes() as i128)
    });
    end.filter(|&end| 0 < end && end <= f.slots[slot].size as i128)
        .map(|_| contents)
}
