//! What the queues of one GPU share: the logical device, and the means to get memory from it.

use super::shader::Shaders;
use super::{Gpu, check};
use crate::Error;
use ash::vk;
use precast_abi::offload::{Abilities, vulkan::PUSHED_WORDS};
use std::sync::Mutex;

/// It is never destroyed.
pub struct Context {
    pub device: ash::Device,
    pub queue: Mutex<vk::Queue>,
    pub layout: vk::PipelineLayout,
    pub shaders: Shaders,
    memory_types: Vec<vk::MemoryType>,
}

/// A buffer with a memory of its own.
#[derive(Clone, Copy)]
pub struct Block {
    pub buffer: vk::Buffer,
    pub memory: vk::DeviceMemory,
    pub address: usize,
}

impl Context {
    pub(super) fn new(
        Gpu {
            instance,
            id,
            facts,
            offer,
            ..
        }: &Gpu,
    ) -> Result<Self, Error> {
        let has = |ability| facts.abilities.contains(ability);
        let small = has(Abilities::SMALL_INTEGERS);
        let features = vk::PhysicalDeviceFeatures::default()
            .shader_int64(true)
            .shader_int16(small)
            .shader_float64(has(Abilities::F64));
        let mut features11 =
            vk::PhysicalDeviceVulkan11Features::default().storage_buffer16_bit_access(small);
        let mut features12 = vk::PhysicalDeviceVulkan12Features::default()
            .buffer_device_address(true)
            .vulkan_memory_model(true)
            .shader_int8(small)
            .storage_buffer8_bit_access(small)
            .shader_buffer_int64_atomics(has(Abilities::GLOBAL_ATOMICS_64))
            .shader_shared_int64_atomics(has(Abilities::LOCAL_ATOMICS_64))
            .shader_subgroup_extended_types(!facts.info.sub_group_widths.is_empty());
        let mut features13 = vk::PhysicalDeviceVulkan13Features::default()
            .maintenance4(true)
            .subgroup_size_control(offer.widths.is_some());
        let mut reconvergence = vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::default()
            .shader_maximal_reconvergence(true);
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(offer.family)
            .queue_priorities(&[1.0])];
        let extensions = Vec::from_iter(offer.extensions.iter().map(|name| name.as_ptr()));
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features11)
            .push_next(&mut features12)
            .push_next(&mut features13);
        if offer
            .extensions
            .contains(&ash::khr::shader_maximal_reconvergence::NAME)
        {
            info = info.push_next(&mut reconvergence);
        }
        let pushed = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size((PUSHED_WORDS * size_of::<u64>()) as u32)];
        let layout = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&pushed);
        // SAFETY: the device has offered all of this.
        unsafe {
            let device = check("vkCreateDevice", instance.create_device(*id, &info, None))?;
            Ok(Self {
                queue: Mutex::new(device.get_device_queue(offer.family, 0)),
                layout: check(
                    "vkCreatePipelineLayout",
                    device.create_pipeline_layout(&layout, None),
                )?,
                shaders: Shaders::default(),
                memory_types: instance
                    .get_physical_device_memory_properties(*id)
                    .memory_types_as_slice()
                    .into(),
                device,
            })
        }
    }

    /// In a memory with the first of the `wishes` that any has.
    pub fn allocate(
        &self,
        bytes: usize,
        wishes: &[vk::MemoryPropertyFlags],
    ) -> Result<Block, Error> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::SHADER_DEVICE_ADDRESS
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let (device, info) = (
            &self.device,
            vk::BufferCreateInfo::default()
                .size(bytes as u64)
                .usage(usage),
        );
        // SAFETY: the memory is as the buffer requires, and both are destroyed only after a failure.
        unsafe {
            let buffer = check("vkCreateBuffer", device.create_buffer(&info, None))?;
            let mut block = Block {
                buffer,
                memory: vk::DeviceMemory::null(),
                address: 0,
            };
            let mut bind = || {
                let required = device.get_buffer_memory_requirements(buffer);
                let grants = |wish, index: usize| {
                    required.memory_type_bits >> index & 1 != 0
                        && self.memory_types[index].property_flags.contains(wish)
                };
                let index = wishes.iter().find_map(|&wish| {
                    (0..self.memory_types.len()).find(|&index| grants(wish, index))
                });
                let index = index.ok_or_else(|| {
                    Error::device(format_args!("it has no memory that is {wishes:?}"))
                })?;
                let mut flags = vk::MemoryAllocateFlagsInfo::default()
                    .flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
                let info = vk::MemoryAllocateInfo::default()
                    .allocation_size(required.size)
                    .memory_type_index(index as u32)
                    .push_next(&mut flags);
                block.memory = check("vkAllocateMemory", device.allocate_memory(&info, None))?;
                check(
                    "vkBindBufferMemory",
                    device.bind_buffer_memory(buffer, block.memory, 0),
                )
            };
            bind().inspect_err(|_| self.release(block))?;
            block.address = device
                .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(buffer))
                as usize;
            Ok(block)
        }
    }

    /// # Safety
    ///
    /// Nothing may use it any more.
    pub unsafe fn release(&self, block: Block) {
        // SAFETY: the caller's promise.
        unsafe {
            self.device.destroy_buffer(block.buffer, None);
            self.device.free_memory(block.memory, None);
        }
    }
}
