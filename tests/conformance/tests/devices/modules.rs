//! Every module of this crate passes its language's own tool.

use std::fs;
use std::path::Path;
use std::process::Command;

use precast_abi::manifest::Manifest;

pub fn spirv_is_valid() {
    check_all("opencl", "spirv-val", &["--target-env", "spv1.3"]);
}

pub fn shaders_are_valid() {
    check_all("vulkan", "spirv-val", &["--target-env", "vulkan1.3"]);
}

pub fn ptx_assembles() {
    check_all(
        "cuda",
        "ptxas",
        &["-arch=sm_70", "--warning-as-error", "-o", "/dev/null"],
    );
}

fn check_all(device: &str, tool: &str, args: &[&str]) {
    let mut refused = Vec::new();
    let path = env!("PRECAST_MANIFEST");
    let manifest: Manifest = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    for kernel in manifest.kernels {
        let mut modules = kernel.offload.modules;
        modules.retain(|module| module.device == device);
        refused.extend(modules.is_empty().then_some(kernel.name));
        for module in modules {
            let file = Path::new(path).with_file_name(&module.file);
            let output = Command::new(tool).args(args).arg(file).output().unwrap();
            assert!(
                output.status.success(),
                "{}: {}",
                module.file,
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    assert_eq!(refused, ["precast_conformance::devices::error_function"]);
}
