//! A device's queue. One batch records while the other runs.

use super::Gpu;
use super::batch::{Batch, STAGING_BYTES};
use super::context::{Block, Context};
use super::shader::Shader;
use crate::Error;
use crate::offload::driver::{Entry, Handle, Param, Place, Queue};
use crate::offload::pool::{Heap, Pool};
use ash::vk;
use precast_abi::offload::{Abilities, DIMENSIONS, Module, vulkan as layout};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

/// With this many commands, a batch is submitted though the other still runs.
const MOST_COMMANDS: usize = 256;

pub struct Commands {
    gpu: &'static Gpu,
    context: &'static Context,
    /// The first is never running.
    batches: RefCell<[Batch; 2]>,
    pool: RefCell<Pool>,
    /// By their addresses.
    blocks: RefCell<BTreeMap<usize, Block>>,
}

/// A byte of a buffer, as a copy names it.
type Spot = (vk::Buffer, usize);

/// Room in the staging memory of the batch that records.
#[derive(Clone, Copy)]
struct Room {
    spot: Spot,
    on_host: *mut u8,
    address: usize,
}

impl Commands {
    pub(super) fn new(gpu: &'static Gpu, context: &'static Context) -> Result<Self, Error> {
        let batch = || Batch::new(context, gpu.offer.family);
        Ok(Self {
            gpu,
            context,
            batches: RefCell::new([batch()?, batch()?]),
            pool: RefCell::new(Pool::new(gpu.facts.info.max_buffer_bytes)),
            blocks: RefCell::default(),
        })
    }

    /// Starts what is recorded, and waits for what was started before.
    fn submit(&self) -> Result<(), Error> {
        let [recording, other] = &mut *self.batches.borrow_mut();
        let submitted = recording.submit();
        std::mem::swap(recording, other);
        recording.wait().and(submitted)
    }

    fn stage(&self, bytes: usize) -> Result<Room, Error> {
        if self.batches.borrow()[0].staged_bytes + bytes > STAGING_BYTES {
            self.submit()?;
        }
        let batch = &mut self.batches.borrow_mut()[0];
        let offset = batch.staged_bytes;
        batch.staged_bytes += bytes.next_multiple_of(size_of::<u64>());
        Ok(Room {
            spot: (batch.staging.buffer, offset),
            on_host: batch.mapped.wrapping_add(offset),
            address: batch.staging.address + offset,
        })
    }

    fn spot(&self, address: usize) -> Spot {
        let blocks = self.blocks.borrow();
        let (start, block) = blocks
            .range(..=address)
            .next_back()
            .expect("it is the queue's");
        (block.buffer, address - start)
    }

    /// # Safety
    ///
    /// As for [`Queue::copy`].
    unsafe fn record_copy(
        &self,
        (source, from): Spot,
        (target, to): Spot,
        bytes: usize,
    ) -> Result<(), Error> {
        let commands = self.batches.borrow_mut()[0].next_command()?;
        let region = vk::BufferCopy::default()
            .src_offset(from as u64)
            .dst_offset(to as u64)
            .size(bytes as u64);
        // SAFETY: the caller's promise.
        unsafe {
            self.context
                .device
                .cmd_copy_buffer(commands, source, target, &[region])
        };
        Ok(())
    }
}

impl Heap for Commands {
    fn allocate(&self, bytes: usize) -> Result<usize, Error> {
        let block = self
            .context
            .allocate(bytes, &[vk::MemoryPropertyFlags::DEVICE_LOCAL])?;
        self.blocks.borrow_mut().insert(block.address, block);
        Ok(block.address)
    }

    unsafe fn release(&self, addresses: &[usize]) {
        // After an error the device is lost, and runs nothing.
        let _ = self.finish();
        let mut blocks = self.blocks.borrow_mut();
        for block in addresses
            .iter()
            .filter_map(|address| blocks.remove(address))
        {
            // SAFETY: the trait's contract.
            unsafe { self.context.release(block) }
        }
    }
}

impl Queue for Commands {
    fn allocate(&self, bytes: usize) -> Result<Handle, Error> {
        self.pool.borrow_mut().allocate(self, bytes).map(Handle)
    }

    unsafe fn free(&self, memory: Handle) {
        // SAFETY: the trait's contract.
        unsafe { self.pool.borrow_mut().free(self, memory.0) }
    }

