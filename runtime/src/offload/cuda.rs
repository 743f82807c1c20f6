//! CUDA, through its driver API. The driver compiles PTX, and keeps the result on disk itself.

use super::Adapters;
use super::driver::{Adapter, Entry, Facts, Handle, Param, Place, Queue};
use crate::{DeviceInfo, Error};
use cudarc::driver::sys::{self, CUdevice_attribute::*, CUfunction_attribute::*, CUjit_option::*};
use precast_abi::offload::{Abilities, DIMENSIONS, Language, Module};
use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull, null_mut};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

/// The PTX is for this compute capability.
const OLDEST_MAJOR: usize = 7;

const WARP: usize = 32;
const PARAM_BYTES: usize = 4096;
const THREAD_PRIVATE_BYTES: usize = 512 << 10;

/// Calls a function of the driver, whose name an error gives.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        match sys::$function($($argument),*) {
            sys::CUresult::CUDA_SUCCESS => Ok(()),
            status => Err(Error::device(format_args!("CUDA's {} failed with {status:?}", stringify!($function)))),
        }
    };
}

/// What a function of the driver puts in its first argument.
macro_rules! made {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = std::mem::zeroed();
        call!($function(&mut result $(, $argument)*)).map(|()| result)
    }};
}

struct Gpu {
    device: sys::CUdevice,
    facts: Facts,
    /// The primary one, which other users of CUDA in the process share.
    context: OnceLock<Result<Handle, Error>>,
    /// By the address of the module.
    entries: Mutex<HashMap<usize, Entry>>,
}

pub fn adapters() -> Adapters {
    static GPUS: LazyLock<Result<Vec<Gpu>, Error>> = LazyLock::new(find_gpus);
    let gpus = GPUS.as_ref().map_err(Error::clone)?;
    Ok(gpus.iter().map(|gpu| gpu as &dyn Adapter).collect())
}

fn find_gpus() -> Result<Vec<Gpu>, Error> {
    // SAFETY: the library is the system's driver, and it is initialised before any other call.
    unsafe {
        if !sys::is_culib_present() {
            let cause = match std::env::consts::OS {
                "windows" => "nvcuda.dll doesn't load",
                "macos" => "NVIDIA makes none for macOS",
                _ => "libcuda.so.1 doesn't load",
            };
            return Err(Error::device(format_args!(
                "no CUDA driver was found: {cause}"
            )));
        }
        call!(cuInit(0))?;
        (0..made!(cuDeviceGetCount())?).map(describe).collect()
    }
}

fn describe(ordinal: i32) -> Result<Gpu, Error> {
    let mut name = [0_u8; 256];
    // SAFETY: the driver is initialised, and the name has this much room.
    let (device, memory) = unsafe {
        let device = made!(cuDeviceGet(ordinal))?;
        call!(cuDeviceGetName(
            name.as_mut_ptr().cast(),
            name.len() as i32,
            device
        ))?;
        (device, made!(cuDeviceTotalMem_v2(device))?)
    };
    // SAFETY: the device exists.
    let ask = |attribute| unsafe {
        made!(cuDeviceGetAttribute(attribute, device)).map(|number| number as usize)
    };
    let (major, max_group_items) = (
        ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
        ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
    );
    let info = DeviceInfo {
        kind: "cuda",
        ordinal: ordinal as usize,
        name: text(&name),
        max_group_items,
        max_local_bytes: ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        max_buffer_bytes: Some(memory),
        has_f64: true,
        has_64_bit_atomics: true,
        sub_group_widths: Vec::from_iter((0..=WARP.ilog2()).map(|power| 1 << power)),
        shares_host_memory: false,
        problem: (major < OLDEST_MAJOR).then(|| {
            format!("its compute capability is {major}.x, and kernels need {OLDEST_MAJOR}.0")
        }),
    };
    let facts = Facts {
        info,
        language: Language::Ptx,
        abilities: Abilities::ALL,
        is_cpu: false,
        compute_units: ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?,
        max_group_extents: [
            ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)?,
            ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y)?,
            ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)?,
        ],
        max_params: PARAM_BYTES / size_of::<u64>(),
        max_private_bytes: max_group_items * THREAD_PRIVATE_BYTES,
    };
    Ok(Gpu {
        device,
        facts,
        context: OnceLock::new(),
        entries: Mutex::default(),
    })
}

fn text(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes)
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn object<T>(handle: Handle) -> *mut T {
    ptr::with_exposed_provenance_mut(handle.0)
}

impl Gpu {
    /// Runs `calls` in the device's context, and leaves the thread with the one that it had.
    fn with_context<T>(&self, calls: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        // SAFETY: the device exists, and its context is never released.
        unsafe {
            let retain = || {
                made!(cuDevicePrimaryCtxRetain(self.device))
                    .map(|context| Handle(context.expose_provenance()))
            };
            call!(cuCtxPushCurrent_v2(object(
                self.context.get_or_init(retain).clone()?
            )))?;
            let outcome = calls();
            let popped = made!(cuCtxPopCurrent_v2());
            outcome.and_then(|result| popped.map(|_| result))
        }
    }

