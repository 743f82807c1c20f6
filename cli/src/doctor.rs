//! `cargo precast doctor`.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use precast::Device;
use precast_toolchain::Llvm;

/// It fails if kernels can't be built or can't run on the CPU.
pub fn run() -> Result<String> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let llvm = Llvm::load(&rustc).map_err(|error| anyhow!("kernels can't be built: {error}"))?;
    let cpu = Device::cpu();
    cpu.sync()?;

    let mut out = format!("Precast {}\n", env!("CARGO_PKG_VERSION"));
    writeln!(out, "LLVM {}: {}", llvm.release, llvm.library.display())?;
    let variants = Vec::from_iter(Device::cpu_variants()).join(", ");
    writeln!(
        out,
        "CPU variant: {}, of {variants}",
        cpu.variant().unwrap_or_default()
    )?;
    writeln!(out, "Devices:")?;
    for info in Device::all() {
        writeln!(out, "  {info}")?;
    }
    #[cfg(feature = "devices")]
    for (kind, device) in [
        ("opencl", Device::opencl()),
        ("vulkan", Device::vulkan()),
        ("cuda", Device::cuda(0)),
    ] {
        if let Err(error) = device {
            writeln!(out, "  {kind}: {error}")?;
        }
    }
    #[cfg(not(feature = "devices"))]
    writeln!(
        out,
        "  To see those of OpenCL, Vulkan and CUDA, install this program with `--features devices`."
    )?;
    Ok(out)
}
