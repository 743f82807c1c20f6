use clap::{Parser, value_parser};
use particles::{Atoms, Energy, FEWEST_ON_AN_EDGE};
use precast::Device;
use rasciigraph::{Config, plot_many};

/// Melts a crystal, and plots its energy. PRECAST_DEVICE names the device.
#[derive(Parser)]
struct Options {
    /// The atoms along each edge of the cube
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(FEWEST_ON_AN_EDGE as i64..=1000))]
    edge: u32,

    #[arg(long, default_value_t = 400, value_parser = value_parser!(u32).range(2..))]
    steps: u32,
}

fn main() -> Result<(), precast::Error> {
    let Options { edge, steps } = Options::parse();
    let mut atoms = Atoms::new(Device::from_env()?, edge)?;
    let energies: Vec<_> = (0..steps)
        .map(|_| atoms.step(0.002))
        .collect::<Result<_, _>>()?;
    let for_each_atom = |part: fn(Energy) -> f64| {
        Vec::from_iter(
            energies
                .iter()
                .map(|&own| part(own) / f64::from(edge.pow(3))),
        )
    };
    let curves = [
        |own: Energy| own.kinetic,
        Energy::total,
        |own: Energy| own.potential,
    ]
    .map(for_each_atom);
    let drift = curves[1]
        .iter()
        .map(|total| (total - curves[1][0]).abs())
        .fold(0.0, f64::max);
    let caption =
        format!("kinetic, total and potential energy of an atom; the total strays by {drift:.1e}");
    let config = Config::default()
        .with_width(80)
        .with_height(20)
        .with_caption(caption);
    println!("{}", plot_many(curves.into(), config));
    Ok(())
}
