//! CUDA, through its driver API. The driver compiles PTX, and keeps the result on disk itself.

mod api;
mod staging;
mod stream;

use super::driver::{Adapter, Entry, Facts, Handle, MOST_GROUPS, Queue};
use super::{Adapters, Offload, Resident};
use crate::info::widths_up_to;
use crate::{DeviceInfo, Error};
use api::{Api, Object, attribute, function_attribute, jit};
use precast_abi::offload::{Abilities, Language, Module};
use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use stream::Stream;

/// The PTX is for this compute capability.
const OLDEST_MAJOR: usize = 7;

const WARP: usize = 32;
const PARAM_BYTES: usize = 4096;
const THREAD_PRIVATE_BYTES: usize = 512 << 10;

/// A block's registers are shared out among so many schedulers, and a thread's are a multiple of this.
const SCHEDULERS: usize = 4;
const REGISTER_MULTIPLE: usize = 8;
const MOST_REGISTERS: usize = 255;

struct Gpu {
    api: &'static Api,
    device: i32,
    facts: Facts,
    block_registers: usize,
    /// The primary one, which other users of CUDA in the process share.
    context: OnceLock<Result<Object, Error>>,
    /// By the address of the module, and the most registers that it may use.
    entries: Mutex<HashMap<(usize, usize), Entry>>,
}

fn gpus() -> Result<&'static [Gpu], Error> {
    static GPUS: LazyLock<Result<Vec<Gpu>, Error>> = LazyLock::new(find_gpus);
    GPUS.as_deref().map_err(Error::clone)
}

pub fn adapters() -> Adapters {
    Ok(gpus()?.iter().map(|gpu| gpu as &dyn Adapter).collect())
}

impl Resident {
    pub fn borrowed(device: &Offload, address: usize) -> Self {
        Self {
            device: device.clone(),
            handle: Handle(address),
            is_borrowed: true,
        }
    }
}

impl Offload {
    pub fn cuda_stream(&self) -> Option<usize> {
        self.lock().queue.cuda_stream().map(|stream| stream.0)
    }

    /// The same GPU with another library's stream.
    ///
    /// # Safety
    ///
    /// As for [`Device::cuda_on_stream`](crate::Device::cuda_on_stream). `self` must be a CUDA device.
    pub unsafe fn on_stream(&self, stream: usize) -> Result<Self, Error> {
        let gpu = &gpus()?[self.facts.info.ordinal];
        Ok(Self::with_queue(
            self.facts,
            Box::new(Stream::new(gpu, stream, false)),
        ))
    }
}

fn find_gpus() -> Result<Vec<Gpu>, Error> {
    let api = Api::load()
        .map_err(|cause| Error::device(format_args!("no CUDA driver was found: {cause}")))?;
    let api: &'static Api = Box::leak(Box::new(api));
    // SAFETY: the driver is initialised before any other call.
    let count = unsafe { api.cuInit(0).and_then(|()| api.cuDeviceGetCount())? };
    (0..count).map(|ordinal| describe(api, ordinal)).collect()
}

