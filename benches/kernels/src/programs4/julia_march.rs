//! The depth of a quaternion Julia set at each pixel, by an estimate of the distance to it.

use glam::{Vec3, Vec4};
use precast::prelude::*;

use crate::ray::Ray;

const SEED: Vec4 = Vec4::new(-0.291, -0.399, 0.339, 0.437);
const FAR: f32 = 5.0;

#[kernel(float = "fast")]
pub fn render(it: Item<2>, iterations: u32, mut image: ViewMut<f32, 2>) {
    let pixel = it.global_id();
    image[pixel] = depth(iterations, pixel, it.range());
}

#[inline]
pub fn depth(iterations: u32, pixel: [usize; 2], shape: [usize; 2]) -> f32 {
    let (ray, mut travelled) = (Ray::from_camera(pixel, shape), 1.5);
    for _ in 0..64 {
        let gap = distance(ray.at(travelled), iterations);
        travelled += gap;
        if gap < 2e-3 || travelled > FAR {
            break;
        }
    }
    travelled.min(FAR)
}

#[inline]
fn distance(point: Vec3, iterations: u32) -> f32 {
    let mut q = point.extend(0.0);
    let (mut size, mut slope) = (q.length_squared(), 1.0);
    for _ in 0..iterations {
        slope *= 4.0 * size;
        let twice = q * (2.0 * q.x);
        q = twice.with_x(twice.x - size) + SEED;
        size = q.length_squared();
        if size > 16.0 {
            break;
        }
    }
    0.25 * (size / slope).sqrt() * size.ln()
}
