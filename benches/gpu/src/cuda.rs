//! The library that nvcc makes of `twins.cu`. It works on Precast's stream, and on buffers that Precast allocates.

use std::ffi::c_void;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use libloading::Library;
use precast::{Buffer, Device};

use crate::race::{Contestant, Rival};
use crate::rows::{Case, Twin};

pub struct Twins {
    pub device: Device,
    pub stream: *mut c_void,
    library: Library,
}

pub fn check(status: i32) -> Result<()> {
    ensure!(status == 0, "CUDA's runtime fails with {status}");
    Ok(())
}

pub fn pointer<T>(buffer: &Buffer<T>) -> u64 {
    buffer.cuda_pointer().expect("it is on CUDA's device")
}

impl Twins {
    pub fn load(folder: &Path) -> Result<Self> {
        let (device, path) = (
            Device::cuda(0)?,
            std::path::absolute(folder.join("twins.so"))?,
        );
        // SAFETY: it is the benchmark's own library.
        let library = unsafe { Library::new(&path) }
            .with_context(|| format!("can't load {}", path.display()))?;
        let stream = device.cuda_stream().context("the device has no stream")?;
        Ok(Self {
            device,
            stream,
            library,
        })
    }

    /// # Safety
    ///
    /// The function must have this type.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: the caller's promise.
        Ok(*unsafe { self.library.get(name.as_bytes()) }?)
    }
}

impl Rival for Twins {
    fn enter(
        &self,
        case: &Case,
        race: &mut dyn FnMut(Vec<u64>, Contestant) -> Result<()>,
    ) -> Result<()> {
        type Launch = unsafe extern "C" fn(
            extern "C" fn(),
            &[u32; 3],
            &[u32; 3],
            *const *const u64,
            *mut c_void,
        ) -> i32;
        let Twin {
            kernel,
            groups,
            group,
            numbers,
        } = &case.twin;
        let arrays = [&case.output].into_iter().chain(&case.inputs);
        let buffers = arrays
            .map(|array| self.device.upload(array, array.len()))
            .collect::<Result<Vec<_>, _>>()?;
        let words = Vec::from_iter(buffers.iter().map(pointer).chain(numbers.iter().copied()));
        let places = Vec::from_iter(words.iter().map(std::ptr::from_ref));
        // SAFETY: `twins.cu` has these types.
        let (launch, kernel): (Launch, _) =
            unsafe { (self.function("launch")?, self.function(kernel)?) };
        let mut run = |count| {
            (0..count).try_for_each(|_| {
                // SAFETY: each row gives its twin the parameters and the array sizes that it needs.
                check(unsafe { launch(kernel, groups, group, places.as_ptr(), self.stream) })
            })?;
            Ok(self.device.sync()?)
        };
        run(1)?;
        race(buffers[0].to_vec()?, &mut run)
    }
}
