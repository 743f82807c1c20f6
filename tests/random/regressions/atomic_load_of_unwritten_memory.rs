// LLVM 22 crashed on the PTX of an atomic load from memory that it took for constant.

use precast::prelude::*;

#[kernel()]
fn random(it: Item<2>, x2: View<u32, 1>, mut y0: ViewMut<u32, 2>, mut y1: ViewMut<u32, 2>) {
    let [j, i] = it.global_id();
    if it.global_linear_id() + 5 > x2.len() { return; }
    let mut sum = x2.get(i).map_or(1u32, |x| *x);
    sum ^= y1.atomic([j, i]).load();
    sum = sum * 5 - sum.clamp(2, 100);
    y0[[j, i]] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.view::<u32, 1>("x2"), args.view_mut::<u32, 2>("y0"), args.view_mut::<u32, 2>("y1")),
        buffers: vec![
            Buffer { name: "x2", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "y0", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
            Buffer { name: "y1", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
        ],
        rank: 2,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 55,
        launch: None,
    }
}
