//! Prices American puts by Crank and Nicolson's scheme, on a grid of the stock's logarithm.

use bytemuck::{Pod, Zeroable};
use precast::prelude::*;

const NODES: usize = 65;
const RATE: f32 = 0.04;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Put {
    pub spot: f32,
    pub strike: f32,
    pub years: f32,
    pub volatility: f32,
}

#[kernel(float = "contract")]
pub fn price_all(it: Item<1>, puts: &[Put], steps: u32, mut prices: ViewMut<f32>) {
    let [i] = it.global_id();
    prices[i] = price(puts[i], steps);
}

#[inline]
pub fn price(put: Put, steps: u32) -> f32 {
    let (dt, variance) = (put.years / steps as f32, put.volatility.powi(2));
    let dx = 8.0 * (variance * put.years).sqrt() / (NODES - 1) as f32;
    let (spread, drift) = (
        0.25 * dt * variance / (dx * dx),
        0.25 * dt * (RATE - 0.5 * variance) / dx,
    );
    let (below, above, own) = (
        spread - drift,
        spread + drift,
        2.0 * spread + 0.5 * dt * RATE,
    );
    let payoffs: [f32; NODES] = std::array::from_fn(|i| {
        let stock = put.spot * ((i as f32 - (NODES / 2) as f32) * dx).exp();
        (put.strike - stock).max(0.0)
    });
    // The elimination goes down from the top, and is the same in each step.
    let mut pivots = [0.0; NODES];
    for i in (1..NODES - 1).rev() {
        pivots[i] = 1.0 / (1.0 + own - above * below * pivots[i + 1]);
    }
    let (mut values, mut right) = (payoffs, [0.0; NODES]);
    for _ in 0..steps {
        for i in (1..NODES - 1).rev() {
            let explicit = below * values[i - 1] + (1.0 - own) * values[i] + above * values[i + 1];
            right[i] = (explicit + above * right[i + 1]) * pivots[i];
        }
        for i in 1..NODES - 1 {
            values[i] = (right[i] + below * pivots[i] * values[i - 1]).max(payoffs[i]);
        }
    }
    values[NODES / 2]
}
