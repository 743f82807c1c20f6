use precast::{Device, Error};

const TIME: f64 = 0.2;

#[test]
fn every_solver_is_of_fourth_order() -> Result<(), Error> {
    let device = Device::from_env()?;
    for solver in euler::solvers() {
        let n = if solver.dimensions == 2 { 8 } else { 4 };
        let [coarse, fine] = [
            (solver.error)(&device, n, TIME, &|_, _| ())?,
            (solver.error)(&device, 2 * n, TIME, &|_, _| ())?,
        ];
        let order = (coarse / fine).log2();
        assert!(
            order > 3.8 && fine < 2e-4,
            "{}, {}: {coarse} and {fine}",
            solver.name,
            solver.form
        );
    }
    Ok(())
}
