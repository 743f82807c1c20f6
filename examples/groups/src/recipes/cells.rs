//! A group for each cell of a mesh, and an item for each of its nodes.

use precast::prelude::*;

pub const SIDE: usize = 8;

/// Each cell's nodes, and the matrix that differentiates along a line of them.
#[derive(Clone, Copy, precast::Args)]
pub struct Field<'a> {
    pub values: View<'a, f32, 3>,
    pub derivative: View<'a, f32, 2>,
}

#[kernel(group = [1, SIDE, SIDE])]
pub fn laplacian(
    it: Item<3>,
    u: Field,
    mut out: ViewMut<f32, 3>,
    #[local(2, SIDE, SIDE)] mut slopes: ViewMut<f32, 3>,
) {
    let ([cell, ..], [_, y, x]) = (it.group_id(), it.local_id());
    let (nodes, d) = (u.values.row(cell), u.derivative);
    slopes[[0, y, x]] = (0..SIDE).map(|k| d[[k, y]] * nodes[[k, x]]).sum();
    slopes[[1, y, x]] = (0..SIDE).map(|k| d[[k, x]] * nodes[[y, k]]).sum();
    it.barrier();
    let term = |k| d[[k, y]] * slopes[[0, k, x]] + d[[k, x]] * slopes[[1, y, k]];
    out[[cell, y, x]] = (0..SIDE).map(term).sum();
}
