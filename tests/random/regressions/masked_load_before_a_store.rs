// LLVM 22 folds a blend into the masked load that feeds it, and so moved the load below the store.

use precast::prelude::*;

#[kernel(group = [12], sub_group = 4, partial_groups)]
fn random(it: Item<1>, mut y0: ViewMut<[u8; 4], 1>, #[local(15)] mut local: ViewMut<u32, 1>) {
    let [i] = it.global_id();
    let mut sum = local[it.local_linear_id()];
    local[it.local_linear_id()] = 1u32;
    it.barrier();
    y0[i] = [sum as u8, 1u8, 1u8, 1u8];
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<1>(), args.view_mut::<[u8; 4], 1>("y0")),
        buffers: vec![
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(1), Field::Int(1), Field::Int(1), Field::Int(1)] },
        ],
        rank: 1,
        group: Some(vec![12]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 1747,
        launch: Some(Launch { start: vec![3], extent: vec![6], group: vec![12], scalars: [2, 2, 8], data: 65404, shapes: vec![("y0", vec![9])] }),
    }
}
