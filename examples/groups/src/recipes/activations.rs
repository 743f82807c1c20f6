//! What a user of that library writes.

use precast::{Device, Error};

use super::library;

pub struct Relu;

impl library::Function for Relu {
    fn apply(x: f32) -> f32 {
        x.max(0.0)
    }
}

precast::instantiate!(library::map<Relu>);

pub fn relu(device: &Device, x: &mut [f32]) -> Result<(), Error> {
    library::apply::<Relu>(device, x)
}
