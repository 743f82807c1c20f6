//! Times the suite's kernels on a GPU beside their twins. `benches/cuda` builds those, and runs this.

mod cub;
mod cuda;
mod race;
mod rows;
mod sass;
mod vulkan;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use precast::Device;

use race::Table;
use rows::Size;

/// Times Precast on a GPU, with bounds checks on. A row's ratio is the twin's time over Precast's
#[derive(Parser)]
struct Options {
    rival: Rival,
    /// The folder with the compiled twins
    twins: PathBuf,
    /// Run only the rows whose names hold one of these
    rows: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rival {
    /// The suite in CUDA C
    Cuda,
    /// CUB's algorithms, and the copies of CUDA's runtime
    Cub,
    /// Ten rows in GLSL, on Vulkan
    Glsl,
    /// The machine code of the CUDA C, which needs no GPU
    Sass,
}

fn main() -> Result<()> {
    let Options { rival, twins, rows } = Options::parse();
    let is_wanted = |name: &str| rows.is_empty() || rows.iter().any(|part| name.contains(part));
    let mut suite = rows::all();
    suite.retain(|row| is_wanted(row.name));
    match rival {
        Rival::Cuda => {
            let twins = cuda::Twins::load(&twins)?;
            let mut table = Table::new(&twins.device, "CUDA C");
            for row in suite {
                table.add(
                    row.name,
                    race::row(&twins.device, &twins, &(row.make)(Size::Gpu)),
                );
            }
            table.finish()
        }
        Rival::Cub => cub::run(&cuda::Twins::load(&twins)?, is_wanted),
        Rival::Glsl => {
            let device = Device::vulkan()?;
            let twins = vulkan::Twins::new(&device.info().name, &twins)?;
            let (mut table, size) = (
                Table::new(&device, "GLSL"),
                if twins.is_cpu { Size::Cpu } else { Size::Gpu },
            );
            for row in suite.iter().filter(|row| twins.has(row.name)) {
                table.add(row.name, race::row(&device, &twins, &(row.make)(size)));
            }
            table.finish()
        }
        Rival::Sass => sass::compare(&twins, &suite),
    }
}
