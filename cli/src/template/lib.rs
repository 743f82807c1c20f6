use precast::prelude::*;

/// Adds `a * x` to `y`. The launcher takes a device and a range in place of the item.
#[kernel]
pub fn saxpy(it: Item<1>, a: f32, x: &[f32], mut y: ViewMut<f32>) {
    let [i] = it.global_id();
    y[i] += a * x[i];
}

#[test]
fn saxpy_adds() -> Result<(), precast::Error> {
    let mut y = [1.0, 2.0];
    saxpy(&Device::from_env()?, y.len(), 10.0, &[3.0, 4.0], &mut y)?;
    assert_eq!(y, [31.0, 42.0]);
    Ok(())
}
