//! Does a masked store for which the processor has no instruction by a loop over the lanes that are on.
//!
//! LLVM would give each lane a branch, and a mask that comes from data makes half of those mispredict.

use precast_abi::Variant;

use super::large::would_branch;
use crate::compiler::ir::{
    self, Access, Arith, Builder, Cast, Function, Op, Owner, Slot, Type, Value,
};
use crate::compiler::vectorise::Target;

/// The branches of fewer lanes cost less than the loop's.
const FEWEST_LANES: usize = 8;

pub fn loop_over_lanes(f: &mut Function, variant: Variant) {
    let is_wanted = |f: &Function, store: Access| {
        store.writes()
            && store.ty.lanes >= FEWEST_LANES
            && would_branch(f, store, Target::of(variant))
    };
    let stores = f.accesses().filter(|&store| is_wanted(f, store));
    let Some(lanes) = stores.map(|store| store.ty.lanes).max() else {
        return;
    };
    let slots = [(); 2].map(|()| f.add_slot(Slot::new(Owner::Group, 8 * lanes, 8)));
    *f = ir::rewrite(f, |copy, value| {
        let store = f.access(value).filter(|&store| is_wanted(f, store))?;
        let (args, slots) = (copy.args(value), copy.b.leaves(slots));
        each_lane(copy.b, store, &args, slots);
        Some(args[2])
    });
}

/// The data and the addresses wait in the two slots.
fn each_lane(b: &mut Builder, store: Access, args: &[Value], [data, addresses]: [Value; 2]) {
    let (start, ty, is_scatter) = (args[0], store.ty.element(), b.ty(args[0]).is_vector());
    let bits = b.push(
        Op::Cast(Cast::Bits),
        Type::int(store.ty.lanes as u32),
        &args[2..],
    );
    let bits = b.zext(bits, Type::I64);
    let any = b.ne(bits, 0);
    b.only_if(any, |b| {
        b.store(data, args[1], 8);
        if is_scatter {
            b.store(addresses, start, 8);
        }
        let (top, left) = b.enter(&[bits]);
        let lane = b.arith(Arith::TrailingZeros, &left);
        let of_lane = |b: &mut Builder, slot: Value, ty: Type| {
            let place = b.element(slot, lane, ty.bytes());
            b.load(ty, place, ty.bytes())
        };
        let address = match is_scatter {
            true => of_lane(b, addresses, Type::PTR),
            false => b.element(start, lane, ty.bytes()),
        };
        let own = of_lane(b, data, ty);
        b.store(address, own, store.align.min(ty.bytes()));
        let below = b.sub(left[0], 1);
        let rest = b.and(left[0], below);
        let is_last = b.eq(rest, 0);
        b.repeat_until(is_last, top, &[rest]);
    });
}
