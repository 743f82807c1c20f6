use particles::Atoms;
use particles::kernels::{CUTOFF, pair, squared};
use precast::{Device, Error};

#[test]
fn the_cell_lists_find_each_pair() -> Result<(), Error> {
    let mut atoms = Atoms::new(Device::from_env()?, 10)?;
    (0..50).try_for_each(|_| atoms.step(0.004).map(drop))?;
    let (found, positions) = (atoms.step(0.004)?.potential, atoms.state.row(0).to_vec()?);
    let mut expected = 0.0;
    for (i, &a) in positions.iter().enumerate() {
        let distances = positions[..i]
            .iter()
            .map(|&b| squared(atoms.cube.separation(a, b)));
        let near = distances.filter(|&r2| r2 < CUTOFF * CUTOFF);
        expected += near.map(|r2| f64::from(pair(r2).0)).sum::<f64>();
    }
    assert!(
        (found / expected - 1.0).abs() < 1e-6,
        "{found} and {expected}"
    );
    Ok(())
}

#[test]
fn the_energy_changes_its_form_but_not_its_total_and_a_run_repeats() -> Result<(), Error> {
    let run = || -> Result<Vec<_>, Error> {
        let mut atoms = Atoms::new(Device::from_env()?, 8)?;
        (0..200).map(|_| atoms.step(0.002)).collect()
    };
    let energies = run()?;
    let first = energies[0];
    assert!(energies[199].kinetic < 0.9 * first.kinetic);
    for energy in &energies {
        assert!(
            (energy.total() - first.total()).abs() < 1e-3 * first.kinetic,
            "{energy:?} after {first:?}"
        );
    }
    assert_eq!(run()?, energies);
    Ok(())
}
