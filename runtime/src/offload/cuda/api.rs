//! The few functions of CUDA's driver that Precast calls. A crate of bindings would fix one version
//! of CUDA for the whole build, and break the application's own.

#![allow(non_snake_case, reason = "these are the driver's names")]

use crate::Error;
use libloading::Library;
use std::ffi::{CStr, c_char, c_void};

/// A context, stream, event, module or function.
pub type Object = usize;
pub type Address = usize;

pub mod attribute {
    pub const MAX_THREADS_PER_BLOCK: i32 = 1;
    /// Those of the other dimensions follow.
    pub const MAX_BLOCK_DIM_X: i32 = 2;
    pub const MULTIPROCESSOR_COUNT: i32 = 16;
    pub const COMPUTE_CAPABILITY_MAJOR: i32 = 75;
    pub const MAX_REGISTERS_PER_BLOCK: i32 = 12;
    pub const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: i32 = 97;
}

pub mod function_attribute {
    pub const MAX_THREADS_PER_BLOCK: i32 = 0;
    pub const SHARED_SIZE_BYTES: i32 = 1;
    pub const MAX_DYNAMIC_SHARED_SIZE_BYTES: i32 = 8;
}

pub mod jit {
    pub const MAX_REGISTERS: i32 = 0;
    pub const ERROR_LOG_BUFFER: i32 = 5;
    pub const ERROR_LOG_BUFFER_SIZE_BYTES: i32 = 6;
}

pub const STREAM_NON_BLOCKING: u32 = 1;
pub const EVENT_DISABLE_TIMING: u32 = 2;

/// The driver itself. A toolkit's `libcuda.so` may be a stub that only links.
const LIBRARY: &str = if cfg!(windows) {
    "nvcuda.dll"
} else {
    "libcuda.so.1"
};

type Namer = unsafe extern "system" fn(i32, *mut *const c_char) -> i32;

/// A function with a result puts it in its first argument.
macro_rules! functions {
    ($($name:ident($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        /// An error gives the name of its function.
        pub struct Api {
            name_of_status: Namer,
            $($name: unsafe extern "system" fn($(*mut $result,)? $($ty),*) -> i32,)*
            _library: Library,
        }

        impl Api {
            pub fn load() -> Result<Self, libloading::Error> {
                // SAFETY: the library is the system's driver, whose functions have these types.
                unsafe {
                    let library = Library::new(LIBRARY)?;
                    Ok(Self {
                        name_of_status: *library.get(b"cuGetErrorName")?,
                        $($name: *library.get(stringify!($name).as_bytes())?,)*
                        _library: library,
                    })
                }
            }

            $(
                /// # Safety
                ///
                /// As the driver's manual says.
                #[allow(unused_parens, unused_mut, clippy::too_many_arguments)]
                pub unsafe fn $name(&self, $($argument: $ty),*) -> Result<($($result)?), Error> {
                    let mut result: ($($result)?) = Default::default();
                    // SAFETY: the caller's promise.
                    let status = unsafe { (self.$name)($(&raw mut result as *mut $result,)? $($argument),*) };
                    self.check(stringify!($name), status).map(|()| result)
                }
            )*
        }
    };
}

functions! {
    cuInit(flags: u32);
    cuDeviceGetCount() -> i32;
    cuDeviceGet(ordinal: i32) -> i32;
    cuDeviceGetName(name: *mut u8, room: i32, device: i32);
    cuDeviceTotalMem_v2(device: i32) -> usize;
    cuDeviceGetAttribute(attribute: i32, device: i32) -> i32;
    cuDevicePrimaryCtxRetain(device: i32) -> Object;
    cuCtxPushCurrent_v2(context: Object);
    cuCtxPopCurrent_v2() -> Object;
    cuModuleLoadDataEx(code: *const u8, count: u32, options: *const i32, values: *mut usize) -> Object;
    cuModuleGetFunction(module: Object, name: *const u8) -> Object;
    cuFuncGetAttribute(attribute: i32, function: Object) -> i32;
    cuFuncSetAttribute(function: Object, attribute: i32, value: i32);
    cuStreamCreate(flags: u32) -> Object;
    cuStreamSynchronize(stream: Object);
    cuStreamDestroy_v2(stream: Object);
    cuEventCreate(flags: u32) -> Object;
    cuEventRecord(event: Object, stream: Object);
    cuEventSynchronize(event: Object);
    cuEventDestroy_v2(event: Object);
    cuMemAlloc_v2(bytes: usize) -> Address;
    cuMemFree_v2(memory: Address);
    cuMemHostAlloc(bytes: usize, flags: u32) -> *mut u8;
    cuMemFreeHost(memory: *mut u8);
    cuMemcpyHtoDAsync_v2(to: Address, from: *const u8, bytes: usize, stream: Object);
    cuMemcpyDtoHAsync_v2(to: *mut u8, from: Address, bytes: usize, stream: Object);
    cuMemcpyDtoDAsync_v2(to: Address, from: Address, bytes: usize, stream: Object);
    cuLaunchKernel(
        function: Object, x: u32, y: u32, z: u32, width: u32, height: u32, depth: u32,
        local_bytes: u32, stream: Object, params: *mut *mut c_void, extra: *mut *mut c_void
    );
}

impl Api {
    fn check(&self, function: &str, status: i32) -> Result<(), Error> {
        if status == 0 {
            return Ok(());
        }
        let mut name = std::ptr::null();
        // SAFETY: the driver leaves a static string there, or null.
        let name = unsafe {
            (self.name_of_status)(status, &mut name);
            name.as_ref()
                .map_or(c"an unknown error", |name| CStr::from_ptr(name))
        };
        Err(Error::device(format_args!(
            "CUDA's {function} failed with {} ({status})",
            name.to_string_lossy()
        )))
    }
}
