//! A device's queue.

use super::Gpu;
use super::api::Object;
use super::staging::Staging;
use crate::Error;
use crate::offload::driver::{Entry, Handle, Param, Place, Queue};
use crate::offload::pool::{Heap, Pool};
use precast_abi::offload::{DIMENSIONS, Module};
use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

pub struct Stream {
    gpu: &'static Gpu,
    stream: Object,
    /// Otherwise another library destroys it.
    is_own: bool,
    pool: RefCell<Pool>,
    staging: RefCell<Staging>,
}

impl Stream {
    pub(super) fn new(gpu: &'static Gpu, stream: Object, is_own: bool) -> Self {
        Self {
            gpu,
            stream,
            is_own,
            pool: RefCell::new(Pool::new(gpu.facts.info.max_buffer_bytes)),
            staging: RefCell::new(Staging::new(stream)),
        }
    }
}

impl Heap for Stream {
    fn allocate(&self, bytes: usize) -> Result<usize, Error> {
        // SAFETY: there is a context.
        self.gpu
            .with_context(|api| unsafe { api.cuMemAlloc_v2(bytes) })
    }

    unsafe fn release(&self, blocks: &[usize]) {
        // An error here is one that all later calls give too.
        let _ = self.finish();
        let _ = self.gpu.with_context(|api| {
            // SAFETY: the trait's contract.
            let free = |&block| unsafe { api.cuMemFree_v2(block) };
            blocks.iter().try_for_each(free)
        });
    }
}

impl Queue for Stream {
    fn allocate(&self, bytes: usize) -> Result<Handle, Error> {
        self.pool.borrow_mut().allocate(self, bytes).map(Handle)
    }

    unsafe fn free(&self, memory: Handle) {
        // SAFETY: the trait's contract.
        unsafe { self.pool.borrow_mut().free(self, memory.0) }
    }

    unsafe fn write(&self, to: Place, from: NonNull<[u8]>) -> Result<(), Error> {
        // SAFETY: the trait's contract.
        self.gpu
            .with_context(|api| unsafe { self.staging.borrow_mut().write(api, to.address(), from) })
    }

    unsafe fn read(&self, from: Place, to: NonNull<[u8]>) -> Result<(), Error> {
        // SAFETY: the trait's contract.
        self.gpu
            .with_context(|api| unsafe { self.staging.borrow_mut().read(api, from.address(), to) })
    }

    unsafe fn copy(&self, from: Place, to: Place, bytes: usize) -> Result<(), Error> {
        // SAFETY: the trait's contract.
        self.gpu.with_context(|api| unsafe {
            api.cuMemcpyDtoDAsync_v2(to.address(), from.address(), bytes, self.stream)
        })
    }

    fn load(&mut self, _: &str, module: &'static Module, items: usize) -> Result<Entry, Error> {
        self.gpu.entry(module, items)
    }

    unsafe fn dispatch(
        &self,
        entry: Entry,
        params: &[Param],
        groups: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
    ) -> Result<(), Error> {
        // Local memory goes by its offset in one block.
        let mut local_bytes = 0;
        let word = |param: &Param| {
            let offset = MaybeUninit::new(local_bytes as u64);
            if let Param::Local(bytes) = param {
                local_bytes += bytes;
            }
            param.word().unwrap_or(offset)
        };
        let mut words = Vec::from_iter(params.iter().map(word));
        let mut places = Vec::from_iter(words.iter_mut().map(|word| ptr::from_mut(word).cast()));
        let [[x, y, z], [width, height, depth]] =
            [groups, group].map(|extents| extents.map(|n| n as u32));
        let (function, params) = (entry.handle.0, places.as_mut_ptr());
        // SAFETY: the trait's contract. The driver copies the parameters.
        self.gpu.with_context(|api| unsafe {
            api.cuLaunchKernel(
                function,
                x,
                y,
                z,
                width,
                height,
                depth,
                local_bytes as u32,
                self.stream,
                params,
                ptr::null_mut(),
            )
        })
    }

    fn finish(&self) -> Result<(), Error> {
        // SAFETY: the stream is alive.
        self.gpu
            .with_context(|api| unsafe { api.cuStreamSynchronize(self.stream) })
    }

    fn cuda_stream(&self) -> Option<Handle> {
        Some(Handle(self.stream))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the buffers are gone, closing the pool waits for the stream, and only this value has the rest.
        unsafe {
            self.pool.borrow_mut().close(self);
            let _ = self.gpu.with_context(|api| {
                self.staging.get_mut().close(api)?;
                if self.is_own {
                    api.cuStreamDestroy_v2(self.stream)
                } else {
                    Ok(())
                }
            });
        }
    }
}
