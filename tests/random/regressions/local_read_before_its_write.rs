// Local memory is zeroed for a load whose value is used only after the barrier.

use precast::prelude::*;

#[kernel(group = [4], sub_group = 8, partial_groups)]
fn random(it: Item<1>, x0: &[i32], mut y0: ViewMut<i32, 1>, #[local(7)] mut local: ViewMut<[i32; 3], 1>) {
    let [i] = it.global_id();
    let mut sum = local[it.local_linear_id()][2];
    {
        local[it.local_linear_id()][2] = x0[it.local_id()[0]];
        it.barrier();
        let v1 = it.group_scan((sum as isize) + (x0[it.local_id()[0]] as isize), 0 as isize, |x, y| x + y) + 0 as isize;
        sum = sum * 3 + v1 as i32;
        it.barrier();
    }
    sum += sum;
    y0[(i as u32 + 2) as usize] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<1>(), args.view::<i32, 1>("x0"), args.view_mut::<i32, 1>("y0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
        ],
        rank: 1,
        group: Some(vec![4]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 280,
        launch: Some(Launch { start: vec![0], extent: vec![8], group: vec![4], scalars: [1, 4, 11], data: 14343, shapes: vec![("x0", vec![4]), ("y0", vec![10]), ] }),
    }
}
