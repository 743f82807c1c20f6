//! The volume terms of a discontinuous Galerkin spectral element method: one group an element,
//! and one item a node. Arrays are indexed by element, variable and node.

use std::array;

use precast::prelude::*;

use crate::euler::{PRIMITIVES, VARIABLES, fluxes, primitives, two_point_flux};

/// The nodes of an element: four in each direction.
pub const NODES: usize = 64;

#[kernel(group = [NODES], float = "contract")]
pub fn dgsem_weak(
    it: Item<1>,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    mut du: ViewMut<f64, 3>,
    #[local(3, VARIABLES, NODES)] mut flux: ViewMut<f64, 3>,
) {
    weak_form(it, Node::of_flat(it), u, derivative, &mut du, &mut flux);
}

#[kernel(group = [4, 4, 4], float = "contract")]
pub fn dgsem_weak_cube(
    it: Item<3>,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    mut du: ViewMut<f64, 3>,
    #[local(3, VARIABLES, NODES)] mut flux: ViewMut<f64, 3>,
) {
    weak_form(it, Node::of_cube(it), u, derivative, &mut du, &mut flux);
}

#[kernel(group = [NODES], float = "contract")]
pub fn dgsem_fluxdiff(
    it: Item<1>,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    mut du: ViewMut<f64, 3>,
    #[local(PRIMITIVES, NODES)] mut states: ViewMut<f64, 2>,
) {
    flux_differencing(it, Node::of_flat(it), u, derivative, &mut du, &mut states);
}

#[kernel(group = [4, 4, 4], float = "contract")]
pub fn dgsem_fluxdiff_cube(
    it: Item<3>,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    mut du: ViewMut<f64, 3>,
    #[local(PRIMITIVES, NODES)] mut states: ViewMut<f64, 2>,
) {
    flux_differencing(it, Node::of_cube(it), u, derivative, &mut du, &mut states);
}

#[derive(Clone, Copy)]
struct Node {
    element: usize,
    /// Its place in the element.
    index: usize,
    /// The same place as `[i, j, k]`, of which `i` is the fastest.
    coordinates: [usize; 3],
}

impl Node {
    fn of_flat(it: Item<1>) -> Self {
        let ([element], [index]) = (it.group_id(), it.local_id());
        let coordinates = [index % 4, index / 4 % 4, index / 16];
        Self {
            element,
            index,
            coordinates,
        }
    }

    fn of_cube(it: Item<3>) -> Self {
        let ([_, _, element], [k, j, i]) = (it.group_id(), it.local_id());
        Self {
            element,
            index: node_index(i, j, k),
            coordinates: [i, j, k],
        }
    }

    fn conserved(self, u: View<f64, 3>) -> [f64; VARIABLES] {
        array::from_fn(|v| u[[self.element, v, self.index]])
    }
}

fn node_index(i: usize, j: usize, k: usize) -> usize {
    i + 4 * j + 16 * k
}

fn weak_form<const N: usize>(
    it: Item<N>,
    node: Node,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    du: &mut ViewMut<f64, 3>,
    flux: &mut ViewMut<f64, 3>,
) {
    let own = fluxes(node.conserved(u));
    for direction in 0..3 {
        for v in 0..VARIABLES {
            flux[[direction, v, node.index]] = own[direction][v];
        }
    }
    it.barrier();
    let [i, j, k] = node.coordinates;
    for v in 0..VARIABLES {
        let mut sum = 0.0;
        for l in 0..4 {
            sum += derivative[i][l] * flux[[0, v, node_index(l, j, k)]]
                + derivative[j][l] * flux[[1, v, node_index(i, l, k)]]
                + derivative[k][l] * flux[[2, v, node_index(i, j, l)]];
        }
        du[[node.element, v, node.index]] = sum;
    }
}

#[expect(clippy::needless_range_loop, reason = "the counters index views too")]
fn flux_differencing<const N: usize>(
    it: Item<N>,
    node: Node,
    u: View<f64, 3>,
    derivative: &[[f64; 4]],
    du: &mut ViewMut<f64, 3>,
    states: &mut ViewMut<f64, 2>,
) {
    let own = primitives(node.conserved(u));
    for v in 0..PRIMITIVES {
        states[[v, node.index]] = own[v];
    }
    it.barrier();
    let mut sums = [0.0; VARIABLES];
    let mut add_flux = |direction, other, weight: f64| {
        let flux = two_point_flux(direction, own, array::from_fn(|v| states[[v, other]]));
        for v in 0..VARIABLES {
            sums[v] += weight * flux[v];
        }
    };
    let [i, j, k] = node.coordinates;
    for l in 0..4 {
        add_flux(0, node_index(l, j, k), derivative[i][l]);
        add_flux(1, node_index(i, l, k), derivative[j][l]);
        add_flux(2, node_index(i, j, l), derivative[k][l]);
    }
    for v in 0..VARIABLES {
        du[[node.element, v, node.index]] = sums[v];
    }
}
