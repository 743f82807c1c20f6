// The ends of slice iterators are vectors of pointers, and LLVM 22 broke the code that compared them.

use precast::prelude::*;

#[kernel()]
fn random(it: Item<1>, x0: &[u32], x2: &[u32], mut y0: ViewMut<u32, 1>) {
    let [i] = it.global_id();
    let mut sum = x2[i];
    'v3: for v2 in x0[i..][..((sum & 7) as usize)].iter().map(|x| (*x) as u32) {
        'v5: for v4 in x0.windows(2).skip(1usize).take(((i as u64) & 7) as usize).map(|x| &x[1]).map(|x| (*x) as u32) {
            sum = sum * 3 + v4;
        }
        sum = sum * 3 + v2;
    }
    y0[i] = sum;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Launch, Role};
    Case {
        run: |device, args| random(device, args.range::<1>(), args.view::<u32, 1>("x0"), args.view::<u32, 1>("x2"), args.view_mut::<u32, 1>("y0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "x2", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(4)] },
        ],
        rank: 1,
        group: None,
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 1159,
        seed: 8974,
        launch: None,
    }
}