fn describe(api: &'static Api, ordinal: i32) -> Result<Gpu, Error> {
    let mut name = [0_u8; 256];
    // SAFETY: the driver is initialised, and the name has this much room.
    let (device, memory) = unsafe {
        let device = api.cuDeviceGet(ordinal)?;
        api.cuDeviceGetName(name.as_mut_ptr(), name.len() as i32, device)?;
        (device, api.cuDeviceTotalMem_v2(device)?)
    };
    // SAFETY: the device exists.
    let ask = |attribute| unsafe {
        api.cuDeviceGetAttribute(attribute, device)
            .map(|number| number as usize)
    };
    let major = ask(attribute::COMPUTE_CAPABILITY_MAJOR)?;
    let info = DeviceInfo {
        kind: "cuda",
        ordinal: ordinal as usize,
        name: text(&name),
        max_group_items: ask(attribute::MAX_THREADS_PER_BLOCK)?,
        max_local_bytes: ask(attribute::MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?,
        max_buffer_bytes: Some(memory),
        has_f64: true,
        has_64_bit_atomics: true,
        keeps_f32_denormals: true,
        sub_group_widths: widths_up_to(WARP),
        shares_host_memory: false,
        problem: (major < OLDEST_MAJOR).then(|| {
            format!("its compute capability is {major}.x, and kernels need {OLDEST_MAJOR}.0")
        }),
    };
    let [x, y, z] = [0, 1, 2].map(|dimension| ask(attribute::MAX_BLOCK_DIM_X + dimension));
    let facts = Facts {
        info,
        language: Language::Ptx,
        abilities: Abilities::ALL,
        is_cpu: false,
        compute_units: ask(attribute::MULTIPROCESSOR_COUNT)?,
        max_group_extents: [x?, y?, z?],
        max_groups: MOST_GROUPS,
        max_params: PARAM_BYTES / size_of::<u64>(),
        max_item_private_bytes: THREAD_PRIVATE_BYTES,
        max_group_private_bytes: usize::MAX,
    };
    Ok(Gpu {
        api,
        device,
        facts,
        block_registers: ask(attribute::MAX_REGISTERS_PER_BLOCK)?,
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

impl Gpu {
    /// Runs `calls` in the device's context, and leaves the thread with the one that it had.
    fn with_context<T>(&self, calls: impl FnOnce(&Api) -> Result<T, Error>) -> Result<T, Error> {
        let api = self.api;
        // SAFETY: the device exists, and its context is never released.
        unsafe {
            let context = self
                .context
                .get_or_init(|| api.cuDevicePrimaryCtxRetain(self.device));
            api.cuCtxPushCurrent_v2(context.clone()?)?;
            let (outcome, popped) = (calls(api), api.cuCtxPopCurrent_v2());
            outcome.and_then(|result| popped.map(|_| result))
        }
    }

    /// See [`Queue::load`].
    fn entry(&self, module: &'static Module, items: usize) -> Result<Entry, Error> {
        let share = self.block_registers / items.next_multiple_of(WARP * SCHEDULERS);
        let registers = (share - share % REGISTER_MULTIPLE).min(MOST_REGISTERS);
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (std::ptr::from_ref(module).addr(), registers);
        let entry = entries
            .get(&key)
            .map_or_else(|| self.load(module, registers), |&entry| Ok(entry))?;
        Ok(*entries.entry(key).or_insert(entry))
    }

    fn load(&self, module: &Module, registers: usize) -> Result<Entry, Error> {
        let mut log = vec![0_u8; 16 << 10];
        let options = [
            jit::ERROR_LOG_BUFFER,
            jit::ERROR_LOG_BUFFER_SIZE_BYTES,
            jit::MAX_REGISTERS,
        ];
        let mut values = [log.as_mut_ptr().expose_provenance(), log.len(), registers];
        // Given any limit, the assembler stops trying to spare registers.
        let count = options.len() as u32 - u32::from(registers == MOST_REGISTERS);
        let (code, name) = (
            module.code.as_slice().as_ptr(),
            module.entry.as_slice().as_ptr(),
        );
        let info = &self.facts.info;
        // SAFETY: the code and the name end in a zero, and the log has as much room as is said.
        self.with_context(|api| unsafe {
            let loaded = api.cuModuleLoadDataEx(code, count, options.as_ptr(), values.as_mut_ptr());
            let refused = |error| {
                Error::device(format_args!(
                    "`{}` can't build it: {error}\n{}",
                    info.name,
                    text(&log)
                ))
            };
            let function = api.cuModuleGetFunction(loaded.map_err(refused)?, name)?;
            let declared =
                api.cuFuncGetAttribute(function_attribute::SHARED_SIZE_BYTES, function)?;
            // Without this, a launch gets at most 48 KiB.
            let dynamic = info.max_local_bytes as i32 - declared;
            api.cuFuncSetAttribute(
                function,
                function_attribute::MAX_DYNAMIC_SHARED_SIZE_BYTES,
                dynamic,
            )?;
            Ok(Entry {
                handle: Handle(function),
                max_group_items: api
                    .cuFuncGetAttribute(function_attribute::MAX_THREADS_PER_BLOCK, function)?
                    as usize,
            })
        })
    }
}

impl Adapter for Gpu {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn new_queue(&'static self) -> Result<Box<dyn Queue>, Error> {
        // SAFETY: there is a context.
        let stream =
            self.with_context(|api| unsafe { api.cuStreamCreate(api::STREAM_NON_BLOCKING) })?;
        Ok(Box::new(Stream::new(self, stream, true)))
    }
}
