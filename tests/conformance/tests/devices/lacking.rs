//! What is missing gives an error that names it, and the rest still works.

use pocl_sys::*;
use precast::{Device, ErrorKind, NdRange};
use precast_conformance::devices::*;

use crate::child::{Child, LOADER};
use crate::{assert_adds, assert_fails};

fn opencl_fails(cause: &'static str) -> Child {
    Child::doing(|| {
        assert_fails(Device::opencl(), ErrorKind::Device, cause);
        for info in Device::all() {
            assert_eq!(info.problem.is_some(), info.kind == "opencl", "{info}");
        }
        assert_adds(&Device::cpu());
    })
}

pub fn a_loader() {
    opencl_fails("no OpenCL loader was found")
        .env(LOADER, "/no such/loader.so")
        .run();
}

pub fn a_driver() {
    let mut child = opencl_fails("finds no driver");
    let vendors = tempfile::tempdir().unwrap();
    child.env("OCL_ICD_VENDORS", vendors.path()).run();
}

pub fn spirv() {
    opencl_fails("takes no SPIR-V")
        .told(&[(CL_DEVICE_IL_VERSION, b"\0")])
        .run();
}

pub fn a_cuda_driver() {
    assert_fails(Device::cuda(0), ErrorKind::Device, "CUDA");
}

pub fn wide_numbers() {
    Child::doing(|| {
        let device = Device::opencl().unwrap();
        assert!(!device.info().has_f64 && !device.info().has_64_bit_atomics);
        assert_fails(
            halve(&device, 1, &mut [1.0]),
            ErrorKind::Device,
            "lacks: `f64`",
        );
        assert_fails(
            count_wide(&device, 1, &mut [0]),
            ErrorKind::Device,
            "lacks: atomics of 64 bits",
        );
        assert_adds(&device);
    })
    .told(&[
        (CL_DEVICE_DOUBLE_FP_CONFIG, &[0; 8]),
        (CL_DEVICE_EXTENSIONS, b"\0"),
    ])
    .run();
}

/// As on Intel's Iris Xe, and Mesa's drivers.
pub fn exact_singles() {
    Child::doing(|| {
        let device = Device::opencl().unwrap();
        assert!(!device.info().has_f64 && !device.info().keeps_f32_denormals);
        let x = Vec::from_iter((1..400).map(|k| 1.23_f32.powi(k) / 100.0));
        let [found, expected] = [device, Device::cpu()].map(|device| {
            let mut y = vec![[0.0; 6]; x.len()];
            single_functions(&device, x.len(), &x, &mut y)
                .map(|()| y)
                .unwrap()
        });
        assert_eq!(found, expected);
    })
    .told(&[
        (CL_DEVICE_DOUBLE_FP_CONFIG, &[0; 8]),
        (
            CL_DEVICE_SINGLE_FP_CONFIG,
            &u64::from(CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST).to_ne_bytes(),
        ),
    ])
    .run();
}

pub fn fences() {
    Child::doing(|| {
        let device = Device::opencl().unwrap();
        assert_fails(
            fence(&device, 1, &mut [0]),
            ErrorKind::Device,
            "lacks: fences",
        );
        assert_adds(&device);
    })
    .told(&[
        (CL_DEVICE_VERSION, b"OpenCL 3.0\0"),
        (CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, &[0; 8]),
    ])
    .run();
}

pub fn a_vulkan_driver() {
    Child::doing(|| assert_fails(Device::vulkan(), ErrorKind::Device, "finds no driver"))
        .env("VK_DRIVER_FILES", "/no such/driver.json")
        .run();
}

pub fn a_vulkan_device_of_that_name() {
    Child::doing(|| {
        assert_fails(
            Device::vulkan(),
            ErrorKind::Device,
            "with `Abacus` in its name",
        )
    })
    .env("PRECAST_VULKAN", "Abacus")
    .run();
}

pub fn room_in_a_group() {
    Child::doing(|| {
        let (device, mut x) = (Device::opencl().unwrap(), Vec::from_iter(0..128));
        let mut launch = |group, local: usize| {
            reverse(&device, NdRange::new([128]).group([group]), &mut x, local)
        };
        assert_fails(
            launch(128, 128),
            ErrorKind::InvalidLaunch,
            "128 items in a group",
        );
        assert_fails(
            launch(64, 1024),
            ErrorKind::InvalidLaunch,
            "bytes of local memory",
        );
        launch(64, 64).unwrap();
        assert_eq!(x, Vec::from_iter((0..128).map(|i| i ^ 63)));
        // A group that the runtime chooses keeps to the limit.
        let mut y = vec![1; 1 << 16];
        add(&device, y.len(), &vec![2; 1 << 16], &mut y).unwrap();
        assert_eq!(y, [3; 1 << 16]);
    })
    .told(&[
        (CL_DEVICE_MAX_WORK_GROUP_SIZE, &64_usize.to_ne_bytes()),
        (CL_DEVICE_LOCAL_MEM_SIZE, &1024_u64.to_ne_bytes()),
    ])
    .run();
}

pub fn memory() {
    Child::doing(|| {
        let device = Device::opencl().unwrap();
        assert_fails(
            device.zeros::<u8, 1>([2 << 20]),
            ErrorKind::Device,
            "at most 1048576 bytes",
        );
        assert_fails(
            device.zeros::<u8, 1>([1 << 20]),
            ErrorKind::Device,
            "no memory for 1048576 bytes",
        );
        let mut y = vec![7; 1 << 18];
        assert_fails(
            add(&device, 4, &[1; 4], &mut y),
            ErrorKind::Device,
            "no memory",
        );
        assert_eq!(y[..4], [7; 4]);
        assert_adds(&device);
    })
    .told(&[
        (CL_DEVICE_MAX_MEM_ALLOC_SIZE, &(1_u64 << 20).to_ne_bytes()),
        (CL_DEVICE_SVM_CAPABILITIES, &[0; 8]),
        (CL_DEVICE_HOST_UNIFIED_MEMORY, &[0; 4]),
    ])
    .env("SHIM_MEMORY", "65536")
    .run();
}

pub fn the_c_library() {
    Child::doing(|| {
        let (device, mut x) = (Device::opencl().unwrap(), [30.0]);
        assert_fails(
            error_function(&device, 1, &mut x),
            ErrorKind::Device,
            "`erff` of the C library",
        );
        assert_adds(&device);
        error_function(&Device::cpu(), 1, &mut x).unwrap();
        assert_eq!(x, [1.0]);
    })
    .run();
}
