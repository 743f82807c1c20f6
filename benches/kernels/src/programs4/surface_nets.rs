//! The vertex of each cell that a surface cuts: the mean of the points at which it crosses the edges.

use glam::Vec3;
use precast::prelude::*;

/// Other cells get the origin.
#[kernel(float = "contract")]
pub fn place(it: Item<3>, field: View<f32, 3>, mut vertices: ViewMut<Vec3, 3>) {
    let cell = it.global_id();
    vertices[cell] = vertex(field, cell).unwrap_or(Vec3::ZERO);
}

#[inline]
pub fn vertex(field: View<f32, 3>, [z, y, x]: [usize; 3]) -> Option<Vec3> {
    let values: [f32; 8] = std::array::from_fn(|c| field[[z + c / 4, y + c / 2 % 2, x + c % 2]]);
    let inside = values.iter().filter(|&&value| value < 0.0).count();
    if inside == 0 || inside == 8 {
        return None;
    }
    let corner = |c: usize| Vec3::new((c % 2) as f32, (c / 2 % 2) as f32, (c / 4) as f32);
    let (mut sum, mut crossings) = (Vec3::ZERO, 0);
    for from in 0..8 {
        for to in [1, 2, 4].map(|axis| from | axis) {
            if to != from && (values[from] < 0.0) != (values[to] < 0.0) {
                let share = values[from] / (values[from] - values[to]);
                sum += corner(from).lerp(corner(to), share);
                crossings += 1;
            }
        }
    }
    Some(Vec3::new(x as f32, y as f32, z as f32) + sum / crossings as f32)
}
