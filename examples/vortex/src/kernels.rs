//! The box is periodic. Velocity component `c` of a cell lies on the cell's lower face along axis
//! `c`, and the pressure at its centre. A velocity is indexed by component and then by cell.

use precast::prelude::*;

type Cell = [usize; 3];
type Offset = [isize; 3];

const HERE: Offset = [0; 3];

fn moved(mut offset: Offset, axis: usize, by: isize) -> Offset {
    offset[axis] += by;
    offset
}

fn component(u: View<f32, 4>, c: usize, cell: Cell, by: Offset) -> f32 {
    u.row(c).wrapped(cell, by)
}

/// The value on the face between `values[1]` and `values[2]`, by a parabola through the two values
/// upwind of it and the one downwind.
fn quick(speed: f32, values: [f32; 4]) -> f32 {
    let [a, b, c, d] = values;
    let [far, near, downwind] = if speed > 0.0 { [a, b, c] } else { [d, c, b] };
    (6.0 * near + 3.0 * downwind - far) / 8.0
}

/// What convection and diffusion add to component `C` in unit time, times the cell's width.
/// `diffusion` is the viscosity over that width.
fn tendency<const C: usize>(u: View<f32, 4>, cell: Cell, diffusion: f32) -> f32 {
    let mut sum = 0.0;
    for axis in 0..3 {
        let line = [-2, -1, 0, 1, 2].map(|by| component(u, C, cell, moved(HERE, axis, by)));
        // Through the lower face of the component's own volume, or with 1 the upper.
        let flux = |side: usize| {
            let face = moved(HERE, axis, side as isize);
            let speed = 0.5
                * (component(u, axis, cell, face) + component(u, axis, cell, moved(face, C, -1)));
            let values = [0, 1, 2, 3].map(|n| line[side + n]);
            speed * quick(speed, values) - diffusion * (values[2] - values[1])
        };
        sum += flux(0) - flux(1);
    }
    sum
}

/// The coefficients of a stage of a Runge-Kutta method.
#[derive(Clone, Copy, precast::Plain)]
pub struct Stage {
    /// The time step over the cell's width.
    pub step: f32,
    /// The viscosity over the cell's width.
    pub diffusion: f32,
    /// The weight of the velocity at the start of the time step.
    pub kept: f32,
}

/// An Euler step from `u` without the pressure, blended with `start`.
#[kernel(float = "contract")]
pub fn convect_and_diffuse(
    it: Item<3>,
    stage: Stage,
    start: View<f32, 4>,
    u: View<f32, 4>,
    mut next: ViewMut<f32, 4>,
) {
    let (cell @ [k, j, i], diffusion) = (it.global_id(), stage.diffusion);
    let tendencies = [
        tendency::<0>(u, cell, diffusion),
        tendency::<1>(u, cell, diffusion),
        tendency::<2>(u, cell, diffusion),
    ];
    for (c, tendency) in tendencies.into_iter().enumerate() {
        let at = [c, k, j, i];
        next[at] = stage.kept * start[at] + (1.0 - stage.kept) * (u[at] + stage.step * tendency);
    }
}

/// What flows out of each cell.
#[kernel]
pub fn divergence(it: Item<3>, u: View<f32, 4>, mut out: ViewMut<f32, 3>) {
    let cell = it.global_id();
    let along = |c| component(u, c, cell, moved(HERE, c, 1)) - component(u, c, cell, HERE);
    out[cell] = along(0) + along(1) + along(2);
}

/// Multiplies along the first axis by a matrix, and makes that axis the last. Three of these
/// transform every axis, and leave them in their order.
#[kernel(float = "contract")]
pub fn transform(it: Item<3>, matrix: View<f32, 2>, x: View<f32, 3>, mut out: ViewMut<f32, 3>) {
    let at @ [j, i, mode] = it.global_id();
    out[at] = (0..x.shape()[0])
        .map(|k| x[[k, j, i]] * matrix[[k, mode]])
        .sum();
}

/// Divides each mode by the Laplacian's eigenvalue, which is the sum of those of its axes.
#[kernel]
pub fn invert_laplacian(it: Item<3>, eigenvalues: &[f32], mut modes: ViewMut<f32, 3>) {
    let mode = it.global_id();
    let eigenvalue: f32 = mode.map(|m| eigenvalues[m]).iter().sum();
    modes[mode] = if eigenvalue == 0.0 {
        0.0
    } else {
        modes[mode] / eigenvalue
    };
}

#[kernel]
pub fn subtract_gradient(it: Item<3>, pressure: View<f32, 3>, mut u: ViewMut<f32, 4>) {
    let cell @ [k, j, i] = it.global_id();
    for c in 0..3 {
        u[[c, k, j, i]] -= pressure[cell] - pressure.wrapped(cell, moved(HERE, c, -1));
    }
}

#[kernel]
pub fn sum_squares(it: Item<1>, x: &[f32], mut total: Sum<f64>) {
    let [i] = it.global_id();
    total.combine(f64::from(x[i]).powi(2));
}
