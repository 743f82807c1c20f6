//! What a library of kernels holds. It would be a crate of its own.

use precast::{Error, prelude::*};

pub trait Function {
    fn apply(x: f32) -> f32;
}

#[kernel]
pub fn map<F: Function>(it: Item<1>, mut x: ViewMut<f32>) {
    let [i] = it.global_id();
    x[i] = F::apply(x[i]);
}

pub fn apply<F: Function>(device: &Device, x: &mut [f32]) -> Result<(), Error> {
    map::<F>(device, x.len(), x)
}
