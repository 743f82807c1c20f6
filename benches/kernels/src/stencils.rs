//! The 7-point Laplacian on the interior of an array, launched in several ways.

use precast::prelude::*;

fn laplacian([k, j, i]: [usize; 3], x: impl Fn([usize; 3]) -> f32) -> f32 {
    x([k, j, i - 1])
        + x([k, j, i + 1])
        + x([k, j - 1, i])
        + x([k, j + 1, i])
        + x([k - 1, j, i])
        + x([k + 1, j, i])
        - 6.0 * x([k, j, i])
}

/// Padding never runs, so this also serves ranges that the groups don't tile.
#[kernel(group = [1, 1, 64], float = "contract")]
pub fn stencil7(it: Item<3>, x: View<f32, 3>, mut r: ViewMut<f32, 3>) {
    let at = it.global_id();
    r[at] = laplacian(at, |at| x[at]);
}

/// The same with the group shape left to the runtime.
#[kernel(float = "contract")]
pub fn stencil7_free(it: Item<3>, x: View<f32, 3>, mut r: ViewMut<f32, 3>) {
    let at = it.global_id();
    r[at] = laplacian(at, |at| x[at]);
}

/// The same for a range that is rounded up along the last axis, as OpenCL needs it.
#[kernel(group = [1, 1, 64], float = "contract")]
pub fn stencil7_guarded(it: Item<3>, x: View<f32, 3>, mut r: ViewMut<f32, 3>) {
    let at = it.global_id();
    if at[2] < x.shape()[2] - 1 {
        r[at] = laplacian(at, |at| x[at]);
    }
}
