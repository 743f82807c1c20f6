//! The rest of a Runge-Kutta stage.

use precast::prelude::*;

use crate::mesh::{Element, SIDE, along, coordinate};
use crate::physics::{Real, State};

/// Adds the fluxes through the faces of a periodic mesh with `n` elements a side. The range is the
/// elements, by their nodes.
#[kernel(float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true]))]
pub fn add_surfaces<T: Real, const D: usize, const LAST: bool>(
    it: Item<2>,
    n: u32,
    scale: T,
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let [index, node] = it.global_id();
    let element = Element::<D, LAST>(index);
    for direction in 0..D {
        let is_upper = match coordinate(node, direction) {
            0 => false,
            i if i == SIDE - 1 => true,
            _ => continue,
        };
        let stride = n.pow(direction as u32);
        let position = index as u32 / stride % n;
        let next = (position + if is_upper { 1 } else { n - 1 }) % n;
        let neighbour =
            Element::<D, LAST>((index as u32 - position * stride + next * stride) as usize);
        let (own, other) = (
            element.read(u, node),
            neighbour.read(
                u,
                along(node, direction, if is_upper { 0 } else { SIDE - 1 }),
            ),
        );
        let (below, above, scale): (State<T, D>, _, _) = if is_upper {
            (own, other, -scale)
        } else {
            (other, own, scale)
        };
        element.add(&mut du, node, below.surface_flux(above, direction) * scale);
    }
}

/// Williamson's form of a stage. It treats all numbers of a field alike, so it takes them flat.
#[kernel(float = "contract", instances(T = [f32, f64]))]
pub fn update<T: Real>(
    it: Item<1>,
    kept: T,
    step: T,
    du: &[T],
    mut slope: ViewMut<T>,
    mut u: ViewMut<T>,
) {
    let [i] = it.global_id();
    slope[i] = kept * slope[i] + du[i];
    u[i] = u[i] + step * slope[i];
}
