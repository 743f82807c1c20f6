//! Transposes a small matrix.

use precast::{Device, Error, View, ViewMut};

fn main() -> Result<(), Error> {
    let device = Device::from_env()?;
    let a = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let mut b = [[0.0; 2]; 3];
    groups::transpose(
        &device,
        View::new(a.as_flattened(), [2, 3])?,
        ViewMut::new(b.as_flattened_mut(), [3, 2])?,
    )?;
    println!("{a:?} transposed is {b:?}");
    Ok(())
}
