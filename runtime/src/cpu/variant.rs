//! Which of a kernel's precompiled variants this machine can run.

use crate::{Error, settings};
use precast_abi::Variant;

/// The variant that `PRECAST_CPU` names, or else the best.
pub fn chosen() -> Result<Variant, Error> {
    let named = settings::read("PRECAST_CPU", named)?;
    let variant = named.or_else(|| supported().last());
    variant
        .ok_or_else(|| Error::device(format_args!("kernels run only on x86-64 and AArch64 CPUs")))
}

pub fn named(name: &str) -> Result<Variant, Error> {
    let problem = match Variant::named(name) {
        Some(variant) if is_supported(variant) => return Ok(variant),
        Some(_) => "needs instructions that this CPU lacks",
        None => "is unknown",
    };
    let usable: Vec<_> = supported().map(Variant::name).collect();
    Err(Error::device(format_args!(
        "the variant `{name}` {problem}; this machine runs {}",
        usable.join(", ")
    )))
}

/// From the oldest to the newest.
pub fn supported() -> impl Iterator<Item = Variant> {
    Variant::ALL.into_iter().filter(|&v| is_supported(v))
}

/// The levels are those of the x86-64 psABI. Std also checks that the system saves the registers.
#[cfg(target_arch = "x86_64")]
fn is_supported(variant: Variant) -> bool {
    macro_rules! has {
        ($($feature:tt),+) => { $(std::is_x86_feature_detected!($feature))&&+ };
    }
    match variant {
        Variant::Neon => false,
        Variant::X86_64 => true,
        Variant::X86_64V3 => {
            has!("cmpxchg16b", "popcnt", "sse3", "sse4.1", "sse4.2", "ssse3")
                && has!("avx", "avx2", "bmi1", "bmi2", "f16c", "fma")
                && has!("lzcnt", "movbe", "xsave")
        }
        Variant::X86_64V4 => {
            is_supported(Variant::X86_64V3)
                && has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn is_supported(variant: Variant) -> bool {
    cfg!(target_arch = "aarch64") && variant == Variant::Neon
}
