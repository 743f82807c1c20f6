//! How each kind of parameter is declared, at build time.

use super::Arguments;
use super::layout::Layout;
use super::run::as_slice_mut;
use crate::axes::{assert_rank, widen};
use crate::{Item, Operator};
use bytemuck::Pod;
use precast_abi::layouts::Hash;
use precast_abi::{self as abi, List, MAX_RANK, ParamKind};

/// `Pod`, with a message for kernels' authors.
#[diagnostic::on_unimplemented(
    message = "a kernel can't write elements of type `{Self}`",
    label = "not `bytemuck::Pod`",
    note = "items share a `ViewMut`, where a race could make an invalid value of a type that is only `Plain`",
    note = "derive `bytemuck::Pod` for a `#[repr(C)]` struct without padding, and use an integer for a `bool` or an enum"
)]
pub trait Writable: Pod {}

#[diagnostic::do_not_recommend]
impl<T: Pod> Writable for T {}

/// `contents` is a digest of what its size and alignment don't say of `T`.
const fn param<T, const N: usize>(kind: ParamKind, shape: [usize; N], contents: u64) -> abi::Param {
    let (size, align) = (size_of::<T>(), align_of::<T>());
    let digest = Hash(contents).words(&[kind as usize, N, size, align]);
    abi::Param {
        name: List::new(b""),
        field: List::new(b""),
        kind,
        rank: N,
        size,
        align,
        shape: if N == 0 {
            [0; MAX_RANK]
        } else {
            widen(shape, 0)
        },
        digest: digest.words(&shape).0,
        fold: std::ptr::null(),
    }
}

pub const fn value<T>(layout: &Layout<T>) -> abi::Param {
    param::<T, 0>(ParamKind::Value, [], layout.digest.0)
}

/// A value whose bits the kernel checks.
pub(super) const fn checked_value<T>() -> abi::Param {
    param::<T, 0>(ParamKind::Value, [], 0)
}

#[track_caller]
pub const fn view<T, const N: usize>(element: &Layout<T>) -> abi::Param {
    assert_rank(N);
    param::<T, N>(ParamKind::Read, [0; N], element.digest.0)
}

#[track_caller]
pub const fn view_mut<T: Writable, const N: usize>() -> abi::Param {
    assert_rank(N);
    param::<T, N>(ParamKind::Write, [0; N], 0)
}

/// Its shape is `fixed`, or else given at launch.
#[track_caller]
pub const fn local<T: Writable, const N: usize>(fixed: Option<[usize; N]>) -> abi::Param {
    assert_rank(N);
    assert!(
        align_of::<T>() <= abi::Code::SCRATCH_ALIGN,
        "an element of local memory is aligned to at most 4096 bytes"
    );
    match fixed {
        Some(shape) => param::<T, N>(ParamKind::FixedLocal, shape, 0),
        None => param::<T, N>(ParamKind::Local, [0; N], 0),
    }
}

pub(super) const fn reduction<T: Pod, Op: Operator<T>>() -> abi::Param {
    assert!(
        align_of::<T>() <= abi::Code::SCRATCH_ALIGN,
        "the value of a reduction is aligned to at most 4096 bytes"
    );
    /// # Safety
    ///
    /// As for [`fold`].
    #[cfg(precast_device)]
    unsafe extern "C" fn entry<T: Pod, Op: Operator<T>>(args: *const *mut u8) {
        // SAFETY: the compiler gives it the parameters that `Param::fold` describes.
        unsafe { fold::<T, Op>(super::item(), Arguments::new(args)) }
    }
    /// # Safety
    ///
    /// As for [`fold`].
    #[cfg(not(precast_device))]
    unsafe fn entry<T: Pod, Op: Operator<T>>(it: Item<1>, args: &[abi::Arg]) {
        // SAFETY: the runtime gives it the parameters that `Param::fold` describes.
        unsafe { fold::<T, Op>(it, Arguments::new(args)) }
    }
    abi::Param {
        fold: entry::<T, Op> as *const (),
        ..param::<T, 2>(ParamKind::Reduce, [0; 2], 0)
    }
}

/// See [`abi::Param::fold`].
///
/// # Safety
///
/// There must be as many totals as the count says, and as the range has items.
#[inline(always)]
unsafe fn fold<T: Pod, Op: Operator<T>>(it: Item<1>, mut args: Arguments) {
    // SAFETY: the caller's promise. No other item has an index of this one's.
    unsafe {
        let (totals, count) = (args.address() as *mut T, args.value::<usize>());
        let ([own], [width]) = (it.global_id(), it.range());
        let (mut total, mut start) = (Op::NEUTRAL, 0);
        while start + width <= count {
            total = Op::apply(total, *totals.add(start + own));
            start += width;
        }
        if start + own < count {
            total = Op::apply(total, *totals.add(start + own));
        }
        *totals.add(own) = total;
    }
}

/// Names what one of a kernel's parameters consists of.
///
/// # Safety
///
/// It must be a [run](super::run) of [`abi::Param`]s.
pub const unsafe fn named<R>(name: &'static str, mut run: R) -> R {
    // SAFETY: the caller's promise.
    let mut params = unsafe { as_slice_mut::<abi::Param, R>(&mut run) };
    while let [param, rest @ ..] = params {
        param.name = List::new(name.as_bytes());
        params = rest;
    }
    run
}

/// The same for one of so many fields of a struct. The innermost struct's name stays.
///
/// # Safety
///
/// As for [`named`].
pub const unsafe fn field<R>(name: &'static str, fields: usize, mut run: R) -> R {
    // SAFETY: the caller's promise.
    let mut params = unsafe { as_slice_mut::<abi::Param, R>(&mut run) };
    while let [param, rest @ ..] = params {
        param.digest = Hash(param.digest).bytes(name.as_bytes()).words(&[fields]).0;
        if param.field.as_slice().is_empty() {
            param.field = List::new(name.as_bytes());
        }
        params = rest;
    }
    run
}
