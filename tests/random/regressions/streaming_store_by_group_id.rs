// The first two rows of a tile stored to the same place, which passed for a pitch that keeps every row aligned.

use precast::prelude::*;

#[kernel(group = [4, 8])]
fn random(it: Item<2>, x0: View<u32, 2>, mut w0: ViewMut<i8, 2>) {
    let [j, i] = it.global_id();
    let mut sum = x0[[j, i]];
    if it.local_id()[0] == 0 { w0[[it.group_id()[0], i]] = (sum) as i8; }
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.view::<u32, 2>("x0"), args.view_mut::<i8, 2>("w0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
            Buffer { name: "w0", role: Role::Data, rank: 2, fields: vec![Field::Int(1)] },
        ],
        rank: 2,
        group: Some(vec![4, 8]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 271,
        launch: Some(Launch { start: vec![2, 7], extent: vec![34, 154], group: vec![4, 8], scalars: [3, 11, 8], data: 20576, shapes: vec![("x0", vec![36, 161]), ("w0", vec![36, 242]), ] }),
    }
}
