//! What a kernel's operations do on the host, where only the checked device runs them.
//!
//! Collectives are written over the values of all items at once, and share no code with their
//! compiled forms. That makes them an oracle for those.

pub mod group;
pub mod meeting;
pub mod sub_group;
#[cfg(not(feature = "checked"))]
mod unchecked;

#[cfg(feature = "checked")]
use crate::checked::running as device;
#[cfg(not(feature = "checked"))]
use unchecked as device;

pub use device::{Line, Origin, fence, is_in_kernel, local_linear_id, sub_group_width};

pub fn lane(width: usize) -> usize {
    local_linear_id() % width
}

/// The address from which to make a reference to an element.
#[inline(always)]
pub fn referent<T>(element: *const T) -> *mut T {
    element.cast_mut()
}

/// Whether this form of the kernel is the CPU's machine code.
pub fn is_for_cpu() -> bool {
    false
}

/// Whether it is SPIR-V or PTX.
pub fn is_for_gpus() -> bool {
    false
}
