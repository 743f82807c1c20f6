// Intel's CPU runtime crashed in its vectoriser.

use precast::prelude::*;

#[kernel(sub_group = 4, partial_groups)]
fn random(it: Item<2>, a: usize, b: usize, n: usize, x1: View<u32, 2>, mut y0: ViewMut<u32, 2>, #[local] mut local: ViewMut<u32, 2>) {
    let [j, i] = it.global_id();
    let mut sum = local[it.local_id()];
    if (a as u32) & 4 == 0 {
        it.barrier();
    }
    for _ in 0..n {
        let v1 = it.sub_group().max(i as i8) + 0 as i8;
        sum = sum * 3 + v1 as u32;
    }
    let mut v2 = ((b as u32) != 2u32) || (x1[[((((it.local_linear_id() as f32 / it.sub_group().width() as f32) as usize) * n + it.group_linear_id()) as u32 * 3 + a as u32) as usize, it.sub_group().id() * n + n]] & 7 == 0);
    if n % 3 != 1 {
        it.barrier();
    }
    let v3 = it.group_sum(local[it.local_id()]);
    v2 ^= ((v3 as i16) != (v3 as i16));
    let mut v4 = !(sum < (j as u32));
    sum = sum * 3 + v2 as u8 as u32;
    sum = sum * 3 + v3;
    sum = sum * 3 + v4 as u8 as u32;
    sum = sum * 5 - sum.swap_bytes();
    y0[[j, i]] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<2>(), args.a, args.b, args.n, args.view::<u32, 2>("x1"), args.view_mut::<u32, 2>("y0"), args.shape::<2>("local")),
        buffers: vec![
            Buffer { name: "x1", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
            Buffer { name: "y0", role: Role::Data, rank: 2, fields: vec![Field::Int(4)] },
            Buffer { name: "local", role: Role::Local, rank: 2, fields: vec![Field::Int(4)] },
        ],
        rank: 2,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 4878,
        seed: 1264,
        launch: None,
    }
}
