//! Turns radiance into the bytes of a display: a vignette, a filmic curve, sRGB's encoding and dither.

use glam::{Vec2, Vec3};
use precast::prelude::*;

const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

#[kernel(float = "fast")]
pub fn develop(it: Item<2>, radiance: View<Vec3, 2>, mut image: ViewMut<[u8; 4], 2>) {
    let pixel = it.global_id();
    image[pixel] = colour(radiance, pixel);
}

#[inline]
pub fn colour(radiance: View<Vec3, 2>, [y, x]: [usize; 2]) -> [u8; 4] {
    let [h, w] = radiance.shape();
    let from_centre = Vec2::new(x as f32 / w as f32, y as f32 / h as f32) - 0.5;
    let light = radiance[[y, x]] * (1.0 - from_centre.length_squared());
    let filmic = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    let dither = f32::from(BAYER[y % 4][x % 4]) / 16.0;
    let [r, g, b] = filmic
        .to_array()
        .map(|c| (255.0 * encode(c) + dither) as u8);
    [r, g, b, 255]
}

#[inline]
fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 {
        12.92 * linear
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    }
}
