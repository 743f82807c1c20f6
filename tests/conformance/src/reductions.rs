use bytemuck::{Pod, Zeroable};
use precast::Operator;
use precast::prelude::*;

#[kernel]
pub fn dot(it: Item<1>, a: &[f32], b: &[f32], mut total: Sum<f32>) {
    let [i] = it.global_id();
    total.combine(a[i] * b[i]);
}

#[kernel]
pub fn sum_of_box(it: Item<3>, a: View<f32, 3>, mut total: Sum<f32>) {
    total.combine(a[it.global_id()]);
}

/// Items combine different numbers of values, and some return first.
#[kernel]
pub fn ragged(
    it: Item<1>,
    x: &[u32],
    mut total: Sum<f64>,
    mut count: Sum<u64>,
    mut least: Min<i16>,
) {
    let [i] = it.global_id();
    if x[i].is_multiple_of(7) {
        return;
    }
    for k in 0..x[i] % 5 {
        total.combine(f64::from(x[i] + k) / 3.0);
        count.combine(1);
    }
    least.combine(x[i] as i16 - 500);
}

/// It combines on both sides of a barrier.
#[kernel(group = [64], partial_groups)]
pub fn neighbours(
    it: Item<1>,
    x: &[f32],
    #[local(64)] mut tile: ViewMut<f32>,
    mut total: Sum<f32>,
) {
    let ([i], [own]) = (it.global_id(), it.local_id());
    tile[own] = x[i];
    total.combine(x[i]);
    it.barrier();
    total.combine(tile[(own + 1) % 64]);
}

#[kernel]
pub fn leaders(it: Item<2>, mut count: Sum<u32>) {
    if it.local_linear_id() == 0 {
        count.combine(1);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Best {
    pub value: f32,
    pub index: u32,
}

pub struct ArgMax;

impl Operator<Best> for ArgMax {
    const NEUTRAL: Best = Best {
        value: f32::NEG_INFINITY,
        index: u32::MAX,
    };

    fn apply(a: Best, b: Best) -> Best {
        let is_better = b.value > a.value || (b.value == a.value && b.index < a.index);
        if is_better { b } else { a }
    }
}

#[kernel]
pub fn arg_max(it: Item<1>, x: &[f32], mut best: Reduce<Best, ArgMax>) {
    let [i] = it.global_id();
    best.combine(Best {
        value: x[i],
        index: i as u32,
    });
}

pub struct AddEach;

impl Operator<[u32; 10]> for AddEach {
    const NEUTRAL: [u32; 10] = [0; 10];

    fn apply(a: [u32; 10], b: [u32; 10]) -> [u32; 10] {
        core::array::from_fn(|k| a[k] + b[k])
    }
}

#[kernel]
pub fn digits(it: Item<1>, x: &[u32], mut counts: Reduce<[u32; 10], AddEach>) {
    let mut own = [0; 10];
    own[x[it.global_id()[0]] as usize % 10] = 1;
    counts.combine(own);
}

#[kernel]
pub fn divide(it: Item<1>, by: &[f32], mut x: ViewMut<f32>) {
    x[it.global_id()] /= by[0];
}
