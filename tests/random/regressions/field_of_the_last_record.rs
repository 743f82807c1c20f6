// LLVM's loop vectoriser read past the last record before the round whose check fails.

use precast::prelude::*;

#[kernel(group = [18], sub_group = 16, partial_groups)]
fn with_some_passes_811104(it: Item<1>, x0: &[[f32; 3]], #[local(18)] mut local: ViewMut<f32, 1>) {
    let [i] = it.global_id();
    let mut sum = x0[it.global_linear_id()][0];
    local[it.local_linear_id()] = x0[it.local_id()[0]][2].round() + 1f32;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| with_some_passes_811104(device, args.range::<1>(), args.view::<[f32; 3], 1>("x0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 1, fields: vec![Field::F32, Field::F32, Field::F32] },
        ],
        rank: 1,
        group: Some(vec![18]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 811104,
        launch: Some(Launch { start: vec![0], extent: vec![9], group: vec![18], scalars: [10, 1, 3], data: 28117, shapes: vec![("x0", vec![8]), ] }),
    }
}
