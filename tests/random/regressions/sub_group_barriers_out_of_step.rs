// lavapipe took a sub-group's barrier for one of the group's, and sub-groups meet different numbers of those.

use precast::prelude::*;

#[kernel(group = [2, 8, 5], sub_group = 4)]
fn random(it: Item<3>, a: usize, mut y0: ViewMut<i8, 3>) {
    let [k, j, i] = it.global_id();
    let v1 = it.sub_group().shuffle(1f64, 1usize);
    if ((it.local_linear_id() as f32 / it.sub_group().width() as f32) as usize) < a {
        let v3 = it.sub_group().shuffle(1i8, 1usize);
    }
    it.barrier();
    y0[[k, j, i]] = 1i8;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<3>(), args.a, args.view_mut::<i8, 3>("y0")),
        buffers: vec![
            Buffer { name: "y0", role: Role::Data, rank: 3, fields: vec![Field::Int(1)] },
        ],
        rank: 3,
        group: Some(vec![2, 8, 5]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 3030,
        seed: 444,
        launch: Some(Launch { start: vec![7, 7, 3], extent: vec![2, 2, 2], group: vec![2, 8, 5], scalars: [6, 5, 2], data: 46299, shapes: vec![("y0", vec![9, 9, 5]), ] }),
    }
}
