//! Every module of this crate passes its language's own tool.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use precast_abi::manifest::{Manifest, Module};

pub fn spirv_is_valid() {
    check_all(files("opencl"), "spirv-val", &["--target-env", "spv1.3"]);
}

pub fn shaders_are_valid() {
    check_all(files("vulkan"), "spirv-val", &["--target-env", "vulkan1.3"]);
}

pub fn ptx_assembles() {
    check_all(
        files("cuda"),
        "ptxas",
        &["-arch=sm_70", "--warning-as-error", "-o", "/dev/null"],
    );
}

/// For Iris Xe, which has no `f64`, no exact division and three widths of sub-group. An interior is only its edge with fewer checks.
pub fn intels_gpu_compiler_takes_them() {
    /// The instruction that asks for `f64`.
    const DOUBLES: [u8; 8] = [17, 0, 2, 0, 10, 0, 0, 0];
    let suits = |module: &Module| {
        !module.is_interior && matches!(module.sub_group, None | Some(8 | 16 | 32))
    };
    let (mut files, folder) = (files_that("opencl", suits), tempfile::tempdir().unwrap());
    files.retain(|file| {
        let (name, code) = (
            file.file_name().unwrap().to_string_lossy(),
            fs::read(file).unwrap(),
        );
        !name.contains("-pocl")
            && !name.contains("-fences")
            && !code.windows(8).any(|words| words == DOUBLES)
    });
    assert!(
        files
            .iter()
            .any(|file| file.to_string_lossy().contains("single_functions"))
    );
    let folder = folder.path().to_str().unwrap();
    check_all(
        files,
        "ocloc",
        &[
            "compile",
            "-spirv_input",
            "-device",
            "tgllp",
            "-out_dir",
            folder,
            "-file",
        ],
    );
}

fn files(device: &str) -> Vec<PathBuf> {
    files_that(device, |_| true)
}

fn files_that(device: &str, suits: impl Fn(&Module) -> bool) -> Vec<PathBuf> {
    let path = Path::new(env!("PRECAST_MANIFEST"));
    let manifest: Manifest = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let (mut files, mut refused) = (Vec::new(), Vec::new());
    for kernel in manifest.kernels {
        let mut modules = kernel.offload.modules;
        modules.retain(|module| module.device == device);
        refused.extend(modules.is_empty().then_some(kernel.name));
        files.extend(
            modules
                .iter()
                .filter(|module| suits(module))
                .map(|module| path.with_file_name(&module.file)),
        );
    }
    assert_eq!(refused, ["precast_conformance::devices::error_function"]);
    files
}

fn check_all(files: Vec<PathBuf>, tool: &str, args: &[&str]) {
    let complaint = |file: &PathBuf| {
        let output = Command::new(tool).args(args).arg(file).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        (!output.status.success()).then(|| format!("{}: {text}\n", file.display()))
    };
    let (low, high) = files.split_at(files.len() / 2);
    let check = |files: &[PathBuf]| String::from_iter(files.iter().filter_map(complaint));
    let complaints = std::thread::scope(|scope| {
        let other = scope.spawn(|| check(high));
        check(low) + &other.join().unwrap()
    });
    assert!(complaints.is_empty(), "{complaints}");
}
