//! Asks a driver about a device.

use super::modes::Modes;
use super::{Gpu, check};
use crate::info::widths_up_to;
use crate::offload::driver::Facts;
use crate::offload::pool::MOST_GRAIN;
use crate::{DeviceInfo, Error, SubGroup};
use ash::vk;
use precast_abi::offload::{Abilities, Language};
use precast_abi::{MAX_GROUP_ITEMS, MAX_LOCAL_BYTES};
use std::ffi::CStr;

/// Vulkan doesn't tell. This many keep small launches spread over any GPU.
const COMPUTE_UNITS: usize = 64;

/// Vulkan states no limit, and drivers fail in their own ways with more. A CPU's uses a thread's stack.
const ITEM_PRIVATE_BYTES: usize = 256 << 10;
const CPU_GROUP_PRIVATE_BYTES: usize = 64 << 20;

/// As CUDA has.
const MOST_PARAMS: usize = 512;

/// What a device has, beside its [`Facts`].
pub struct Offer {
    pub family: u32,
    pub extensions: Vec<&'static CStr>,
    pub modes: Modes,
    /// The least and the greatest width of its sub-groups, if a pipeline can choose.
    pub widths: Option<[usize; 2]>,
    /// All that a pipeline depends on, apart from its code.
    pub identity: String,
}

pub fn offers(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered
        .iter()
        .any(|own| own.extension_name_as_c_str() == Ok(name))
}

