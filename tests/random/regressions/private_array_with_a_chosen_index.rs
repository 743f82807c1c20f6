// Intel's CPU runtime gets addresses wrong in the private arrays that it interleaves.

use precast::prelude::*;

#[kernel()]
fn random(it: Item<2>, x0: View<[f64; 5], 2>, mut y0: ViewMut<f64, 2>) {
    let [j, i] = it.global_id();
    let mut sum = 1f64;
    let mut v1: [f64; 2] = [x0[[it.local_linear_id(), 1usize]][1]; 2];
    { let (mut x, mut y) = ([1f64; 4], [1f64; 4]); (if true { &mut x } else { &mut y })[i % 4] = 1f64; sum += x[1] - y[1usize % 4]; }
    v1[i.min(1)] = 1f64;
    sum = sum * 0.5 + v1[(sum as i32) as usize % 2];
    y0[[j, i]] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.view::<[f64; 5], 2>("x0"), args.view_mut::<f64, 2>("y0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 2, fields: vec![Field::F64, Field::F64, Field::F64, Field::F64, Field::F64] },
            Buffer { name: "y0", role: Role::Data, rank: 2, fields: vec![Field::F64] },
        ],
        rank: 2,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 1777,
        seed: 264,
        launch: Some(Launch { start: vec![1, 1], extent: vec![1, 9], group: vec![1, 42], scalars: [4294967294, 1, 0], data: 24740, shapes: vec![("x0", vec![9, 2]), ("y0", vec![2, 10]), ] }),
    }
}
