// Intel's CPU runtime vectorises an item's own loop, and reorders its float additions.

use precast::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
struct X0(f32, f32, f32, u32);
unsafe impl bytemuck::Zeroable for X0 {}
unsafe impl bytemuck::Pod for X0 {}

#[kernel()]
fn random(it: Item<3>, n: usize, x0: View<X0, 3>, x1: View<f32, 1>, mut y0: ViewMut<f32, 1>) {
    let [k, j, i] = it.global_id();
    let mut sum = x1[i];
    for x in 0..n { sum += x0[[k, j, x]].0 as f32 * x0[[k, x, i]].2 as f32; }
    y0[it.global_linear_id() ^ 21] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<3>(), args.n, args.view::<X0, 3>("x0"), args.view::<f32, 1>("x1"), args.view_mut::<f32, 1>("y0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 3, fields: vec![Field::F32, Field::F32, Field::F32, Field::Int(4)] },
            Buffer { name: "x1", role: Role::Data, rank: 1, fields: vec![Field::F32] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::F32] },
        ],
        rank: 3,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 707,
        launch: Some(Launch { start: vec![0, 0, 7], extent: vec![3, 2, 1], group: vec![2, 4, 16], scalars: [4, 2147483646, 11], data: 21501, shapes: vec![("x0", vec![3, 11, 11]), ("x1", vec![8]), ("y0", vec![24]), ] }),
    }
}
