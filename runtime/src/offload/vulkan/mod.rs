//! Vulkan 1.3, through its loader.

mod batch;
mod context;
mod facts;
mod modes;
mod queue;
mod shader;

use super::Adapters;
use super::driver::{Adapter, Facts, Queue};
use crate::Error;
use ash::vk;
use context::Context;
use std::sync::{LazyLock, OnceLock};

struct Gpu {
    instance: &'static ash::Instance,
    id: vk::PhysicalDevice,
    facts: Facts,
    offer: facts::Offer,
    context: OnceLock<Result<Context, Error>>,
}

/// Names the function in its error.
fn check<T>(function: &str, result: ash::prelude::VkResult<T>) -> Result<T, Error> {
    result
        .map_err(|status| Error::device(format_args!("Vulkan's {function} failed with {status:?}")))
}

pub fn adapters() -> Adapters {
    static GPUS: LazyLock<Result<Vec<Gpu>, Error>> = LazyLock::new(find_gpus);
    let gpus = GPUS.as_ref().map_err(Error::clone)?;
    Ok(gpus.iter().map(|gpu| gpu as &dyn Adapter).collect())
}

/// The best come first.
fn find_gpus() -> Result<Vec<Gpu>, Error> {
    let instance = instance()?;
    // SAFETY: the instance is never destroyed.
    let mut ids = check("vkEnumeratePhysicalDevices", unsafe {
        instance.enumerate_physical_devices()
    })?;
    let best_first = [
        vk::PhysicalDeviceType::DISCRETE_GPU,
        vk::PhysicalDeviceType::INTEGRATED_GPU,
    ];
    ids.sort_by_key(|&id| {
        // SAFETY: as above.
        let kind = unsafe { instance.get_physical_device_properties(id) }.device_type;
        best_first
            .iter()
            .take_while(|&&better| better != kind)
            .count()
    });
    let describe = |(ordinal, id)| facts::describe(instance, id, ordinal);
    ids.into_iter().enumerate().map(describe).collect()
}

fn instance() -> Result<&'static ash::Instance, Error> {
    // SAFETY: the library is the system's loader.
    let loader = unsafe { ash::Entry::load() }.map_err(|cause| {
        Error::device(format_args!(
            "no Vulkan loader was found: {cause}; install one, and your GPU's driver"
        ))
    })?;
    // Drivers don't survive being unloaded.
    let loader = Box::leak(Box::new(loader));
    // SAFETY: the loader stays loaded.
    let offered = unsafe { loader.enumerate_instance_extension_properties(None) };
    let offered = check("vkEnumerateInstanceExtensionProperties", offered)?;
    let application = vk::ApplicationInfo::default()
        .engine_name(c"Precast")
        .api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    // Without this, the loader hides MoltenVK.
    let portability = [ash::khr::portability_enumeration::NAME.as_ptr()];
    if facts::offers(&offered, ash::khr::portability_enumeration::NAME) {
        info = info
            .enabled_extension_names(&portability)
            .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    // SAFETY: the extension is offered.
    match unsafe { loader.create_instance(&info, None) } {
        Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => Err(Error::device(format_args!(
            "the Vulkan loader finds no driver"
        ))),
        made => Ok(Box::leak(Box::new(check("vkCreateInstance", made)?))),
    }
}

impl Adapter for Gpu {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn new_queue(&'static self) -> Result<Box<dyn Queue>, Error> {
        let context = self.context.get_or_init(|| Context::new(self));
        Ok(Box::new(queue::Commands::new(
            self,
            context.as_ref().map_err(Error::clone)?,
        )?))
    }
}
