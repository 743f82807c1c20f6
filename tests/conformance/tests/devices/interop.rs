//! Memory and streams that Precast shares with other CUDA libraries.

use std::ffi::c_void;

use libloading::Library;
use precast::{Buffer, Device, ErrorKind};
use precast_conformance::devices::*;

use crate::assert_fails;

pub fn cublas() -> Option<Library> {
    // SAFETY: it is NVIDIA's library.
    ["libcublas.so.13", "libcublas.so.12"]
        .into_iter()
        .find_map(|name| unsafe { Library::new(name) }.ok())
}

pub fn other_devices_have_nothing_to_share() {
    let device = Device::cpu();
    assert_eq!(
        (
            device.cuda_stream(),
            device.zeros::<u8, 1>(1).unwrap().cuda_pointer()
        ),
        (None, None)
    );
    // SAFETY: it is refused.
    let borrowed = unsafe { Buffer::<u8>::from_cuda_pointer(&device, 256, 1) };
    assert_fails(
        borrowed,
        ErrorKind::InvalidLaunch,
        "can't use CUDA's memory",
    );
}

pub fn a_stream_and_a_buffer_are_borrowed() {
    let owner = Device::cuda(0).unwrap();
    let whole = owner.upload(&[1_u32, 2, 3, 4], 4).unwrap();
    // SAFETY: the owners come first, and so are dropped last.
    unsafe {
        let guest = Device::cuda_on_stream(0, owner.cuda_stream().unwrap()).unwrap();
        let address = whole.slice(1..).cuda_pointer().unwrap();
        assert_fails(
            Buffer::<u32>::from_cuda_pointer(&guest, address + 1, 1),
            ErrorKind::InvalidLaunch,
            "a multiple of 4",
        );
        let mut rest = Buffer::from_cuda_pointer(&guest, address, 3).unwrap();
        add(&guest, 3, &[10, 20, 30], &mut rest).unwrap();
    }
    assert_eq!(whole.to_vec().unwrap(), [1, 12, 23, 34]);
}

pub fn cublas_works_between_two_launches() {
    type Handle = *mut c_void;
    let (device, cublas, n) = (Device::cuda(0).unwrap(), cublas().unwrap(), 1 << 20);
    let mut x = device.upload(&vec![8.0; n], n).unwrap();
    // SAFETY: these are the functions' types, and the buffer has so many elements.
    unsafe {
        let create = cublas
            .get::<unsafe extern "C" fn(&mut Handle) -> i32>(b"cublasCreate_v2")
            .unwrap();
        let set_stream = cublas
            .get::<unsafe extern "C" fn(Handle, Handle) -> i32>(b"cublasSetStream_v2")
            .unwrap();
        let scale = cublas
            .get::<unsafe extern "C" fn(Handle, i32, &f64, u64, i32) -> i32>(b"cublasDscal_v2")
            .unwrap();
        let mut handle = std::ptr::null_mut();
        assert_eq!(
            [
                create(&mut handle),
                set_stream(handle, device.cuda_stream().unwrap())
            ],
            [0; 2]
        );
        halve(&device, n, &mut x).unwrap();
        assert_eq!(
            scale(handle, n as i32, &3.0, x.cuda_pointer().unwrap(), 1),
            0
        );
        halve(&device, n, &mut x).unwrap();
    }
    assert!(x.to_vec().unwrap() == vec![6.0; n]);
    std::mem::forget(cublas);
}
