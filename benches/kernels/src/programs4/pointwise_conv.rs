//! A network's layer that mixes each pixel's 8-bit channels, and scales the sums back to 8 bits in fixed point.

use precast::prelude::*;

/// A row of `weights` makes one output channel.
#[kernel]
pub fn mix(
    it: Item<2>,
    input: View<u8, 2>,
    weights: View<i8, 2>,
    biases: &[i32],
    multipliers: &[i32],
    mut output: ViewMut<u8, 2>,
) {
    let [pixel, channel] = it.global_id();
    output[[pixel, channel]] = level(
        input.row(pixel),
        weights.row(channel),
        biases[channel],
        multipliers[channel],
    );
}

#[inline]
pub fn level(input: View<u8>, weights: View<i8>, bias: i32, multiplier: i32) -> u8 {
    let products = input
        .iter()
        .zip(weights)
        .map(|(&x, &w)| i32::from(x) * i32::from(w));
    let sum = bias + products.sum::<i32>();
    ((sum * multiplier + (1 << 15)) >> 16).clamp(0, 255) as u8
}