pub(super) fn describe(
    instance: &'static ash::Instance,
    id: vk::PhysicalDevice,
    ordinal: usize,
) -> Result<Gpu, Error> {
    // SAFETY: the device is the instance's.
    let (basic, offered, families, memory) = unsafe {
        (
            instance.get_physical_device_properties(id),
            check(
                "vkEnumerateDeviceExtensionProperties",
                instance.enumerate_device_extension_properties(id),
            )?,
            instance.get_physical_device_queue_family_properties(id),
            instance.get_physical_device_memory_properties(id),
        )
    };
    let is_recent = basic.api_version >= vk::API_VERSION_1_3;
    let (mut limits11, mut limits12, mut limits13) = <(
        vk::PhysicalDeviceVulkan11Properties,
        vk::PhysicalDeviceVulkan12Properties,
        vk::PhysicalDeviceVulkan13Properties,
    )>::default();
    let (mut has11, mut has12, mut has13) = <(
        vk::PhysicalDeviceVulkan11Features,
        vk::PhysicalDeviceVulkan12Features,
        vk::PhysicalDeviceVulkan13Features,
    )>::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut has11)
        .push_next(&mut has12)
        .push_next(&mut has13);
    if is_recent {
        let mut limits = vk::PhysicalDeviceProperties2::default()
            .push_next(&mut limits11)
            .push_next(&mut limits12)
            .push_next(&mut limits13);
        // SAFETY: as above, and its version has these structs.
        unsafe {
            instance.get_physical_device_properties2(id, &mut limits);
            instance.get_physical_device_features2(id, &mut features);
        }
    }
    let has10 = features.features;

    let family = families
        .iter()
        .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
    let necessities = [
        (is_recent, "Vulkan 1.3"),
        (family.is_some(), "compute shaders"),
        (has10.shader_int64 != 0, "integers of 64 bits"),
        (has12.buffer_device_address != 0, "buffer device addresses"),
        (has12.vulkan_memory_model != 0, "Vulkan's memory model"),
        (has13.maintenance4 != 0, "maintenance4"),
    ];
    let problem = necessities
        .iter()
        .find(|(is_met, _)| !is_met)
        .map(|(_, name)| format!("its driver lacks {name}"));

    let small = [
        has10.shader_int16,
        has11.storage_buffer16_bit_access,
        has12.shader_int8,
        has12.storage_buffer8_bit_access,
    ];
    let is_lavapipe = limits12.driver_id == vk::DriverId::MESA_LLVMPIPE;
    let abilities = Abilities::default()
        .with_if(Abilities::DEVICE_FENCES, true)
        .with_if(Abilities::SUB_GROUP_BARRIERS, !is_lavapipe)
        .with_if(Abilities::MASKED_LOADS, !is_lavapipe)
        .with_if(Abilities::F64, has10.shader_float64 != 0)
        .with_if(
            Abilities::GLOBAL_ATOMICS_64,
            has12.shader_buffer_int64_atomics != 0,
        )
        .with_if(
            Abilities::LOCAL_ATOMICS_64,
            has12.shader_shared_int64_atomics != 0,
        )
        .with_if(Abilities::SMALL_INTEGERS, !small.contains(&0));

    let operations = vk::SubgroupFeatureFlags::BALLOT | vk::SubgroupFeatureFlags::SHUFFLE;
    let widths =
        [limits13.min_subgroup_size, limits13.max_subgroup_size].map(|width| width as usize);
    let has_sub_groups = limits11.subgroup_supported_operations.contains(operations)
        && has12.shader_subgroup_extended_types != 0
        && widths[1] <= SubGroup::MAX_WIDTH;
    let chooses_widths = has13.subgroup_size_control != 0
        && limits13
            .required_subgroup_size_stages
            .contains(vk::ShaderStageFlags::COMPUTE);
    let widest = widths[usize::from(chooses_widths)];

    let reconvergence = ash::khr::shader_maximal_reconvergence::NAME;
    let mut extensions = vec![ash::khr::portability_subset::NAME, reconvergence];
    extensions.retain(|name| offers(&offered, name));
    let modes = Modes::new(&limits12, extensions.contains(&reconvergence));

    let (limits, is_cpu) = (
        basic.limits,
        basic.device_type == vk::PhysicalDeviceType::CPU,
    );
    let largest_heap = memory
        .memory_heaps_as_slice()
        .iter()
        .filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let largest_heap = largest_heap.map(|heap| heap.size).max().unwrap_or(0);
    let buffer_bytes = largest_heap
        .min(limits11.max_memory_allocation_size)
        .min(limits13.max_buffer_size) as usize;
    let name = basic
        .device_name_as_c_str()
        .unwrap_or_default()
        .to_string_lossy();
    let facts = Facts {
        info: DeviceInfo {
            kind: "vulkan",
            ordinal,
            name: name.to_string(),
            max_group_items: MAX_GROUP_ITEMS
                .min(limits.max_compute_work_group_invocations as usize),
            max_local_bytes: MAX_LOCAL_BYTES.min(limits.max_compute_shared_memory_size as usize),
            max_buffer_bytes: Some(buffer_bytes - buffer_bytes % MOST_GRAIN),
            has_f64: abilities.contains(Abilities::F64),
            has_64_bit_atomics: abilities.contains(Abilities::GLOBAL_ATOMICS_64),
            keeps_f32_denormals: limits12.shader_denorm_preserve_float32 != 0,
            sub_group_widths: if has_sub_groups {
                widths_up_to(widest)
            } else {
                Vec::new()
            },
            shares_host_memory: false,
            problem,
        },
        language: Language::Vulkan,
        abilities,
        is_cpu,
        compute_units: COMPUTE_UNITS,
        max_group_extents: limits
            .max_compute_work_group_size
            .map(|extent| extent as usize),
        max_groups: limits
            .max_compute_work_group_count
            .map(|count| count as usize),
        max_params: MOST_PARAMS,
        max_item_private_bytes: ITEM_PRIVATE_BYTES,
        max_group_private_bytes: if is_cpu {
            CPU_GROUP_PRIVATE_BYTES
        } else {
            usize::MAX
        },
    };
    let offer = Offer {
        family: family.unwrap_or(0) as u32,
        extensions,
        modes,
        widths: chooses_widths.then_some(widths),
        identity: format!(
            "{name}\n{}\n{:?}\n",
            basic.driver_version, basic.pipeline_cache_uuid
        ),
    };
    Ok(Gpu {
        instance,
        id,
        facts,
        offer,
        context: Default::default(),
    })
}
