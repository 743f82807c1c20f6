//! Tells the build scripts of kernel crates where this copy of the runtime is.

use std::env;

fn main() -> Result<(), env::VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(precast_device)");
    for (key, variable) in [
        ("root", "CARGO_MANIFEST_DIR"),
        ("scratch", "OUT_DIR"),
        ("version", "CARGO_PKG_VERSION"),
    ] {
        println!("cargo::metadata={key}={}", env::var(variable)?);
    }
    Ok(())
}
