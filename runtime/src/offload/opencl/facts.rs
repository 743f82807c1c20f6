//! Asks a driver about a device.

use super::Device;
use super::status::Question;
use crate::offload::driver::{Facts, MOST_GROUPS};
use crate::{DeviceInfo, Error};
use pocl_sys::*;
use precast_abi::offload::{Abilities, DIMENSIONS, Language};
use precast_abi::{MAX_GROUP_ITEMS, MAX_LOCAL_BYTES, MAX_PRIVATE_BYTES};

const ASK: &str = "clGetDeviceInfo";

/// It makes sub-groups of a group's barriers, so they gain nothing and can't take different paths.
/// It also gets some loops and branches wrong.
const POCL: &str = "Portable Computing Language";

/// Its runtime for CPUs has faults of its own, and takes hints though it doesn't say so.
const INTEL: &str = "Intel";

const SUB_GROUP_EXTENSIONS: [&str; 3] = [
    "cl_intel_required_subgroup_size",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_shuffle",
];

/// A driver for a CPU keeps a group's private memory on a thread's stack, and tests no limit.
const CPU_PRIVATE_BYTES: usize = 2 << 20;

/// How a device gets at host memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// It takes any address.
    ByAddress,
    /// It has no memory of its own, and takes the host's as that of a buffer.
    ByBuffer,
    None,
}

pub(super) fn describe(
    cl: &'static OpenCl,
    platform: cl_platform_id,
    id: cl_device_id,
) -> Result<Device, Error> {
    let of_platform = |name| {
        // SAFETY: a `Question` is asked with room for as many bytes as it says.
        move |room, place, size| unsafe { cl.clGetPlatformInfo(platform, name, room, place, size) }
    };
    // SAFETY: as above.
    let ask =
        |name| move |room, place, size| unsafe { cl.clGetDeviceInfo(id, name, room, place, size) };
    // An older driver doesn't know a question about what it lacks.
    let has = |name, flag: u32| {
        ask(name)
            .number::<cl_bitfield>(ASK)
            .is_ok_and(|flags| flags & u64::from(flag) != 0)
    };
    let count = |name| ask(name).number::<cl_uint>(ASK).map(|count| count as usize);
    let bytes = |name| {
        ask(name)
            .number::<cl_ulong>(ASK)
            .map(|bytes| bytes as usize)
    };
    let extensions = ask(CL_DEVICE_EXTENSIONS).text(ASK)?;
    let has_extension = |name: &str| extensions.split(' ').any(|extension| extension == name);

    let platform_name = of_platform(CL_PLATFORM_NAME).text("clGetPlatformInfo")?;
    let name = format!("{platform_name}: {}", ask(CL_DEVICE_NAME).text(ASK)?);
    let versions = [
        of_platform(CL_PLATFORM_VERSION).text("clGetPlatformInfo")?,
        ask(CL_DRIVER_VERSION).text(ASK)?,
    ];
    let languages = ask(CL_DEVICE_IL_VERSION).text(ASK).unwrap_or_default();
    let problem = if !languages.contains("SPIR-V_1.") {
        Some(format!("its driver ({}) takes no SPIR-V", versions[0]))
    } else if count(CL_DEVICE_ADDRESS_BITS)? != 64 || count(CL_DEVICE_ENDIAN_LITTLE)? == 0 {
        Some("it is not little-endian with addresses of 64 bits".into())
    } else {
        None
    };

    let is_cpu = has(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU);
    let is_intels_cpu = is_cpu && platform_name.starts_with(INTEL);
    let mut sub_group_widths = Vec::new();
    let has_version = languages
        .split(' ')
        .any(|language| language >= "SPIR-V_1.3");
    if platform_name != POCL && has_version && SUB_GROUP_EXTENSIONS.into_iter().all(has_extension) {
        // A CPU is very slow at sub-groups that are wider than its vectors.
        let widest = if is_cpu {
            count(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT)?
        } else {
            usize::MAX
        };
        sub_group_widths = ask(CL_DEVICE_SUB_GROUP_SIZES_INTEL).list(ASK)?;
        sub_group_widths.retain(|&width| width <= widest);
    }
    let has_wide_atomics = has_extension("cl_khr_int64_base_atomics")
        && has_extension("cl_khr_int64_extended_atomics");
    // OpenCL 1 has no such fence, and 3 makes it optional. Relaxed atomics reach across groups in all.
    let version = ask(CL_DEVICE_VERSION).text(ASK)?;
    let has_device_fences = version.starts_with("OpenCL 2.")
        || [
            CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
            CL_DEVICE_ATOMIC_SCOPE_DEVICE,
        ]
        .into_iter()
        .all(|flag| has(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, flag));
    let abilities = Abilities::default()
        .with_if(
            Abilities::F64,
            has(CL_DEVICE_DOUBLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST),
        )
        .with_if(Abilities::ANY_PROGRAM, platform_name != POCL)
        .with_if(Abilities::GLOBAL_ATOMICS_64, has_wide_atomics)
        .with_if(Abilities::LOCAL_ATOMICS_64, has_wide_atomics)
        .with_if(Abilities::SMALL_INTEGERS, true)
        .with_if(Abilities::FOLLOWED_BRANCHES, !is_intels_cpu)
        .with_if(Abilities::DEVICE_FENCES, has_device_fences)
        .with_if(Abilities::SUB_GROUP_BARRIERS, !is_intels_cpu)
        .with_if(
            Abilities::EXACT_F32,
            has(
                CL_DEVICE_SINGLE_FP_CONFIG,
                CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
            ),
        );
    let sharing = match count(CL_DEVICE_HOST_UNIFIED_MEMORY) {
        _ if has(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) => Sharing::ByAddress,
        Ok(1..) => Sharing::ByBuffer,
        _ => Sharing::None,
    };
    let extents: Vec<usize> = ask(CL_DEVICE_MAX_WORK_ITEM_SIZES).list(ASK)?;
    let facts = Facts {
        info: DeviceInfo {
            kind: "opencl",
            ordinal: 0,
            name: name.clone(),
            max_group_items: MAX_GROUP_ITEMS.min(ask(CL_DEVICE_MAX_WORK_GROUP_SIZE).number(ASK)?),
            max_local_bytes: MAX_LOCAL_BYTES.min(bytes(CL_DEVICE_LOCAL_MEM_SIZE)?),
            max_buffer_bytes: Some(bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?),
            has_f64: abilities.contains(Abilities::F64),
            has_64_bit_atomics: has_wide_atomics,
            keeps_f32_denormals: has(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM),
            shares_host_memory: sharing != Sharing::None,
            sub_group_widths,
            problem,
        },
        language: Language::OpenCl,
        compute_units: count(CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1),
        max_group_extents: std::array::from_fn::<_, DIMENSIONS, _>(|k| {
            extents.get(k).copied().unwrap_or(1)
        }),
        max_params: ask(CL_DEVICE_MAX_PARAMETER_SIZE).number::<usize>(ASK)? / size_of::<u64>(),
        max_groups: MOST_GROUPS,
        max_item_private_bytes: MAX_PRIVATE_BYTES,
        max_group_private_bytes: if is_cpu {
            CPU_PRIVATE_BYTES
        } else {
            MAX_PRIVATE_BYTES
        },
        abilities,
        is_cpu,
    };
    Ok(Device {
        cl,
        id,
        facts,
        sharing,
        takes_hints: has_extension("cl_khr_expect_assume") || is_intels_cpu,
        identity: format!("{name}\n{}\n", versions.join("\n")),
        context: Default::default(),
        programs: Default::default(),
    })
}
