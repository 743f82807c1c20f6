//! How much of the sun each point of a height field sees, by marching towards it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use precast::prelude::*;

const SUN: Vec3 = Vec3::new(0.8, 0.52, 0.3);
const HIGHEST: f32 = 24.0;
const SHARPNESS: f32 = 8.0;

#[kernel(float = "contract")]
pub fn shade(it: Item<2>, heights: View<f32, 2>, mut light: ViewMut<f32, 2>) {
    let at = it.global_id();
    light[at] = sunlight(heights, at);
}

#[inline]
pub fn sunlight(heights: View<f32, 2>, [y, x]: [usize; 2]) -> f32 {
    let start = Vec3::new(x as f32, y as f32, heights[[y, x]] + 0.1);
    let (mut distance, mut light) = (1.0_f32, 1.0_f32);
    while light > 0.0 {
        let point = start + SUN * distance;
        let Some(ground) = height_at(heights, point.xy()).filter(|_| point.z < HIGHEST) else {
            break;
        };
        let clearance = point.z - ground;
        light = light.min(SHARPNESS * clearance / distance);
        distance += (0.5 * clearance).max(1.0);
    }
    light.max(0.0)
}

/// `None` beyond the field's far sides.
#[inline]
fn height_at(heights: View<f32, 2>, point: Vec2) -> Option<f32> {
    let (x, y, within) = (point.x as usize, point.y as usize, point.fract());
    let last = *heights.get([y + 1, x + 1])?;
    let near = heights[[y, x]] * (1.0 - within.x) + heights[[y, x + 1]] * within.x;
    let far = heights[[y + 1, x]] * (1.0 - within.x) + last * within.x;
    Some(near + (far - near) * within.y)
}
