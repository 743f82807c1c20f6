//! Commands that are submitted together, with the host memory through which their data goes.

use super::check;
use super::context::{Block, Context};
use crate::Error;
use ash::vk;
use std::sync::PoisonError;

pub const STAGING_BYTES: usize = 4 << 20;

pub struct Batch {
    context: &'static Context,
    pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    pub staging: Block,
    pub mapped: *mut u8,
    pub staged_bytes: usize,
    /// How many commands are recorded and not yet submitted.
    pub len: usize,
    is_running: bool,
}

// SAFETY: any thread may use its objects, while no other does.
unsafe impl Send for Batch {}

impl Batch {
    pub fn new(context: &'static Context, family: u32) -> Result<Self, Error> {
        use vk::MemoryPropertyFlags as Memory;
        let visible = Memory::HOST_VISIBLE | Memory::HOST_COHERENT;
        let mut batch = Self {
            context,
            pool: vk::CommandPool::null(),
            commands: vk::CommandBuffer::null(),
            fence: vk::Fence::null(),
            staging: context.allocate(STAGING_BYTES, &[visible | Memory::HOST_CACHED, visible])?,
            mapped: std::ptr::null_mut(),
            staged_bytes: 0,
            len: 0,
            is_running: false,
        };
        let (device, pool) = (
            &context.device,
            vk::CommandPoolCreateInfo::default().queue_family_index(family),
        );
        // SAFETY: the objects are the device's, and the host can see the memory.
        unsafe {
            batch.pool = check(
                "vkCreateCommandPool",
                device.create_command_pool(&pool, None),
            )?;
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(batch.pool)
                .command_buffer_count(1);
            batch.commands = check(
                "vkAllocateCommandBuffers",
                device.allocate_command_buffers(&one),
            )?[0];
            batch.fence = check(
                "vkCreateFence",
                device.create_fence(&Default::default(), None),
            )?;
            let mapped =
                device.map_memory(batch.staging.memory, 0, vk::WHOLE_SIZE, Default::default());
            batch.mapped = check("vkMapMemory", mapped)?.cast();
        }
        Ok(batch)
    }

    /// Where to record a command, which runs after all earlier ones. The batch must not be running.
    pub fn next_command(&mut self) -> Result<vk::CommandBuffer, Error> {
        assert!(!self.is_running);
        if self.len == 0 {
            let (device, once) = (
                &self.context.device,
                vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT,
            );
            // SAFETY: it is not running.
            unsafe {
                check(
                    "vkResetCommandPool",
                    device.reset_command_pool(self.pool, Default::default()),
                )?;
                let info = vk::CommandBufferBeginInfo::default().flags(once);
                check(
                    "vkBeginCommandBuffer",
                    device.begin_command_buffer(self.commands, &info),
                )?;
            }
        }
        self.len += 1;
        self.barrier(
            ALL_OURS,
            vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
        );
        Ok(self.commands)
    }

    fn barrier(&self, stages: vk::PipelineStageFlags, accesses: vk::AccessFlags) {
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(accesses)];
        // SAFETY: it is recording.
        unsafe {
            self.context.device.cmd_pipeline_barrier(
                self.commands,
                ALL_OURS,
                stages,
                Default::default(),
                &barrier,
                &[],
                &[],
            )
        }
    }

    pub fn submit(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.len) == 0 {
            return Ok(());
        }
        self.barrier(vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
        let (device, commands) = (&self.context.device, [self.commands]);
        let queue = self
            .context
            .queue
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        // SAFETY: it is recording, and the queue is locked.
        unsafe {
            check(
                "vkEndCommandBuffer",
                device.end_command_buffer(self.commands),
            )?;
            check("vkResetFences", device.reset_fences(&[self.fence]))?;
            let info = [vk::SubmitInfo::default().command_buffers(&commands)];
            check(
                "vkQueueSubmit",
                device.queue_submit(*queue, &info, self.fence),
            )?;
        }
        self.is_running = true;
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        // SAFETY: the fence is the device's.
        self.is_running && unsafe { self.context.device.get_fence_status(self.fence) } == Ok(false)
    }

    /// What it has staged stays there until it records again.
    pub fn wait(&mut self) -> Result<(), Error> {
        self.staged_bytes = 0;
        if !std::mem::take(&mut self.is_running) {
            return Ok(());
        }
        // SAFETY: as above.
        check("vkWaitForFences", unsafe {
            self.context
                .device
                .wait_for_fences(&[self.fence], true, u64::MAX)
        })
    }
}

const ALL_OURS: vk::PipelineStageFlags = vk::PipelineStageFlags::from_raw(
    vk::PipelineStageFlags::COMPUTE_SHADER.as_raw() | vk::PipelineStageFlags::TRANSFER.as_raw(),
);

impl Drop for Batch {
    fn drop(&mut self) {
        // After an error the device is lost, and runs nothing.
        let _ = self.wait();
        // SAFETY: it is not running, and only this value has the objects. They may be null.
        unsafe {
            self.context.device.destroy_fence(self.fence, None);
            self.context.device.destroy_command_pool(self.pool, None);
            self.context.release(self.staging);
        }
    }
}
