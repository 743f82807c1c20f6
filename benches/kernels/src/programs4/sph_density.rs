//! The density at each particle of a fluid, from its neighbours in a grid of cells.

use glam::Vec3;
use precast::prelude::*;

/// Cells are one unit wide, as is the reach of a particle. The particles are sorted by cell, and
/// none lies in the outermost ones. `starts` has each cell's first particle.
#[kernel(float = "fast")]
pub fn smooth(
    it: Item<1>,
    positions: &[Vec3],
    starts: &[u32],
    side: usize,
    mut densities: ViewMut<f32>,
) {
    let [i] = it.global_id();
    densities[i] = density(positions, starts, side, positions[i]);
}

#[inline]
pub fn density(positions: &[Vec3], starts: &[u32], side: usize, own: Vec3) -> f32 {
    let [x, y, z] = own.to_array().map(|coordinate| coordinate as usize);
    let mut sum = 0.0;
    for z in z - 1..=z + 1 {
        for y in y - 1..=y + 1 {
            let middle = (z * side + y) * side + x;
            let (first, end) = (starts[middle - 1], starts[middle + 2]);
            for other in &positions[first as usize..end as usize] {
                let overlap = 1.0 - own.distance_squared(*other);
                if overlap > 0.0 {
                    sum += overlap.powi(3);
                }
            }
        }
    }
    sum
}
