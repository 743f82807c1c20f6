//! The kernels of the heat equation. `build.rs` compiles them, and `#[kernel]` turns each into a
//! function that takes a device and a range in place of the `Item`.

use precast::prelude::*;

/// The centre and radius of each hot ball, in a box whose sides are 1 long.
const BALLS: [([f32; 3], f32); 3] = [
    ([0.5, 0.36, 0.34], 0.22),
    ([0.5, 0.70, 0.66], 0.16),
    ([0.5, 0.28, 0.76], 0.11),
];

/// Sets the temperature to 1 inside the balls and 0 elsewhere. `u` is the box from `first_plane` on.
#[kernel]
pub fn initialise(it: Item<3>, first_plane: usize, mut u: ViewMut<f32, 3>) {
    let cell @ [plane, row, col] = it.global_id();
    let [z, y, x] = [first_plane + plane, row, col].map(|i| i as f32 / (u.shape()[2] - 1) as f32);
    let hot = BALLS.iter().any(|&([cz, cy, cx], radius)| {
        (z - cz).powi(2) + (y - cy).powi(2) + (x - cx).powi(2) < radius * radius
    });
    u[cell] = if hot { 1.0 } else { 0.0 };
}

/// One explicit time step. `alpha` is diffusivity × time step / cell size², stable up to 1/6.
#[kernel]
pub fn diffuse(it: Item<3>, alpha: f32, u: View<f32, 3>, mut next: ViewMut<f32, 3>) {
    let [z, y, x] = it.global_id();
    let neighbours = u[[z, y, x - 1]]
        + u[[z, y, x + 1]]
        + u[[z, y - 1, x]]
        + u[[z, y + 1, x]]
        + u[[z - 1, y, x]]
        + u[[z + 1, y, x]];
    next[[z, y, x]] = u[[z, y, x]] + alpha * (neighbours - 6.0 * u[[z, y, x]]);
}

/// Draws a plane: black at temperature 0, then red and yellow, and white at 1.
#[kernel]
pub fn colour_slice(it: Item<2>, plane: View<f32, 2>, mut image: ViewMut<[u8; 3], 2>) {
    let ([row, col], [height, width]) = (it.global_id(), it.range());
    let [ny, nx] = plane.shape();
    let temperature = plane[[row * ny / height, col * nx / width]];
    // A cast to `u8` saturates, so each channel rises over its own third of the scale.
    image[[row, col]] = [0.0, 1.0, 2.0].map(|third| ((3.0 * temperature - third) * 255.0) as u8);
}
