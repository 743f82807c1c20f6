//! Kernels whose cost is arithmetic. The plain Rust loops call the same public helpers.

use precast::prelude::*;

#[kernel(float = "contract")]
pub fn exp_f64(it: Item<1>, x: &[f64], mut out: ViewMut<f64>) {
    let [i] = it.global_id();
    out[i] = x[i].exp();
}

#[kernel(float = "contract")]
pub fn sin_f64(it: Item<1>, x: &[f64], mut out: ViewMut<f64>) {
    let [i] = it.global_id();
    out[i] = x[i].sin();
}

#[kernel(float = "contract")]
pub fn black_scholes(
    it: Item<1>,
    spot: &[f32],
    strike: &[f32],
    years: &[f32],
    rate: f32,
    volatility: f32,
    mut call: ViewMut<f32>,
) {
    let [i] = it.global_id();
    call[i] = call_price(spot[i], strike[i], years[i], rate, volatility);
}

/// The price of a European call.
#[inline]
pub fn call_price(spot: f32, strike: f32, years: f32, rate: f32, volatility: f32) -> f32 {
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + (rate + 0.5 * volatility * volatility) * years) / spread;
    spot * normal_cdf(d1) - strike * (-rate * years).exp() * normal_cdf(d1 - spread)
}

/// Abramowitz and Stegun 26.2.17.
#[inline]
#[expect(clippy::excessive_precision, reason = "the published digits")]
fn normal_cdf(d: f32) -> f32 {
    let k = 1.0 / (1.0 + 0.2316419 * d.abs());
    let high_terms = 1.781477937 + k * (-1.821255978 + k * 1.330274429);
    let polynomial = k * (0.31938153 + k * (-0.356563782 + k * high_terms));
    let tail = 0.39894228 * (-0.5 * d * d).exp() * polynomial;
    if d > 0.0 { 1.0 - tail } else { tail }
}

/// A divergent loop.
#[kernel(float = "contract")]
pub fn mandelbrot(it: Item<2>, step: f32, limit: i32, mut out: ViewMut<i32, 2>) {
    let pixel = it.global_id();
    out[pixel] = escape_count(pixel, step, limit);
}

/// Pixels are `step` apart, and the first lies at -2 - 1.5i.
#[inline]
pub fn escape_count([row, col]: [usize; 2], step: f32, limit: i32) -> i32 {
    let (cx, cy) = (-2.0 + col as f32 * step, -1.5 + row as f32 * step);
    let (mut x, mut y, mut count) = (0.0, 0.0, 0);
    while count < limit && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
        count += 1;
    }
    count
}

/// All-pairs accelerations: a uniform inner loop. The rows of `bodies` are x, y, z and mass.
#[kernel(float = "fast")]
pub fn nbody(it: Item<1>, bodies: View<f32, 2>, mut accelerations: ViewMut<f32, 2>) {
    let [i] = it.global_id();
    let [x, y, z] = acceleration(i, bodies.shape()[1], |row, body| bodies[[row, body]]);
    accelerations[[0, i]] = x;
    accelerations[[1, i]] = y;
    accelerations[[2, i]] = z;
}

/// The pull of `count` bodies on body `i`.
#[inline]
pub fn acceleration(i: usize, count: usize, bodies: impl Fn(usize, usize) -> f32) -> [f32; 3] {
    let (x, y, z) = (bodies(0, i), bodies(1, i), bodies(2, i));
    let (mut ax, mut ay, mut az) = (0.0, 0.0, 0.0);
    for j in 0..count {
        let (dx, dy, dz) = (bodies(0, j) - x, bodies(1, j) - y, bodies(2, j) - z);
        let inverse = 1.0 / (dx * dx + dy * dy + dz * dz + 0.01).sqrt();
        let pull = bodies(3, j) * inverse * inverse * inverse;
        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    [ax, ay, az]
}
