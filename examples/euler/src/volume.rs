//! Nine ways to compute the volume term. The range is the elements, by the items of one.
//!
//! Each sets `du` to the sum, over the directions and the nodes of a line, of the matrix's entry
//! times a flux. In the weak form that is the other node's flux. In flux differencing it is the flux
//! between the two, which is symmetric, and the matrix's diagonal is zero.

#![expect(clippy::needless_range_loop, reason = "the counters name nodes too")]

use std::array;

use precast::prelude::*;

use crate::mesh::{Element, Matrix, SIDE, WEIGHTS, along, coordinate, derivative, nodes};
use crate::physics::{Real, State, real};

/// What the kernel of this name takes, for elements of this width.
pub fn matrix<T: Real>(kernel: &str, width: f64) -> Matrix<T> {
    let entry = |i: usize, j: usize| match kernel.starts_with("weak") {
        true => derivative(j, i) * WEIGHTS[j] / WEIGHTS[i],
        false if i == j => 0.0,
        false => -2.0 * derivative(i, j),
    };
    array::from_fn(|i| array::from_fn(|j| real(entry(i, j) * 2.0 / width)))
}

/// States in local memory, by the element's place in the group, a slot, the variable and the node.
struct Shelf<'a, 'b, T> {
    memory: &'a mut ViewMut<'b, T, 4>,
    place: usize,
}

impl<T: Real> Shelf<'_, '_, T> {
    fn put<const D: usize>(&mut self, slot: usize, node: usize, state: State<T, D>) {
        state.for_each(|variable, x| self.memory[[self.place, slot, variable, node]] = x);
    }

    fn get<const D: usize>(&self, slot: usize, node: usize) -> State<T, D> {
        State::from_fn(|variable| self.memory[[self.place, slot, variable, node]])
    }
}

/// Over the lines through a node, in so many directions.
fn sum_over_lines<T: Real, const D: usize>(
    matrix: &[[T; SIDE]],
    node: usize,
    directions: usize,
    flux: impl Fn(usize, usize) -> State<T, D>,
) -> State<T, D> {
    let mut sum = State::zero();
    for direction in 0..directions {
        for other in 0..SIDE {
            sum = sum
                + flux(direction, along(node, direction, other))
                    * matrix[coordinate(node, direction)][other];
        }
    }
    sum
}

/// Hands what each node of an element gives to `add`, with the node that gets it.
fn scatter_weak<T: Real, const D: usize>(
    matrix: &[[T; SIDE]],
    u: impl Fn(usize) -> State<T, D>,
    mut add: impl FnMut(usize, State<T, D>),
) {
    for node in 0..nodes(D) {
        let own = u(node).primitive();
        for direction in 0..D {
            for (other, row) in matrix[..SIDE].iter().enumerate() {
                add(
                    along(node, direction, other),
                    own.flux(direction) * row[coordinate(node, direction)],
                );
            }
        }
    }
}

/// An item has a column along the last direction, and the group goes through the slabs across it.
/// With one buffer, a second barrier keeps the next slab from overwriting this one's fluxes.
fn weak_by_slabs<T: Real, const D: usize, const LAST: bool>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    du: &mut ViewMut<T, 3>,
    memory: &mut ViewMut<T, 4>,
    buffers: usize,
) {
    let ([element, _], [place, column]) = (it.global_id(), it.local_id());
    let (element, mut shelf, up) = (Element::<D, LAST>(element), Shelf { memory, place }, D - 1);
    let mut sums = [State::zero(); SIDE];
    for slab in 0..SIDE {
        let (own, first_slot) = (
            element.read(u, along(column, up, slab)).primitive(),
            slab % buffers * up,
        );
        (0..up)
            .for_each(|direction| shelf.put(first_slot + direction, column, own.flux(direction)));
        it.barrier();
        let within = sum_over_lines(matrix, column, up, |direction, other| {
            shelf.get(first_slot + direction, other)
        });
        for (other, sum) in sums.iter_mut().enumerate() {
            *sum = *sum + own.flux(up) * matrix[other][slab];
            if other == slab {
                *sum = *sum + within;
            }
        }
        if buffers == 1 {
            it.barrier();
        }
    }
    for (slab, sum) in sums.into_iter().enumerate() {
        element.write(du, along(column, up, slab), sum);
    }
}

/// An item for each element, which adds up in global memory.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, 1], float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, 1], float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_in_place<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let element = Element::<D, LAST>(it.global_id()[0]);
    (0..nodes(D)).for_each(|node| element.write(&mut du, node, State::zero()));
    scatter_weak(
        matrix,
        |node| element.read(u, node),
        |node, part| element.add(&mut du, node, part),
    );
}

/// An item for each element, which adds up in a private array.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, 1], float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, 1], float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_in_private<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let (element, mut sums) = (
        Element::<D, LAST>(it.global_id()[0]),
        [State::zero(); nodes(3)],
    );
    scatter_weak(
        matrix,
        |node| element.read(u, node),
        |node, part| sums[node] = sums[node] + part,
    );
    (0..nodes(D)).for_each(|node| element.write(&mut du, node, sums[node]));
}

