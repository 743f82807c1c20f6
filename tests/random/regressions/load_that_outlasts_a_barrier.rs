// PoCL loads a value again after a barrier, though it has been overwritten.

use precast::prelude::*;

#[kernel(group = [32], sub_group = 8, partial_groups)]
fn random(it: Item<1>, b: usize, n: usize, x1: &[i32], mut y0: ViewMut<[u8; 3], 1>, #[local(35)] mut local: ViewMut<i32, 1>) {
    let [i] = it.global_id();
    let mut sum = x1[i];
    {
        local[it.local_linear_id()] = (if ((n % 4) as u32) < b as u32 { x1[i] } else { sum }) + (sum ^ sum);
        it.barrier();
        let mut v1 = 1;
        while v1 < local.len() {
        if it.local_linear_id() % (2 * v1) == 0 && it.local_linear_id() + v1 < local.len() { local[it.local_linear_id()] -= local[it.local_linear_id() + v1]; }
        it.barrier();
        v1 *= 2;
        }
        sum += local[0] as i32;
        it.barrier();
    }
    {
        local[it.local_linear_id()] += sum;
        it.barrier();
        let mut v2 = local.len() / 2;
        while v2 > 0 {
        if it.local_linear_id() < v2 { local[it.local_linear_id()] += local[it.local_linear_id() + v2]; }
        it.barrier();
        v2 /= 2;
        }
        sum += local[0] as i32;
        it.barrier();
    }
    y0[i] = [sum as u8, sum as u8 * 1u8 + (sum as u8), sum as u8 * 2u8 + (sum as u8)];
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<1>(), args.b, args.n, args.view::<i32, 1>("x1"), args.view_mut::<[u8; 3], 1>("y0")),
        buffers: vec![
            Buffer { name: "x1", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(1), Field::Int(1), Field::Int(1)] },
        ],
        rank: 1,
        group: Some(vec![32]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 5063,
        seed: 202,
        launch: Some(Launch { start: vec![3], extent: vec![32], group: vec![32], scalars: [1, 0, 11], data: 8873, shapes: vec![("x1", vec![35]), ("y0", vec![35]), ] }),
    }
}
