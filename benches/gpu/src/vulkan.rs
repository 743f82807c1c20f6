//! Runs the GLSL twins on a logical device of their own, with storage buffers, as Vulkan's programs usually do.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ash::vk::{self, MemoryPropertyFlags as Memory};

use crate::race::{Contestant, Rival};
use crate::rows::Case;

const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const NUMBER_BYTES: usize = 16;

/// The process is short, so only the buffers are ever destroyed.
pub struct Twins {
    pub is_cpu: bool,
    folder: PathBuf,
    device: ash::Device,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
    memory_types: Vec<vk::MemoryType>,
}

struct Array<'a> {
    device: &'a ash::Device,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
}

impl Drop for Array<'_> {
    fn drop(&mut self) {
        // SAFETY: every submission is waited for.
        unsafe {
            self.device.destroy_buffer(self.buffer, None);
            self.device.free_memory(self.memory, None);
        }
    }
}

impl Twins {
    pub fn new(name: &str, folder: &Path) -> Result<Self> {
        // SAFETY: Precast has opened this device, so it has Vulkan 1.3. Nothing is unloaded.
        unsafe {
            let loader = Box::leak(Box::new(ash::Entry::load()?));
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = loader.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )?;
            let describe = |id| (id, instance.get_physical_device_properties(id));
            let mut all = instance
                .enumerate_physical_devices()?
                .into_iter()
                .map(describe);
            let found = all.find(|(_, own)| {
                own.device_name_as_c_str()
                    .is_ok_and(|own| own.to_bytes() == name.as_bytes())
            });
            let (id, properties) = found.context("the twins can't have Precast's device")?;
            let families = instance.get_physical_device_queue_family_properties(id);
            let family = families
                .iter()
                .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.context("it has no compute queue")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let doubles = vk::PhysicalDeviceFeatures::default().shader_float64(true);
            let mut bytes =
                vk::PhysicalDeviceVulkan12Features::default().storage_buffer8_bit_access(true);
            let mut sizes = vk::PhysicalDeviceVulkan13Features::default().maintenance4(true);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&doubles);
            let device = instance.create_device(
                id,
                &info.push_next(&mut bytes).push_next(&mut sizes),
                None,
            )?;
            let pool = vk::CommandPoolCreateInfo::default()
                .queue_family_index(family)
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(device.create_command_pool(&pool, None)?)
                .command_buffer_count(1);
            Ok(Self {
                is_cpu: properties.device_type == vk::PhysicalDeviceType::CPU,
                folder: folder.into(),
                queue: device.get_device_queue(family, 0),
                commands: device.allocate_command_buffers(&one)?[0],
                memory_types: instance
                    .get_physical_device_memory_properties(id)
                    .memory_types_as_slice()
                    .into(),
                device,
            })
        }
    }

    pub fn has(&self, kernel: &str) -> bool {
        self.file(kernel).exists()
    }

    fn file(&self, kernel: &str) -> PathBuf {
        self.folder.join(kernel).with_extension("spv")
    }

    fn array(&self, bytes: usize, wish: Memory) -> Result<Array<'_>> {
        use vk::BufferUsageFlags as Usage;
        let (device, usage) = (
            &self.device,
            Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
        );
        // SAFETY: the memory is as the buffer requires.
        unsafe {
            let buffer = device.create_buffer(
                &vk::BufferCreateInfo::default()
                    .size(bytes as u64)
                    .usage(usage),
                None,
            )?;
            let required = device.get_buffer_memory_requirements(buffer);
            let mut types = (0..).zip(&self.memory_types);
            let found = types.find(|(index, own)| {
                required.memory_type_bits >> index & 1 != 0 && own.property_flags.contains(wish)
            });
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(required.size)
                .memory_type_index(found.context("it has no such memory")?.0);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            Ok(Array {
                device,
                buffer,
                memory,
            })
        }
    }

    /// Records a command so many times, each followed by a barrier, and waits for them.
    ///
    /// # Safety
    ///
    /// The command must be valid.
    unsafe fn run(&self, count: usize, command: impl Fn(vk::CommandBuffer)) -> Result<()> {
        let (device, commands, stages) = (
            &self.device,
            self.commands,
            vk::PipelineStageFlags::COMPUTE_SHADER | vk::PipelineStageFlags::TRANSFER,
        );
        let later = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let barrier = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(later)];
        // SAFETY: the caller's promise, and the queue is idle.
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            for left in (0..count).rev() {
                command(commands);
                let next = if left == 0 {
                    stages | vk::PipelineStageFlags::HOST
                } else {
                    stages
                };
                device.cmd_pipeline_barrier(
                    commands,
                    stages,
                    next,
                    Default::default(),
                    &barrier,
                    &[],
                    &[],
                );
            }
            device.end_command_buffer(commands)?;
            device.queue_submit(
                self.queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            Ok(device.queue_wait_idle(self.queue)?)
        }
    }

    /// Writes the words to the array, or else reads them.
    fn transfer(&self, array: &Array, words: &mut [u64], writes: bool) -> Result<()> {
        let (device, bytes) = (&self.device, size_of_val(words));
        let staging = self.array(
            bytes,
            Memory::HOST_VISIBLE | Memory::HOST_COHERENT | Memory::HOST_CACHED,
        )?;
        let (from, to) = if writes {
            (staging.buffer, array.buffer)
        } else {
            (array.buffer, staging.buffer)
        };
        // SAFETY: both arrays have this many words.
        unsafe {
            let mapped = device
                .map_memory(staging.memory, 0, vk::WHOLE_SIZE, Default::default())?
                .cast::<u64>();
            mapped.copy_from(words.as_ptr(), words.len());
            self.run(1, |commands| {
                device.cmd_copy_buffer(
                    commands,
                    from,
                    to,
                    &[vk::BufferCopy::default().size(bytes as u64)],
                )
            })?;
            mapped.copy_to(words.as_mut_ptr(), words.len());
        }
        Ok(())
    }

    fn pipeline(
        &self,
        kernel: &str,
        arrays: &[Array],
    ) -> Result<(vk::Pipeline, vk::PipelineLayout, vk::DescriptorSet)> {
        let (device, kind, count) = (
            &self.device,
            vk::DescriptorType::STORAGE_BUFFER,
            arrays.len() as u32,
        );
        let code = ash::util::read_spv(&mut File::open(self.file(kernel))?)?;
        let binding = |index| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(index)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(STAGE)
        };
        let bindings = Vec::from_iter((0..count).map(binding));
        let buffers = Vec::from_iter(arrays.iter().map(|array| {
            vk::DescriptorBufferInfo::default()
                .buffer(array.buffer)
                .range(vk::WHOLE_SIZE)
        }));
        let (sizes, pushed) = (
            [vk::DescriptorPoolSize::default()
                .ty(kind)
                .descriptor_count(count)],
            [vk::PushConstantRange::default()
                .stage_flags(STAGE)
                .size(NUMBER_BYTES as u32)],
        );
        // SAFETY: every twin has this layout.
        unsafe {
            let sets = [device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default()
                    .max_sets(1)
                    .pool_sizes(&sizes),
                None,
            )?;
            let set = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default()
                    .descriptor_pool(pool)
                    .set_layouts(&sets),
            )?[0];
            device.update_descriptor_sets(
                &[vk::WriteDescriptorSet::default()
                    .dst_set(set)
                    .descriptor_type(kind)
                    .buffer_info(&buffers)],
                &[],
            );
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default()
                    .set_layouts(&sets)
                    .push_constant_ranges(&pushed),
                None,
            )?;
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(STAGE)
                .module(module)
                .name(c"main");
            let info = [vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(layout)];
            let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);
            Ok((pipelines.map_err(|(_, status)| status)?[0], layout, set))
        }
    }
}

