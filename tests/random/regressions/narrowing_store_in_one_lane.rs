// On x86-64-v4, LLVM 22 stored the whole wide element where a constant mask leaves one lane of a truncation.

use precast::prelude::*;

#[kernel(group = [1], sub_group = 8)]
fn random(it: Item<1>, x0: &[u16], mut y0: ViewMut<u16, 1>) {
    let [i] = it.global_id();
    let v1 = it.sub_group().shuffle(x0[i] as f64, i);
    y0[i] = (v1 * 0.1).to_bits() as u16;
}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {
    use harness::{Buffer, Case, Field, Role};
    Case {
        run: |device, args| random(device, args.range::<1>(), args.view::<u16, 1>("x0"), args.view_mut::<u16, 1>("y0")),
        buffers: vec![
            Buffer { name: "x0", role: Role::Data, rank: 1, fields: vec![Field::Int(2)] },
            Buffer { name: "y0", role: Role::Data, rank: 1, fields: vec![Field::Int(2)] },
        ],
        rank: 1,
        group: Some(vec![1]),
        starts_anywhere: false,
        may_diverge: false,
        is_inexact: false,
        most_items: 6000,
        seed: 500221,
        launch: None,
    }
}
