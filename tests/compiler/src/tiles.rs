//! Kernels for what the loops over a tile do to several items at once.

use precast::prelude::*;

/// Every second row is followed by a gap of one element.
#[kernel]
pub fn fill_uneven_rows(it: Item<2>, value: u32, mut y: ViewMut<u32>) {
    let ([row, column], [_, width]) = (it.global_id(), it.range());
    y[row * width + row / 2 + column] = value;
}

/// No two items add to one element.
#[kernel]
pub fn add_atomically(it: Item<1>, x: &[f32], y: ViewMut<f32>) {
    for &term in x {
        y.atomic(it.global_id()).fetch_add(term);
    }
}

#[kernel(instances(T = [u8, u32, u64]))]
pub fn transpose<T: bytemuck::Pod>(it: Item<2>, a: View<T, 2>, mut b: ViewMut<T, 2>) {
    let [row, column] = it.global_id();
    b[[column, row]] = a[[row, column]];
}

/// Each item sums one column of `x`, which has a column for each.
#[kernel]
pub fn column_sums(it: Item<1>, x: View<u32>, mut sums: ViewMut<u32>) {
    let ([i], [columns]) = (it.global_id(), it.range());
    sums[i] = x.iter().skip(i).step_by(columns).sum();
}

/// Running an item twice would show.
#[kernel]
pub fn accumulate(it: Item<2>, x: View<u32, 2>, mut y: ViewMut<u32, 2>) {
    y[it.global_id()] += x[it.global_id()];
}

/// The places of `fixed` are known lane by lane, and those of `given` line up for some `mask`s.
#[kernel]
pub fn exchange(
    it: Item<1>,
    mask: usize,
    x: &[[u32; 2]],
    mut fixed: ViewMut<u32>,
    mut given: ViewMut<[u32; 2]>,
) {
    let [i] = it.global_id();
    let [first, second] = x[i ^ mask];
    fixed[i ^ 6] = first;
    given[i ^ (2 * mask)] = [second + 1, first * 3];
}

/// Its rows run as one if they follow each other in both views.
#[kernel]
pub fn add_block(it: Item<3>, x: View<u32, 3>, mut y: ViewMut<u32, 3>) {
    y[it.global_id()] += x[it.global_id()];
}

/// It ignores the last axis.
#[kernel(group = [2, 1])]
pub fn sort_rows(it: Item<2>, x: View<[u32; 5]>, mut y: ViewMut<[u32; 5]>) {
    let [row, _] = it.global_id();
    let mut own = x[row];
    for end in (1..own.len()).rev() {
        let greatest = (0..=end).max_by_key(|&k| own[k]).unwrap_or(0);
        own.swap(greatest, end);
    }
    y[row] = own;
}

/// Some of its constant indices lie before the first plane or past the last.
#[kernel]
pub fn wrapped_planes(it: Item<1>, x: View<u32, 2>, mut y: ViewMut<[u32; 4]>) {
    let [i] = it.global_id();
    y[i] = [(0, -1), (1, 1), (7, -2), (usize::MAX, 3)]
        .map(|(plane, by)| x.wrapped([plane, i], [by, by]));
}

/// The first row of each group goes to the group's row of `y`, whose pitch may be odd.
#[kernel(group = [2, 64])]
pub fn first_rows(it: Item<2>, x: View<f32, 2>, mut y: ViewMut<f32, 2>) {
    let [i, j] = it.global_id();
    if it.local_id()[0] == 0 {
        y[[it.group_id()[0], j]] = x[[i, j]];
    }
}
