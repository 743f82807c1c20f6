// Intel's CPU runtime takes a sub-group's barrier for one of the whole group.

use precast::prelude::*;

#[kernel(sub_group = 16)]
fn random(it: Item<2>, mut y0: ViewMut<i32, 2>) {
    let [j, i] = it.global_id();
    if ((it.local_linear_id() as f32 / it.sub_group().width() as f32) as usize) % 3 != 1 {
        let v1 = it.sub_group().sum(1i32);
    }
    it.sub_group().barrier();
    y0[[i, j]] = 1i32;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.view_mut::<i32, 2>("y0")),
        buffers: vec![
            Buffer { name: "y0", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
        ],
        rank: 2,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 147,
        launch: Some(Launch { start: vec![0, 2], extent: vec![2, 6], group: vec![3, 16], scalars: [33, 2, 4], data: 37860, shapes: vec![("y0", vec![8, 2]), ] }),
    }
}
