use precast::{Device, Error};
use vortex::{Flow, taylor_green};

const VISCOSITY: f64 = 0.02;

/// An exact solution: a plane vortex that decays while a uniform flow carries it along.
fn drifting_vortex(time: f64) -> impl Fn([f64; 3]) -> [f64; 3] {
    let (drift, size) = ([0.6, 0.3, -0.8], (-2.0 * VISCOSITY * time).exp());
    move |[z, _, x]| {
        let (z, x) = (z - drift[0] * time, x - drift[2] * time);
        [
            drift[0] - size * x.cos() * z.sin(),
            drift[1],
            drift[2] + size * x.sin() * z.cos(),
        ]
    }
}

#[test]
fn the_error_falls_with_the_square_of_the_cells_width() -> Result<(), Error> {
    let device = Device::from_env()?;
    let error = |n: usize| -> Result<f32, Error> {
        let mut flow = Flow::new(&device, n, VISCOSITY, drifting_vortex(0.0))?;
        (0..n).try_for_each(|_| flow.advance(1.0 / n as f64))?;
        let exact = Flow::new(&device, n, VISCOSITY, drifting_vortex(1.0))?.velocity()?;
        let squares = flow
            .velocity()?
            .into_iter()
            .zip(&exact)
            .map(|(got, exact)| (got - exact).powi(2));
        Ok((squares.sum::<f32>() / exact.len() as f32).sqrt())
    };
    let [coarse, fine] = [error(15)?, error(30)?];
    assert!(fine < 2e-3 && coarse > 3.6 * fine, "{coarse} and {fine}");
    Ok(())
}

/// At first, the energy is 1/8, and only viscosity takes any: 3/4 of it in unit time.
#[test]
fn the_vortex_starts_to_decay_at_the_known_rate() -> Result<(), Error> {
    let (mut flow, step) = (
        Flow::new(&Device::from_env()?, 36, VISCOSITY, taylor_green)?,
        0.02,
    );
    let before = flow.energy()?;
    flow.advance(step)?;
    let rate = (before - flow.energy()?) / step;
    assert!((before - 0.125).abs() < 1e-6, "{before}");
    assert!((rate / (0.75 * VISCOSITY) - 1.0).abs() < 0.01, "{rate}");
    Ok(())
}

/// Central fluxes would keep the energy, and downwind ones would add to it.
#[test]
fn without_viscosity_the_upwind_fluxes_only_take_energy_away() -> Result<(), Error> {
    let mut flow = Flow::new(&Device::from_env()?, 16, 0.0, taylor_green)?;
    let mut energy = flow.energy()?;
    for _ in 0..50 {
        flow.advance(flow.longest_step(2.0))?;
        let before = std::mem::replace(&mut energy, flow.energy()?);
        assert!(energy < before);
    }
    assert!(energy < 0.1, "{energy}");
    Ok(())
}
