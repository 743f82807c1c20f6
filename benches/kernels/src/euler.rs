//! The 3-D Euler equations at one point. The DGSEM kernels and their plain loops share this.

use std::array;

/// The conserved variables: density, three momenta and total energy.
pub const VARIABLES: usize = 5;
/// The primitive variables: density, three velocities, pressure and total energy per mass.
pub const PRIMITIVES: usize = 6;

const GAMMA_MINUS_ONE: f64 = 0.4;

#[inline]
pub fn primitives([density, m1, m2, m3, energy]: [f64; VARIABLES]) -> [f64; PRIMITIVES] {
    let volume = 1.0 / density;
    let (v1, v2, v3) = (m1 * volume, m2 * volume, m3 * volume);
    let pressure = GAMMA_MINUS_ONE * (energy - 0.5 * (m1 * v1 + m2 * v2 + m3 * v3));
    [density, v1, v2, v3, pressure, energy * volume]
}

/// The flux in each direction.
#[inline]
pub fn fluxes(conserved: [f64; VARIABLES]) -> [[f64; VARIABLES]; 3] {
    let [_, m1, m2, m3, energy] = conserved;
    let [_, v1, v2, v3, p, _] = primitives(conserved);
    [
        [m1, m1 * v1 + p, m1 * v2, m1 * v3, (energy + p) * v1],
        [m2, m2 * v1, m2 * v2 + p, m2 * v3, (energy + p) * v2],
        [m3, m3 * v1, m3 * v2, m3 * v3 + p, (energy + p) * v3],
    ]
}

/// Kennedy and Gruber's flux between two points.
#[inline]
pub fn two_point_flux(
    direction: usize,
    a: [f64; PRIMITIVES],
    b: [f64; PRIMITIVES],
) -> [f64; VARIABLES] {
    let [density, v1, v2, v3, p, energy] = array::from_fn(|v| 0.5 * (a[v] + b[v]));
    let normal = [v1, v2, v3][direction];
    let mass = density * normal;
    let mut flux = [
        mass,
        mass * v1,
        mass * v2,
        mass * v3,
        mass * energy + p * normal,
    ];
    flux[1 + direction] += p;
    flux
}