    fn load(&self, module: &Module) -> Result<Entry, Error> {
        let mut log = vec![0_u8; 16 << 10];
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [
            log.as_mut_ptr().cast(),
            ptr::without_provenance_mut(log.len()),
        ];
        let (code, name) = (
            module.code.as_slice().as_ptr(),
            module.entry.as_slice().as_ptr(),
        );
        // SAFETY: the code and the name end in a zero, and the log has as much room as is said.
        self.with_context(|| unsafe {
            let loaded = made!(cuModuleLoadDataEx(
                code.cast(),
                options.len() as u32,
                options.as_mut_ptr(),
                values.as_mut_ptr()
            ));
            let refused = |error| {
                Error::device(format_args!(
                    "`{}` can't build it: {error}\n{}",
                    self.facts.info.name,
                    text(&log)
                ))
            };
            let function = made!(cuModuleGetFunction(loaded.map_err(refused)?, name.cast()))?;
            let declared = made!(cuFuncGetAttribute(
                CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                function
            ))?;
            // Without this, a launch gets at most 48 KiB.
            let dynamic = self.facts.info.max_local_bytes as i32 - declared;
            call!(cuFuncSetAttribute(
                function,
                CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                dynamic
            ))?;
            Ok(Entry {
                handle: Handle(function.expose_provenance()),
                max_group_items: made!(cuFuncGetAttribute(
                    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                    function
                ))? as usize,
            })
        })
    }
}

impl Adapter for Gpu {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn new_queue(&'static self) -> Result<Box<dyn Queue>, Error> {
        let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
        // SAFETY: there is a context.
        let stream = self.with_context(|| unsafe { made!(cuStreamCreate(flags)) })?;
        Ok(Box::new(Stream { gpu: self, stream }))
    }
}

struct Stream {
    gpu: &'static Gpu,
    stream: sys::CUstream,
}

// SAFETY: any thread may use a stream.
unsafe impl Send for Stream {}

fn address(place: impl Into<Place>) -> sys::CUdeviceptr {
    let Place { memory, offset } = place.into();
    (memory.0 + offset) as sys::CUdeviceptr
}

impl Queue for Stream {
    fn allocate(&self, bytes: usize) -> Result<Handle, Error> {
        // SAFETY: there is a context.
        let address = self
            .gpu
            .with_context(|| unsafe { made!(cuMemAlloc_v2(bytes)) })?;
        Ok(Handle(address as usize))
    }

    unsafe fn free(&self, memory: Handle) {
        // The driver does not promise to wait for the commands that use it. An error here is one
        // that all later calls give too.
        let _ = self.finish();
        // SAFETY: the trait's contract.
        let _ = self
            .gpu
            .with_context(|| unsafe { call!(cuMemFree_v2(address(memory))) });
    }

    unsafe fn write(&self, to: Place, bytes: NonNull<[u8]>) -> Result<(), Error> {
        // SAFETY: the trait's contract, and the copy ends before the borrow does.
        let copy = || unsafe {
            call!(cuMemcpyHtoDAsync_v2(
                address(to),
                bytes.as_ptr().cast(),
                bytes.len(),
                self.stream
            ))
        };
        self.gpu.with_context(copy).and(self.finish())
    }

    unsafe fn read(&self, from: Place, to: NonNull<[u8]>) -> Result<(), Error> {
        // SAFETY: as in `write`.
        let copy = || unsafe {
            call!(cuMemcpyDtoHAsync_v2(
                to.as_ptr().cast(),
                address(from),
                to.len(),
                self.stream
            ))
        };
        self.gpu.with_context(copy).and(self.finish())
    }

    unsafe fn copy(&self, from: Place, to: Place, bytes: usize) -> Result<(), Error> {
        let (from, to) = (address(from), address(to));
        // SAFETY: the trait's contract.
        self.gpu
            .with_context(|| unsafe { call!(cuMemcpyDtoDAsync_v2(to, from, bytes, self.stream)) })
    }

    fn load(&mut self, _: &str, module: &'static Module) -> Result<Entry, Error> {
        let mut entries = self
            .gpu
            .entries
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let key = ptr::from_ref(module).addr();
        let entry = entries
            .get(&key)
            .map_or_else(|| self.gpu.load(module), |&entry| Ok(entry))?;
        Ok(*entries.entry(key).or_insert(entry))
    }

    unsafe fn dispatch(
        &self,
        entry: Entry,
        params: &[Param],
        groups: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
    ) -> Result<(), Error> {
        let mut local_bytes = 0;
        let word = |param: &Param| match *param {
            Param::Word(word) => word,
            Param::Buffer(memory) => MaybeUninit::new(address(memory)),
            Param::Local(bytes) => {
                local_bytes += bytes as u32;
                MaybeUninit::new(u64::from(local_bytes) - bytes as u64)
            }
            Param::Host(_) => unreachable!("a stream shares no memory"),
        };
        let mut words: Vec<_> = params.iter().map(word).collect();
        let mut places: Vec<*mut c_void> = words
            .iter_mut()
            .map(|word| ptr::from_mut(word).cast())
            .collect();
        let ([x, y, z], [width, height, depth]) =
            (groups.map(|n| n as u32), group.map(|n| n as u32));
        // SAFETY: the trait's contract. The driver copies the parameters.
        self.gpu.with_context(|| unsafe {
            call!(cuLaunchKernel(
                object(entry.handle),
                x,
                y,
                z,
                width,
                height,
                depth,
                local_bytes,
                self.stream,
                places.as_mut_ptr(),
                null_mut()
            ))
        })
    }

    fn finish(&self) -> Result<(), Error> {
        // SAFETY: the stream is alive.
        self.gpu
            .with_context(|| unsafe { call!(cuStreamSynchronize(self.stream)) })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: only this value has it.
        let _ = self
            .gpu
            .with_context(|| unsafe { call!(cuStreamDestroy_v2(self.stream)) });
    }
}