impl Rival for Twins {
    fn enter(
        &self,
        case: &Case,
        race: &mut dyn FnMut(Vec<u64>, Contestant) -> Result<()>,
    ) -> Result<()> {
        let upload = |words: &Vec<u64>| {
            let array = self.array(size_of_val(&words[..]), Memory::DEVICE_LOCAL)?;
            self.transfer(&array, &mut words.clone(), true)
                .map(|()| array)
        };
        let arrays = [&case.output]
            .into_iter()
            .chain(&case.inputs)
            .map(upload)
            .collect::<Result<Vec<_>>>()?;
        let (pipeline, layout, set) = self.pipeline(case.twin.kernel, &arrays)?;
        let (device, [x, y, z], mut numbers) =
            (&self.device, case.twin.groups, case.twin.numbers.clone());
        numbers.resize(NUMBER_BYTES / size_of::<u64>(), 0);
        // SAFETY: each row gives its twin the parameters and the array sizes that it needs.
        let mut run = |count| unsafe {
            self.run(count, |commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                device.cmd_bind_descriptor_sets(
                    commands,
                    vk::PipelineBindPoint::COMPUTE,
                    layout,
                    0,
                    &[set],
                    &[],
                );
                device.cmd_push_constants(
                    commands,
                    layout,
                    STAGE,
                    0,
                    bytemuck::cast_slice(&numbers),
                );
                device.cmd_dispatch(commands, x, y, z);
            })
        };
        run(1)?;
        let mut found = case.output.clone();
        self.transfer(&arrays[0], &mut found, false)?;
        race(found, &mut run)
    }
}
