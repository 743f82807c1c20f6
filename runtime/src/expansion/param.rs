//! How each kind of parameter passes from a launcher to a kernel's body.

use crate::axes::{assert_rank, widen};
use crate::view::Raw;
use crate::{View, ViewMut};
use bytemuck::{NoUninit, Pod};
use precast_abi::{self as abi, Arg, List, MAX_RANK, ParamKind};

/// A type that a kernel can take.
///
/// # Safety
///
/// `lower` must return what the constants describe, and `raise` must undo it.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take `{Self}`",
    label = "not a kernel parameter",
    note = "a kernel takes `bool`, values that are `bytemuck::Pod`, and `&[T]`, `View` and `ViewMut` of such values"
)]
pub unsafe trait Param {
    const KIND: ParamKind;
    const RANK: usize;
    /// The value, or one element.
    type Element;
    /// `Self`, with a shorter lifetime.
    type Lent<'a>
    where
        Self: 'a;

    /// The argument for one item that runs on the host.
    fn lend(&mut self) -> Self::Lent<'_>;

    /// The argument for compiled code. It borrows `self`.
    fn lower(&self) -> Arg;

    /// The argument for one item of compiled code.
    ///
    /// # Safety
    ///
    /// `data` must be the entry's pointer for the parameter at `index`, which has this type.
    #[cfg(precast_device)]
    unsafe fn raise(data: *mut u8, index: usize) -> Self;
}

// SAFETY: the argument points to the value, which is plain bytes. `NoUninit` is `Pod` with the
// types that have invalid bit patterns, such as `bool`; those are safe since nothing writes them.
#[diagnostic::do_not_recommend]
unsafe impl<T: NoUninit> Param for T {
    const KIND: ParamKind = ParamKind::Value;
    const RANK: usize = 0;
    type Element = T;
    type Lent<'a> = T;

    #[inline(always)]
    fn lend(&mut self) -> T {
        *self
    }

    #[inline(always)]
    fn lower(&self) -> Arg {
        Arg {
            data: std::ptr::from_ref(self).cast_mut().cast(),
            shape: [0; MAX_RANK],
        }
    }

    #[cfg(precast_device)]
    #[inline(always)]
    unsafe fn raise(data: *mut u8, _: usize) -> T {
        // SAFETY: `data` comes from `lower`.
        unsafe { *(data as *const T) }
    }
}

macro_rules! view_param {
    ($view:ident, $kind:ident) => {
        // SAFETY: the argument holds the view's own address and shape.
        unsafe impl<T: Pod, const N: usize> Param for $view<'_, T, N> {
            const KIND: ParamKind = ParamKind::$kind;
            const RANK: usize = N;
            type Element = T;
            type Lent<'a>
                = $view<'a, T, N>
            where
                Self: 'a;

            #[inline(always)]
            fn lend(&mut self) -> $view<'_, T, N> {
                // SAFETY: the result borrows `self` mutably.
                unsafe { $view::from_raw(self.raw) }
            }

            #[inline(always)]
            fn lower(&self) -> Arg {
                let Raw { data, shape } = self.raw;
                Arg {
                    data: data.cast_mut().cast(),
                    shape: widen(shape, 0),
                }
            }

            #[cfg(precast_device)]
            #[inline(always)]
            unsafe fn raise(data: *mut u8, index: usize) -> Self {
                let data = data as *const T;
                let shape = crate::query::ask(abi::Query::Shape, index);
                // SAFETY: both come from `lower`, and the launcher's view outlives the launch.
                unsafe { Self::from_raw(Raw { data, shape }) }
            }
        }
    };
}

view_param!(View, Read);
view_param!(ViewMut, Write);

pub const fn describe<P: Param>(name: &'static str) -> abi::Param {
    if !matches!(P::KIND, ParamKind::Value) {
        assert_rank(P::RANK);
    }
    abi::Param {
        name: List::new(name.as_bytes()),
        kind: P::KIND,
        rank: P::RANK,
        size: size_of::<P::Element>(),
        align: align_of::<P::Element>(),
    }
}

/// # Safety
///
/// No other item may write the elements, as it might those of a `ViewMut`'s row.
#[inline(always)]
pub unsafe fn slice<'a, T>(view: View<'a, T>) -> &'a [T] {
    // SAFETY: the view borrows these elements for `'a`.
    unsafe { &*std::ptr::slice_from_raw_parts(view.raw.data, view.raw.shape[0]) }
}
