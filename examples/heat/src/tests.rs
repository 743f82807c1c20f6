use std::f64::consts::PI;

use super::*;

/// Between cold walls, a sine mode with the wave numbers `k` keeps its shape and decays as
/// exp(-|k|² × diffusivity × time).
#[test]
fn a_sine_mode_decays_at_the_analytic_rate() -> Result<()> {
    // Unequal sides, so that mixing up the axes shows.
    let (shape, steps) = ([25, 29, 35], 101);
    let k = shape.map(|extent| PI / (extent - 1) as f64);
    let [nz, ny, nx] = shape;
    let mode: Vec<f32> = (0..nz * ny * nx)
        .map(|i| [i / (ny * nx), i / nx % ny, i % nx])
        .map(|cell| {
            (0..3)
                .map(|axis| (k[axis] * cell[axis] as f64).sin() as f32)
                .product()
        })
        .collect();

    let device = Device::from_env()?;
    let mut u = device.upload(&mode, shape)?;
    advance(&device, &mut u, steps, |_, _| Ok(()))?;

    let k_squared: f64 = k.iter().map(|k| k * k).sum();
    let decay = (-k_squared * f64::from(ALPHA) * steps as f64).exp() as f32;
    for (i, (got, initial)) in u.to_vec()?.into_iter().zip(mode).enumerate() {
        // The scheme is off by 4e-4 here, and one step more or less by 3e-3.
        let expected = decay * initial;
        assert!(
            (got - expected).abs() < 1e-3,
            "cell {i} is {got}, not {expected}"
        );
    }
    Ok(())
}

#[test]
fn the_first_picture_is_white_in_a_ball_and_black_outside() -> Result<()> {
    let device = Device::from_env()?;
    let u = initial(&device, 21, 0..21)?;
    let mut image: Buffer<[u8; 3], 2> = device.zeros([100; 2])?;
    kernels::colour_slice(&device, [100; 2], u.row(10), &mut image)?;

    let image = image.to_vec()?;
    assert_eq!(image[28 * 100 + 76], [255; 3]);
    assert_eq!(image[76 * 100 + 28], [0; 3]);
    Ok(())
}
