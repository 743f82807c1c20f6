//! Kernels that each need one thing of a device.

use precast::prelude::*;

#[kernel]
pub fn add(it: Item<1>, x: &[u32], mut y: ViewMut<u32>) {
    let [i] = it.global_id();
    y[i] += x[i];
}

#[kernel]
pub fn multiply(it: Item<1>, a: &[u32], b: &[u32], mut product: ViewMut<u32>) {
    let [i] = it.global_id();
    product[i] = a[i] * b[i];
}

#[kernel]
pub fn halve(it: Item<1>, mut x: ViewMut<f64>) {
    x[it.global_id()] *= 0.5;
}

#[kernel]
pub fn count_wide(_: Item<1>, total: ViewMut<u64>) {
    total.atomic(0).fetch_add(1 << 32);
}

/// Reverses each group's elements.
#[kernel]
pub fn reverse(it: Item<1>, mut x: ViewMut<u32>, #[local] mut tile: ViewMut<u32>) {
    let ([i], [l], [size]) = (it.global_id(), it.local_id(), it.group_size());
    tile[l] = x[i];
    it.barrier();
    x[i] = tile[size - 1 - l];
}

/// It has more words than a driver takes as parameters.
#[kernel]
pub fn weigh(it: Item<1>, weights: [[u64; 16]; 10], mut out: ViewMut<u64>) {
    let [i] = it.global_id();
    let polynomial = |row: [u64; 16]| {
        row.into_iter()
            .fold(0, |sum, weight| sum * i as u64 + weight)
    };
    let [a, b, c, d, e, f, g, h, j, k] = weights.map(polynomial);
    out[i] = a + b + c + d + e + f + g + h + j + k;
}

/// These are the functions that are hardest to compute without `f64`.
#[kernel]
pub fn single_functions(it: Item<1>, x: &[f32], mut y: ViewMut<[f32; 6]>) {
    let [i] = it.global_id();
    let x = x[i];
    y[i] = [
        x.sin(),
        x.cos(),
        x.tan(),
        x.powf(0.3),
        x.log(3.3),
        x.sqrt() / 3.0,
    ];
}

#[kernel(float = "fast")]
pub fn estimates(it: Item<1>, x: &[f32], mut y: ViewMut<[f32; 9]>) {
    let [i] = it.global_id();
    y[i] = estimated(x[i]);
}

pub fn estimated(x: f32) -> [f32; 9] {
    [
        x.exp(),
        x.exp2(),
        x.ln(),
        x.log2(),
        x.log10(),
        x.sin(),
        x.cos(),
        x.sqrt(),
        3.0 / x,
    ]
}

#[kernel]
pub fn fence(it: Item<1>, flag: ViewMut<u32>) {
    it.fence();
    flag.atomic(0).store(1);
}

/// It neither reads its output nor can fail, where the shapes are the range.
#[kernel]
pub fn number(it: Item<2>, mut out: ViewMut<[u32; 4], 2>) {
    let [row, column] = it.global_id().map(|id| id as u32);
    out[it.global_id()] = [row, column, row + column, 1];
}

/// It wants more registers than each of 1024 items can have.
#[kernel]
pub fn hoard(it: Item<1>, x: &[[u32; 96]], mut y: ViewMut<u32>) {
    let [i] = it.global_id();
    let mut own = x[i];
    for _ in 0..it.group_size()[0] / 256 {
        own = std::array::from_fn(|k| own[k].wrapping_mul(own[(k + 37) % 96]) ^ own[95 - k]);
    }
    y[i] = own
        .into_iter()
        .fold(0, |all, word| all.rotate_left(1) ^ word);
}

unsafe extern "C" {
    safe fn erff(x: f32) -> f32;
}

#[kernel]
pub fn error_function(it: Item<1>, mut x: ViewMut<f32>) {
    x[it.global_id()] = erff(x[it.global_id()]);
}
