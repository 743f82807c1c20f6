//! What the code that `#[kernel]` writes refers to. It changes with any release.

pub mod describe;
pub mod hold;
pub mod instances;
#[cfg(not(precast_device))]
mod kernel;
pub mod layout;
mod param;
pub mod run;
#[cfg(all(not(precast_device), any(offload, feature = "checked")))]
mod totals;

#[cfg(not(precast_device))]
pub use kernel::{Kernel, unbuilt};
pub use param::{Arguments, Bits, Param};
pub use precast_abi as abi;
pub use precast_macros::encode_line;

pub use crate::print::message as print;
pub use crate::print::output::host_line;
pub use crate::target::{is_for_cpu, is_for_gpus};

use crate::axes::{assert_rank, widen};
use crate::range::is_group_shape;
use crate::{SubGroup, local};
use abi::{Declaration, FloatMode, List, MAX_LOCAL_BYTES, MAX_RANK, ParamKind, layouts};

/// Marks the instances of a generic kernel that its `instances(...)` lists.
///
/// A kernel `chunk_sums<T, K>` comes with a type `ChunkSumsInstance<T, K>`, which implements this
/// trait for just those instances. Unless the kernel is `pub`, so that other crates may add instances, generic host
/// code launches it under that bound:
///
/// ```no_run,standalone_crate
/// # use bytemuck::Pod;
/// # use precast::{Error, prelude::*};
/// # use std::ops::Add;
/// # #[kernel(instances(T = [f32, f64], K = [2, 4]))]
/// # fn chunk_sums<T: Pod + Add<Output = T>, const K: usize>(it: Item<1>, x: &[T], mut y: ViewMut<T>) {
/// #     let [i] = it.global_id();
/// #     y[i] = (0..K).fold(T::zeroed(), |sum, k| sum + x[K * i + k]);
/// # }
/// fn pair_sums<T: Pod + Add<Output = T>>(device: &Device, x: &[T], y: &mut [T]) -> Result<(), Error>
/// where
///     ChunkSumsInstance<T, 2>: precast::Compiled,
/// {
///     chunk_sums::<T, 2>(device, y.len(), x, y)
/// }
/// ```
///
/// # Safety
///
/// Only `#[kernel]` may implement it.
#[diagnostic::on_unimplemented(
    message = "this instance of the kernel was not compiled: `{Self}`",
    label = "not listed in the kernel's `instances(...)`",
    note = "add it to `#[kernel(instances(...))]`; generic code needs `where {Self}: precast::Compiled`"
)]
pub unsafe trait Compiled {}

/// Checks a kernel's options at build time, and returns its declaration without an entry.
#[track_caller]
pub const fn declare<const N: usize>(
    name: &'static str,
    group: Option<[usize; N]>,
    sub_group: usize,
    float: FloatMode,
    params: &'static [abi::Param],
) -> Declaration {
    assert_rank(N);
    assert!(
        sub_group.is_power_of_two() && sub_group <= SubGroup::MAX_WIDTH,
        "`sub_group` is a power of two up to 64"
    );
    assert!(
        fixed_local_bytes(params) <= MAX_LOCAL_BYTES,
        "the kernel's `#[local(...)]` memory is past the limit of 16 MiB for a group"
    );
    let group = match group {
        Some(shape) => {
            assert!(is_group_shape(shape), "`group` has 1 to 4096 items");
            widen(shape, 0)
        }
        None => [0; MAX_RANK],
    };
    Declaration {
        entry: std::ptr::null(),
        name: List::new(name.as_bytes()),
        rank: N,
        group,
        sub_group,
        float,
        params: List::new(params),
    }
}

const fn fixed_local_bytes(mut params: &[abi::Param]) -> usize {
    let mut total = 0_usize;
    while let [param, rest @ ..] = params {
        if matches!(param.kind, ParamKind::FixedLocal) {
            total = total.saturating_add(local::bytes(param, &param.shape));
        }
        params = rest;
    }
    total
}

/// Whether the device build, whose table this is, has the same rank, options and number of parameters.
pub const fn options_agree(table: &[u8], symbol: &str, here: &Declaration) -> bool {
    let numbers = [here.rank, here.sub_group, here.params.as_slice().len()];
    let digest = layouts::kernel_digest(numbers, &here.group);
    matches!(layouts::find(table, symbol, 0), Some(there) if there == digest)
}

/// The same for the parameter of this name, or without one for all.
pub const fn params_agree(
    table: &[u8],
    symbol: &str,
    here: &Declaration,
    name: Option<&str>,
) -> bool {
    const fn hash(text: &[u8]) -> u64 {
        layouts::Hash::EMPTY.bytes(text).0
    }
    let (params, mut index) = (here.params.as_slice(), 0);
    while index < params.len() {
        let is_meant = match name {
            Some(name) => {
                name.len() == params[index].name.as_slice().len()
                    && hash(name.as_bytes()) == hash(params[index].name.as_slice())
            }
            None => true,
        };
        if is_meant
            && !matches!(layouts::find(table, symbol, index + 1), Some(there) if there == params[index].digest)
        {
            return false;
        }
        index += 1;
    }
    true
}

/// # Safety
///
/// Only a kernel's entry may call it, with the kernel's rank.
#[cfg(precast_device)]
#[inline(always)]
pub unsafe fn item<const N: usize>() -> crate::Item<N> {
    crate::Item { _private: () }
}

/// The body of every launcher in the device build. The compiler refuses a kernel that reaches it.
#[cfg(precast_device)]
#[inline(always)]
pub fn launch_inside_a_kernel() -> Result<(), crate::Error> {
    // SAFETY: no call of it is ever compiled.
    unsafe extern "C" {
        safe fn precast_cannot_launch_inside_a_kernel() -> !;
    }
    precast_cannot_launch_inside_a_kernel()
}
