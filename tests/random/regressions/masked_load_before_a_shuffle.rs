// A masked load was merged into a shuffle with the same mask, which read past the end of `x2` on x86-64-v4.

use precast::prelude::*;

#[kernel(group = [1, 24], sub_group = 2)]
fn random(it: Item<2>, a: usize, n: usize, x0: &[u32], x2: View<isize, 2>, mut y0: ViewMut<u32, 1>, mut y1: ViewMut<u32, 2>) {
    let [j, i] = it.global_id();
    let mut sum = x2.clamped([j, i], [0, 0]) as u32;
    for _ in 0..it.sub_group().id() % 3 {
        let v1 = it.sub_group().shuffle_down(((sum as u64 * sum as u64) >> u32::BITS.min(32)) as u32, 7 as usize);
        sum = sum * 3 + v1;
    }
    if ((it.local_linear_id() as f32 / it.sub_group().width() as f32) as usize) % 3 != 1 {
        let v2 = it.sub_group().scan_exclusive(if i < a { (x2[[j, i]] as u32) } else { 15u32 }, 0 as u32, |x, y| x + y) + 0 as u32;
        sum = sum * 3 + v2;
    }
    if n % 3 != 1 {
        {
            it.barrier();
            if it.local_id()[0] < 7 && it.local_id()[0] < n {
                y1[[j, i]] = u32::MIN ^ sum;
                y1[[j, i]] = (sum << 3) & (sum * 7u32);
            }
            it.barrier();
        }
    }
    for x in 0..9usize { sum = sum + sum + (x0[i + x] as u32); }
    y0[it.global_linear_id() / 4 * 7 + it.global_linear_id() % 4] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.a, args.n, args.view::<u32, 1>("x0"), args.view::<isize, 2>("x2"), args.view_mut::<u32, 1>("y0"), args.view_mut::<u32, 2>("y1")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "x2", role: Role::Data, rank: 2, fields: vec![Field::Int(8)] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "y1", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
        ],
        rank: 2,
        group: Some(vec![1, 24]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 5063,
        seed: 820036,
        launch: Some(Launch { start: vec![7, 3], extent: vec![6, 48], group: vec![1, 24], scalars: [26, 47, 6], data: 63446, shapes: vec![("x0", vec![59]), ("x2", vec![13, 26]), ("y0", vec![501]), ("y1", vec![13, 51]), ] }),
    }
}
