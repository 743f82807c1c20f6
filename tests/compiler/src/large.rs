//! Kernels that are large enough for the compiler to treat them differently.

use precast::prelude::*;

macro_rules! four_times {
    ($step:expr) => {{
        $step;
        $step;
        $step;
        $step;
    }};
}

/// Each item takes its own way through 80 branches. Where it skips one, the addresses in it would
/// be out of bounds. `places` gives each item an element of `bytes`.
#[kernel]
pub fn many_branches(
    it: Item<1>,
    x: &[u32],
    places: &[u32],
    mut words: ViewMut<u32>,
    mut bytes: ViewMut<u8>,
) {
    let [i] = it.global_id();
    let (mut state, place) = (x[i], places[i] as usize);
    let mut step = || {
        state = state.wrapping_mul(0x9e37_79b9).rotate_left(9);
        let at = state as usize % (2 * x.len().next_power_of_two());
        if at < x.len() {
            state ^= x[at].wrapping_add(words[i]);
            words[i] = state;
            bytes[place] ^= state as u8;
        }
    };
    four_times!(four_times!({
        step();
        four_times!(step());
    }));
}

/// Once one of the 128 loops is empty, so are all that follow, and LLVM gives each a way past them.
#[kernel]
pub fn many_loops(it: Item<1>, x: &[f32], mut y: ViewMut<f32>) {
    let (mut sum, mut weight, mut start) = (0.0, y[it.global_id()], 0);
    let mut step = || {
        for at in start..x.len() {
            sum = sum * 0.5 + x[x.len() - 1 - at] * weight;
        }
        (weight, start) = (weight - sum * 0.001, start + 1);
    };
    four_times!(four_times!(four_times!({
        step();
        step();
    })));
    y[it.global_id()] = sum + weight;
}