/// An item for each node, which shares its fluxes.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D)], partial_groups, float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D)], partial_groups, float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_shared<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
    #[local(E, D, D + 2, nodes(D))] mut memory: ViewMut<T, 4>,
) {
    let (element, [place, node]) = (Element::<D, LAST>(it.global_id()[0]), it.local_id());
    let (own, mut shelf) = (
        element.read(u, node).primitive(),
        Shelf {
            memory: &mut memory,
            place,
        },
    );
    (0..D).for_each(|direction| shelf.put(direction, node, own.flux(direction)));
    it.barrier();
    let sum = sum_over_lines(matrix, node, D, |direction, other| {
        shelf.get(direction, other)
    });
    element.write(&mut du, node, sum);
}

/// An item for each node, which computes the others' fluxes again.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D)], float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D)], float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_recomputed<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let (element, [_, node]) = (Element::<D, LAST>(it.global_id()[0]), it.local_id());
    let flux = |direction, other| element.read(u, other).primitive().flux(direction);
    element.write(&mut du, node, sum_over_lines(matrix, node, D, flux));
}

/// An item for each column, with one buffer and two barriers a slab.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D - 1)], partial_groups, float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D - 1)], partial_groups, float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_one_buffer<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
    #[local(E, D - 1, D + 2, nodes(D - 1))] mut memory: ViewMut<T, 4>,
) {
    weak_by_slabs::<T, D, LAST>(it, matrix, u, &mut du, &mut memory, 1);
}

/// An item for each column, with two buffers and one barrier a slab.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D - 1)], partial_groups, float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D - 1)], partial_groups, float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn weak_two_buffers<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
    #[local(E, 2 * (D - 1), D + 2, nodes(D - 1))] mut memory: ViewMut<T, 4>,
) {
    weak_by_slabs::<T, D, LAST>(it, matrix, u, &mut du, &mut memory, 2);
}

/// An item for each element, which computes each pair's flux once.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, 1], float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, 1], float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn split_by_element<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let element = Element::<D, LAST>(it.global_id()[0]);
    (0..nodes(D)).for_each(|node| element.write(&mut du, node, State::zero()));
    for node in 0..nodes(D) {
        let own = element.read(u, node).primitive();
        for direction in 0..D {
            let i = coordinate(node, direction);
            for j in i + 1..SIDE {
                let other = along(node, direction, j);
                let flux = own.two_point_flux(element.read(u, other).primitive(), direction);
                element.add(&mut du, node, flux * matrix[i][j]);
                element.add(&mut du, other, flux * matrix[j][i]);
            }
        }
    }
}

/// An item for each node, so each pair's flux is computed twice.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D)], float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D)], float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn split_by_node<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
) {
    let (element, [_, node]) = (Element::<D, LAST>(it.global_id()[0]), it.local_id());
    let own = element.read(u, node).primitive();
    let flux = |direction, other| own.two_point_flux(element.read(u, other).primitive(), direction);
    element.write(&mut du, node, sum_over_lines(matrix, node, D, flux));
}

/// An item for each node, which computes the flux to the next node of each line, and for half
/// of them that to the one after. It gets the rest from the others.
#[cfg_attr(not(feature = "every-form"), kernel(group = [E, nodes(D)], partial_groups, float = "contract", instances(T = [f64], D = [2, 3], LAST = [false], E = [1])))]
#[cfg_attr(feature = "every-form", kernel(group = [E, nodes(D)], partial_groups, float = "contract", instances(T = [f32, f64], D = [2, 3], LAST = [false, true], E = [1, 4])))]
pub fn split_shared<T: Real, const D: usize, const LAST: bool, const E: usize>(
    it: Item<2>,
    matrix: &[[T; SIDE]],
    u: View<T, 3>,
    mut du: ViewMut<T, 3>,
    #[local(E, 2 * D, D + 2, nodes(D))] mut memory: ViewMut<T, 4>,
) {
    let (element, [place, node]) = (Element::<D, LAST>(it.global_id()[0]), it.local_id());
    let (own, mut shelf) = (
        element.read(u, node).primitive(),
        Shelf {
            memory: &mut memory,
            place,
        },
    );
    for direction in 0..D {
        let i = coordinate(node, direction);
        let flux = |j| {
            own.two_point_flux(
                element.read(u, along(node, direction, j)).primitive(),
                direction,
            )
        };
        shelf.put(2 * direction, node, flux((i + 1) % SIDE));
        if i < 2 {
            shelf.put(2 * direction + 1, node, flux(i + 2));
        }
    }
    it.barrier();
    let mut sum = State::zero();
    for direction in 0..D {
        let i = coordinate(node, direction);
        let [next, opposite, previous] = [1, 2, 3].map(|ahead| (i + ahead) % SIDE);
        for (j, slot, owner) in [(next, 0, i), (previous, 0, previous), (opposite, 1, i % 2)] {
            sum =
                sum + shelf.get(2 * direction + slot, along(node, direction, owner)) * matrix[i][j];
        }
    }
    element.write(&mut du, node, sum);
}