    unsafe fn write(&self, to: Place, from: NonNull<[u8]>) -> Result<(), Error> {
        for offset in (0..from.len()).step_by(STAGING_BYTES) {
            let bytes = STAGING_BYTES.min(from.len() - offset);
            let room = self.stage(bytes)?;
            // SAFETY: the trait's contract, and the room is this long.
            unsafe {
                room.on_host
                    .copy_from_nonoverlapping(from.cast::<u8>().as_ptr().add(offset), bytes);
                self.record_copy(room.spot, self.spot(to.address() + offset), bytes)?;
            }
        }
        Ok(())
    }

    unsafe fn read(&self, from: Place, to: NonNull<[u8]>) -> Result<(), Error> {
        let bytes_at = |offset: usize| STAGING_BYTES.min(to.len() - offset);
        // SAFETY: the trait's contract. Each piece is taken once its batch has been waited for, and before that records again.
        unsafe {
            let take = |(offset, room): (usize, Room)| {
                to.cast::<u8>()
                    .as_ptr()
                    .add(offset)
                    .copy_from_nonoverlapping(room.on_host, bytes_at(offset));
            };
            let mut pending = None;
            for offset in (0..to.len()).step_by(STAGING_BYTES) {
                let room = self.stage(bytes_at(offset))?;
                self.record_copy(
                    self.spot(from.address() + offset),
                    room.spot,
                    bytes_at(offset),
                )?;
                self.submit()?;
                pending.replace((offset, room)).into_iter().for_each(take);
            }
            self.finish()?;
            pending.into_iter().for_each(take);
        }
        Ok(())
    }

    unsafe fn copy(&self, from: Place, to: Place, bytes: usize) -> Result<(), Error> {
        // SAFETY: the trait's contract.
        unsafe { self.record_copy(self.spot(from.address()), self.spot(to.address()), bytes) }
    }

    fn load(&mut self, kernel: &str, module: &'static Module, _: usize) -> Result<Entry, Error> {
        let shader = self
            .context
            .shaders
            .get(self.gpu, self.context, kernel, module)?;
        Ok(Entry {
            handle: Handle(ptr::from_ref(shader).expose_provenance()),
            max_group_items: self.gpu.facts.info.max_group_items,
        })
    }

    unsafe fn dispatch(
        &self,
        entry: Entry,
        params: &[Param],
        groups: [usize; DIMENSIONS],
        group: [usize; DIMENSIONS],
    ) -> Result<(), Error> {
        // SAFETY: `load` made the handle, of a shader that lasts for good.
        let shader: &Shader = unsafe { &*ptr::with_exposed_provenance(entry.handle.0) };
        let local = params.iter().filter_map(|param| match *param {
            Param::Local(bytes) => Some(bytes),
            _ => None,
        });
        let guards = usize::from(!self.gpu.facts.abilities.contains(Abilities::MASKED_LOADS));
        let constants = group.into_iter().chain([guards]).chain(local);
        let pipeline = shader.pipeline(self.context, constants.map(|n| n as u32).collect())?;
        let mut words = Vec::from_iter(params.iter().filter_map(|param| param.word()));
        let rest = words.split_off(layout::pushed(words.len()));
        if !rest.is_empty() {
            let room = self.stage(size_of_val(&rest[..]))?;
            // SAFETY: the room is this long, and aligned for words.
            unsafe {
                rest.as_ptr()
                    .copy_to_nonoverlapping(room.on_host.cast(), rest.len())
            };
            words.push(MaybeUninit::new(room.address as u64));
        }
        let (device, commands) = (
            &self.context.device,
            self.batches.borrow_mut()[0].next_command()?,
        );
        let ([x, y, z], stage) = (
            groups.map(|count| count as u32),
            vk::ShaderStageFlags::COMPUTE,
        );
        // SAFETY: the trait's contract. The words may hold padding, so they never become a slice of bytes.
        unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            if let bytes @ 1.. = size_of_val(&words[..]) as u32 {
                (device.fp_v1_0().cmd_push_constants)(
                    commands,
                    self.context.layout,
                    stage,
                    0,
                    bytes,
                    words.as_ptr().cast(),
                );
            }
            device.cmd_dispatch(commands, x, y, z);
        }
        Ok(())
    }

    fn flush(&self) -> Result<(), Error> {
        let is_due = matches!(&*self.batches.borrow(), [recording, other] if recording.len >= MOST_COMMANDS || !other.is_busy());
        if is_due { self.submit() } else { Ok(()) }
    }

    fn finish(&self) -> Result<(), Error> {
        self.submit()?;
        self.batches.borrow_mut()[1].wait()
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // SAFETY: the buffers are gone.
        unsafe { self.pool.borrow_mut().close(self) }
    }
}
