//! Reductions along each row of a matrix.

use precast::{Error, prelude::*};

#[kernel(float = "fast")]
pub fn row_norms(it: Item<1>, a: View<f32, 2>, mut norms: ViewMut<f32>) {
    let [row] = it.global_id();
    norms[row] = a.row(row).iter().map(|x| x * x).sum::<f32>().sqrt();
}

const WIDTH: usize = 64;

pub fn softmax(device: &Device, x: &mut Buffer<f32, 2>) -> Result<(), Error> {
    softmax_rows(device, NdRange::groups(x.shape()[0]), x)
}

#[kernel(group = [WIDTH])]
fn softmax_rows(it: Item<1>, mut x: ViewMut<f32, 2>) {
    let ([row], [first]) = (it.group_id(), it.local_id());
    let mut row = x.row_mut(row);
    let len = row.len();
    let own = || (first..len).step_by(WIDTH);
    let top = it.group_max(own().map(|i| row[i]).fold(f32::MIN, f32::max));
    let mut sum = 0.0;
    for i in own() {
        row[i] = (row[i] - top).exp();
        sum += row[i];
    }
    let scale = 1.0 / it.group_sum(sum);
    for i in own() {
        row[i] *= scale;
    }
}
