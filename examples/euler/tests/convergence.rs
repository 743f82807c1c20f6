use precast::{Device, Error};

const TIME: f64 = 0.05;

#[test]
fn every_solver_is_of_fourth_order() -> Result<(), Error> {
    let device = Device::from_env()?;
    for solver in euler::solvers() {
        let [coarse, fine] = [
            solver.error(&device, 5, TIME)?,
            solver.error(&device, 10, TIME)?,
        ];
        let order = (coarse / fine).log2();
        assert!(
            order > 3.6 && fine < 1e-4,
            "{}, {}: {coarse} and {fine}",
            solver.name,
            solver.form
        );
    }
    Ok(())
}
