//! The Python module `smoothing`. `pip install ./examples/python` builds and installs it.

// Kernels need no Python, so the device's build leaves it out.
#[cfg(all(feature = "bindings", not(precast_device)))]
mod bindings;

use precast::prelude::*;

/// Sets each point to the mean of its neighbours. A column of `neighbours` has a point's, so that
/// adjacent items read adjacent indices.
#[kernel]
pub fn average(
    it: Item<1>,
    values: &[f32],
    neighbours: View<u32, 2>,
    mut out: ViewMut<f32>,
    mut change: Max<f32>,
) {
    let ([i], [count, _]) = (it.global_id(), neighbours.shape());
    let sum: f32 = (0..count)
        .map(|k| values[neighbours[[k, i]] as usize])
        .sum();
    let mean = sum / count as f32;
    out[i] = mean;
    change.combine((mean - values[i]).abs());
}
