//! One small kernel, with its parameters apart and in a struct, and a reduction.

use precast::prelude::*;

#[kernel]
pub fn affine(it: Item<1>, scale: f32, x: &[f32], offsets: &[f32], mut y: ViewMut<f32>) {
    let [i] = it.global_id();
    y[i] = scale * x[i] + offsets[i];
}

#[derive(Clone, Copy, precast::Args)]
pub struct Terms<'a> {
    pub scale: f32,
    pub x: &'a [f32],
    pub offsets: &'a [f32],
}

#[kernel]
pub fn affine_of(it: Item<1>, terms: Terms, mut y: ViewMut<f32>) {
    let [i] = it.global_id();
    y[i] = terms.scale * terms.x[i] + terms.offsets[i];
}

#[kernel]
pub fn halve(it: Item<2>, x: View<f32, 2>, mut y: ViewMut<f32, 2>) {
    y[it.global_id()] = 0.5 * x[it.global_id()];
}

#[kernel]
pub fn dot(it: Item<1>, a: &[f32], b: &[f32], mut total: Sum<f32>) {
    let [i] = it.global_id();
    total.combine(a[i] * b[i]);
}
