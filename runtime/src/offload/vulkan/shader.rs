//! Makes a module's pipelines: one for each shape of group and size of local memory that it gets.

use super::context::Context;
use super::{Gpu, check};
use crate::Error;
use crate::offload::cache::Slot;
use crate::offload::spirv;
use ash::vk;
use precast_abi::offload::Module;
use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::{Mutex, PoisonError};

/// By the address of the module.
#[derive(Default)]
pub struct Shaders(Mutex<HashMap<usize, &'static Shader>>);

/// It is never destroyed.
pub struct Shader {
    code: vk::ShaderModule,
    entry: &'static CStr,
    /// That of its sub-groups, if the driver might choose too narrow ones.
    width: Option<u32>,
    cache: vk::PipelineCache,
    slot: Slot,
    /// By their specialisation constants. The length is that of the cache on disk.
    pipelines: Mutex<(HashMap<Vec<u32>, vk::Pipeline>, usize)>,
}

impl Shaders {
    pub(super) fn get(
        &self,
        gpu: &Gpu,
        context: &Context,
        kernel: &str,
        module: &'static Module,
    ) -> Result<&'static Shader, Error> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = std::ptr::from_ref(module).addr();
        if let Some(shader) = all.get(&key) {
            return Ok(shader);
        }
        let shader = Shader::new(gpu, &context.device, kernel, module)?;
        Ok(all.entry(key).or_insert(Box::leak(Box::new(shader))))
    }
}

impl Shader {
    fn new(
        gpu: &Gpu,
        device: &ash::Device,
        kernel: &str,
        module: &'static Module,
    ) -> Result<Self, Error> {
        let bytes = module.code.as_slice();
        let code = spirv::filter(bytes, |op, operands| gpu.offer.modes.allows(*op, operands));
        let key = [gpu.offer.identity.as_bytes(), bytes].concat();
        let slot = Slot::new(
            "vulkan",
            (&gpu.facts.info.name, kernel, module.is_interior),
            key,
        );
        let cached = slot.load().unwrap_or_default();
        let too_narrow = gpu
            .offer
            .widths
            .filter(|[narrowest, _]| *narrowest < module.sub_group);
        let (code, cache) = (
            vk::ShaderModuleCreateInfo::default().code(&code),
            vk::PipelineCacheCreateInfo::default().initial_data(&cached),
        );
        // SAFETY: the device has all that the code needs, and its driver made what is cached.
        unsafe {
            Ok(Self {
                code: check(
                    "vkCreateShaderModule",
                    device.create_shader_module(&code, None),
                )?,
                entry: CStr::from_bytes_until_nul(module.entry.as_slice()).unwrap_or_default(),
                // The widest allow the largest groups.
                width: too_narrow.map(|[_, widest]| widest as u32),
                cache: check(
                    "vkCreatePipelineCache",
                    device.create_pipeline_cache(&cache, None),
                )?,
                slot,
                pipelines: Mutex::new((HashMap::new(), cached.len())),
            })
        }
    }

    pub fn pipeline(&self, context: &Context, constants: Vec<u32>) -> Result<vk::Pipeline, Error> {
        let (pipelines, stored_bytes) = &mut *self
            .pipelines
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(&pipeline) = pipelines.get(&constants) {
            return Ok(pipeline);
        }
        let place = |id: u32| {
            vk::SpecializationMapEntry::default()
                .constant_id(id)
                .offset(4 * id)
                .size(4)
        };
        let places = Vec::from_iter((0..constants.len() as u32).map(place));
        let specialisation = vk::SpecializationInfo::default()
            .map_entries(&places)
            .data(bytemuck::cast_slice(&constants));
        let mut stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(self.code)
            .name(self.entry)
            .specialization_info(&specialisation);
        let mut width = self.width.map(|width| {
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
                .required_subgroup_size(width)
        });
        if let Some(width) = &mut width {
            stage = stage.push_next(width);
        }
        let info = [vk::ComputePipelineCreateInfo::default()
            .stage(stage)
            .layout(context.layout)];
        // SAFETY: the launch has been held to the device's limits.
        let made = unsafe {
            context
                .device
                .create_compute_pipelines(self.cache, &info, None)
        };
        let pipeline = check(
            "vkCreateComputePipelines",
            made.map_err(|(_, status)| status),
        )?[0];
        self.slot.store(|| {
            // SAFETY: the cache is the device's.
            let data = unsafe { context.device.get_pipeline_cache_data(self.cache) }.ok()?;
            (std::mem::replace(stored_bytes, data.len()) != data.len()).then_some(data)
        });
        Ok(*pipelines.entry(constants).or_insert(pipeline))
    }
}
