//! Carries particles along the curl of two octaves of value noise.

use glam::{IVec2, Vec2};
use precast::prelude::*;

const STEP: f32 = 0.02;

#[kernel(float = "contract")]
pub fn advect(it: Item<1>, old: &[Vec2], steps: u32, mut new: ViewMut<Vec2>) {
    let [i] = it.global_id();
    new[i] = carried(old[i], steps);
}

#[inline]
pub fn carried(start: Vec2, steps: u32) -> Vec2 {
    (0..steps).fold(start, |point, _| {
        let slope = gradient(point) + 0.5 * gradient(point * 2.0 + 17.0);
        point + slope.perp() * STEP
    })
}

#[inline]
fn gradient(point: Vec2) -> Vec2 {
    let (cell, t) = (point.floor().as_ivec2(), point - point.floor());
    let [a, b, c, d] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|to| value(cell + to));
    let (blend, rate) = (t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t));
    let twist = a - b - c + d;
    rate * Vec2::new(b - a + twist * blend.y, c - a + twist * blend.x)
}

#[inline]
fn value(corner: IVec2) -> f32 {
    let hash =
        (corner.x as u32).wrapping_mul(0x8da6_b343) ^ (corner.y as u32).wrapping_mul(0xd816_3841);
    let hash = (hash ^ (hash >> 13)).wrapping_mul(0x85eb_ca6b);
    (hash >> 8) as f32 / (1 << 24) as f32
}
