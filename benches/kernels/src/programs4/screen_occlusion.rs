//! Ambient occlusion from a depth buffer, with a spiral of samples that turns from pixel to pixel.

use glam::{Vec2, Vec3};
use precast::prelude::*;

/// In pixels, at a depth of 1.
const RADIUS: f32 = 60.0;
const PIXEL: f32 = 1.0 / 400.0;

#[kernel(float = "fast")]
pub fn shade(it: Item<2>, depths: View<f32, 2>, spiral: &[Vec2], mut light: ViewMut<f32, 2>) {
    let pixel = it.global_id();
    light[pixel] = openness(depths, spiral, pixel);
}

#[inline]
pub fn openness(depths: View<f32, 2>, spiral: &[Vec2], [y, x]: [usize; 2]) -> f32 {
    let [h, w] = depths.shape().map(|length| length as i32);
    let position = |x: i32, y: i32| {
        let depth = depths[[y.clamp(0, h - 1) as usize, x.clamp(0, w - 1) as usize]];
        Vec3::new((x - w / 2) as f32 * PIXEL, (y - h / 2) as f32 * PIXEL, 1.0) * depth
    };
    let (x, y) = (x as i32, y as i32);
    let centre = position(x, y);
    let normal = (position(x, y + 1) - centre)
        .cross(position(x + 1, y) - centre)
        .normalize();
    let turn = Vec2::from_angle(((3 * x + 5 * y) & 15) as f32 * 0.39) * (RADIUS / centre.z);
    let occlusion = spiral.iter().map(|&tap| {
        let offset = turn.rotate(tap).as_ivec2();
        let towards = position(x + offset.x, y + offset.y) - centre;
        (towards.dot(normal) - 0.01).max(0.0) / (towards.length_squared() + 0.01)
    });
    (1.0 - 0.3 * occlusion.sum::<f32>() / spiral.len() as f32).max(0.0)
}
