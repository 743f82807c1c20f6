//! Tells the build scripts of kernel crates where this copy of the runtime is, and its features.

use std::env;

fn main() -> Result<(), env::VarError> {
    // With the whole path, it runs again after the folder has moved along with its target folder.
    let root = env::var("CARGO_MANIFEST_DIR")?;
    println!("cargo::rerun-if-changed={root}/build.rs");
    println!("cargo::rustc-check-cfg=cfg(precast_device, offload)");
    if [
        "CARGO_FEATURE_OPENCL",
        "CARGO_FEATURE_VULKAN",
        "CARGO_FEATURE_CUDA",
    ]
    .into_iter()
    .any(|name| env::var_os(name).is_some())
    {
        println!("cargo::rustc-cfg=offload");
    }
    for (key, variable) in [
        ("root", "CARGO_MANIFEST_DIR"),
        ("scratch", "OUT_DIR"),
        ("features", "CARGO_CFG_FEATURE"),
        ("version", "CARGO_PKG_VERSION"),
    ] {
        println!("cargo::metadata={key}={}", env::var(variable)?);
    }
    // The documentation's examples have no build script. As on docs.rs, their kernels are only checked.
    for (variable, value) in [
        ("PRECAST_STAGE", "unbuilt"),
        ("PRECAST_UNBUILT_REASON", "this is an example"),
        ("PRECAST_RUNTIME_NAME", "precast"),
        ("PRECAST_BUILD_VERSION", env!("CARGO_PKG_VERSION")),
    ] {
        println!("cargo::rustc-env={variable}={value}");
    }
    Ok(())
}
