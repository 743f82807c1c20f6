//! Lays out private memory for items that run together.
//!
//! Where all accesses to a slot are known, its elements are interleaved: element `k` of every lane
//! lies side by side, so an index that the lanes share is one vector access. Pointers into such a
//! slot keep their meaning, and only the accesses are translated. Any other slot is repeated, one
//! whole copy for each lane.

use crate::compiler::analysis::{Cfg, Origin, Origins};
use crate::compiler::ir::{self, Arith, Builder, Function, Leaf, Memory, Op, Type, Value};

/// After this, a slot takes its size times [`Leaf::LaneCount`].
pub fn give_each_lane_its_slots(f: &Function) -> Function {
    if f.slots.is_empty() {
        return f.clone();
    }
    let origins = Origins::new(f, &Cfg::new(f));
    let granules = find_granules(f, &origins);
    let mut result = ir::rewrite(f, |copy, value| {
        let inst = &f[value];
        if let Op::Leaf(leaf @ Leaf::Address(Memory::Private(slot))) = inst.op {
            let (base, lane) = (copy.b.leaf(leaf), copy.b.leaf(Leaf::Lane));
            let skipped = copy
                .b
                .arith_with(Arith::Mul, lane, f.slots[slot].size as i128);
            return granules[slot]
                .is_none()
                .then(|| copy.b.ptr_add(base, skipped));
        }
        let origin = inst
            .op
            .accesses_memory()
            .then(|| origins.of(inst.args[0]))?;
        let args = copy.args(value);
        let b = &mut *copy.b;
        let result = match origin {
            Origin::Only(Memory::Private(slot)) if granules[slot].is_some() => {
                interleaved_access(b, slot, granules[slot]?, inst.ty, &args)
            }
            _ if origin.may_be_private() => b.push(inst.op.clone(), inst.ty, &args),
            _ => return None,
        };
        // Lanes that are switched off may read what they never wrote.
        Some(match inst.op {
            Op::Load { .. } => b.push(Op::Freeze, inst.ty, &[result]),
            _ => result,
        })
    });
    for (slot, granule) in result.slots.iter_mut().zip(granules) {
        slot.interleaved = granule.is_some();
    }
    result
}

/// For each slot that can be interleaved, the size of its elements.
fn find_granules(f: &Function, origins: &Origins) -> Vec<Option<usize>> {
    let mut sizes = vec![8; f.slots.len()];
    let mut aligns: Vec<usize> = f.slots.iter().map(|slot| slot.align).collect();
    for inst in f.instructions().map(|value| &f[value]) {
        let (ty, align) = match inst.op {
            Op::Load { align } => (inst.ty, align),
            Op::Store { align } => (f.ty(inst.args[1]), align),
            _ => continue,
        };
        match origins.of(inst.args[0]) {
            Origin::Only(Memory::Private(slot)) => {
                sizes[slot] = sizes[slot].min(ty.bytes());
                aligns[slot] = aligns[slot].min(align);
            }
            Origin::Anywhere => return vec![None; f.slots.len()],
            _ => {}
        }
    }
    let slots = sizes.into_iter().zip(aligns);
    slots
        .map(|(size, align)| (size <= align).then_some(size))
        .collect()
}

/// A load of `ty` from `[pointer]`, or a store with `[pointer, value]`, a granule at a time.
fn interleaved_access(
    b: &mut Builder,
    slot: usize,
    granule: usize,
    ty: Type,
    args: &[Value],
) -> Value {
    let data = args.get(1).map_or(ty, |&value| b.ty(value));
    let count = data.bytes() / granule;
    let piece = if count == 1 {
        data
    } else {
        Type::int(8 * granule as u32)
    };
    let [base, lane, lanes] = [
        Leaf::Address(Memory::Private(slot)),
        Leaf::Lane,
        Leaf::LaneCount,
    ]
    .map(|leaf| b.leaf(leaf));
    let offset = distance(b, base, args[0]);
    let addresses: Vec<Value> = (0..count)
        .map(|index| {
            let offset = b.arith_with(Arith::Add, offset, (index * granule) as i128);
            let row = b.mul(offset, lanes);
            let column = b.arith_with(Arith::Mul, lane, granule as i128);
            let within = b.add(row, column);
            b.ptr_add(base, within)
        })
        .collect();
    let Some(&value) = args.get(1) else {
        let pieces: Vec<_> = addresses
            .iter()
            .map(|&at| b.load(piece, at, granule))
            .collect();
        return b.regroup(&pieces, &[data])[0];
    };
    for (part, at) in b
        .regroup(&[value], &vec![piece; count])
        .into_iter()
        .zip(addresses)
    {
        b.store(at, part, granule);
    }
    value
}

fn distance(b: &mut Builder, base: Value, pointer: Value) -> Value {
    if let (Op::PtrAdd, &[before, bytes]) = (&b.f[pointer].op, &b.f[pointer].args[..]) {
        let before = distance(b, base, before);
        return b.add(before, bytes);
    }
    let (pointer, base) = (b.as_bits(pointer), b.as_bits(base));
    b.sub(pointer, base)
}
