//! `tests/devices/run` installs what these tests need, and runs them. One that lacks it is skipped.

mod cache;
mod child;
mod interop;
mod lacking;
mod memory;
mod modules;

use std::env;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};
use precast::{Device, Error, ErrorKind};

/// What a test needs of the machine.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    /// A driver, and the path of the loader, which the shim passes calls on to.
    OpenCl,
    Vulkan,
    /// Vulkan, and a setting that asks for its validation layer.
    Validation,
    Cuda,
    Cublas,
    NoCuda,
    Program(&'static str),
}

impl Need {
    fn is_met(self) -> bool {
        match self {
            Self::Nothing => true,
            Self::OpenCl => env::var_os(child::LOADER).is_some() && Device::opencl().is_ok(),
            Self::Vulkan => Device::vulkan().is_ok(),
            Self::Validation => {
                env::var_os("VK_INSTANCE_LAYERS").is_some() && Self::Vulkan.is_met()
            }
            Self::Cublas => {
                Self::Cuda.is_met() && interop::cublas().map(std::mem::forget).is_some()
            }
            Self::Cuda => Device::cuda(0).is_ok(),
            Self::NoCuda => !Self::Cuda.is_met(),
            Self::Program(name) => Command::new(name).arg("--version").output().is_ok(),
        }
    }
}

macro_rules! tests {
    ($($need:expr => $($test:path),+;)*) => {
        [$($((stringify!($test), $need, $test as fn())),+),*]
    };
}

fn main() -> ExitCode {
    let tests = tests! {
        Need::Nothing => lacking::a_loader, interop::other_devices_have_nothing_to_share;
        Need::NoCuda => lacking::a_cuda_driver;
        Need::OpenCl =>
            lacking::a_driver, lacking::spirv, lacking::wide_numbers, lacking::room_in_a_group,
            lacking::exact_singles, lacking::fences, lacking::memory, lacking::the_c_library,
            cache::a_program_is_built_once, cache::a_damaged_binary_is_built_again,
            cache::a_stale_binary_is_built_again, cache::kernels_run_without_one,
            memory::shared_by_address, memory::shared_by_buffer, memory::copied,
            memory::a_dropped_device_tells_of_its_failure;
        Need::Vulkan =>
            lacking::a_vulkan_driver, lacking::a_vulkan_device_of_that_name, memory::on_vulkan, cache::pipelines_are_kept;
        Need::Validation => the_validation_layer_is_loaded;
        Need::Cuda => memory::on_cuda, interop::a_stream_and_a_buffer_are_borrowed;
        Need::Cublas => interop::cublas_works_between_two_launches;
        Need::Program("ocloc") => modules::intels_gpu_compiler_takes_them;
        Need::Program("spirv-val") => modules::spirv_is_valid, modules::shaders_are_valid;
        Need::Program("ptxas") => modules::ptx_assembles;
    };
    if let Some(name) = child::test_to_run() {
        let (.., test) = tests.into_iter().find(|test| test.0 == name).unwrap();
        test();
        return ExitCode::SUCCESS;
    }
    let trials = tests.map(|(name, need, test)| {
        let run = move || {
            child::CURRENT_TEST.set(name);
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(!need.is_met())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

/// The loader ignores one that it can't find, and its silence would then mean nothing.
fn the_validation_layer_is_loaded() {
    let libraries = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(libraries.contains("libVkLayer_khronos_validation"));
}

#[track_caller]
fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, cause: &str) {
    let error = result.err().expect("it should fail");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[track_caller]
fn assert_adds(device: &Device) {
    let mut y = [1, 2, 3];
    precast_conformance::devices::add(device, 3, &[10, 20, 30], &mut y).unwrap();
    assert_eq!(y, [11, 22, 33]);
}
