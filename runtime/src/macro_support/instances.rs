//! The instances of generic kernels that other crates compile, and how a launcher finds them.
//!
//! Rust's orphan rule keeps a crate from implementing anything for another's kernel on a third one's types. So
//! `instantiate!` registers each instance before `main`, under the kernel's marker type.

use super::hold::Argument;
use crate::{AsView, AsViewMut, Device, Error, NdRange, PerAxis, View, ViewMut};
use precast_abi::Declaration;
use std::marker::PhantomData;

/// A generic kernel's marker type, with any arguments that its bounds allow.
///
/// # Safety
///
/// Only `#[kernel]` may implement it.
pub unsafe trait Instance {
    /// It has no name.
    const DECLARATION: Declaration;
    const PARTIAL_GROUPS: bool;
}

/// The range of a launch of the generic kernel `K`: anything that converts to an [`NdRange`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a range of rank {N}",
    label = "expected `n`, `a..b`, an array of either, or an `NdRange`"
)]
pub trait RangeOf<K, const N: usize> {
    #[doc(hidden)]
    fn into_range(self) -> NdRange<N>;
}

#[diagnostic::do_not_recommend]
impl<R: Into<NdRange<N>>, K, const N: usize> RangeOf<K, N> for R {
    #[inline(always)]
    fn into_range(self) -> NdRange<N> {
        self.into()
    }
}

/// A launcher's path is all that `instantiate!` has. It writes a call that never runs, with this for the range, and Rust infers `K`.
pub struct Probe<K>(PhantomData<K>);

/// Stands for the arguments of that call.
pub struct Placeholder;

pub fn never<T>() -> T {
    unreachable!("the call is only type-checked")
}

impl<K, const N: usize> RangeOf<K, N> for Probe<K> {
    fn into_range(self) -> NdRange<N> {
        never()
    }
}

impl<T, const N: usize> AsView<T, N> for Placeholder {
    fn view_on(&self, _: &Device) -> Result<View<'_, T, N>, Error> {
        never()
    }
}

impl<T, const N: usize> AsViewMut<T, N> for Placeholder {
    fn view_mut_on(&mut self, _: &Device) -> Result<ViewMut<'_, T, N>, Error> {
        never()
    }
}

impl<const N: usize> PerAxis<N> for Placeholder {
    fn per_axis(self) -> [usize; N] {
        never()
    }
}

// SAFETY: it never returns.
#[diagnostic::do_not_recommend]
unsafe impl<P> Argument<P> for Placeholder {
    type Held<'a> = ();

    fn hold(&mut self, _: &Device) -> Result<(), Error> {
        never()
    }
}

/// What `instantiate!` has found out.
pub struct Found {
    pub declaration: Declaration,
    pub partial_groups: bool,
    #[cfg(not(precast_device))]
    pub marker: fn() -> std::any::TypeId,
}

pub const fn found<K: Instance>(
    name: &'static str,
    _: &impl Fn(Probe<K>) -> Result<(), Error>,
) -> Found {
    Found {
        declaration: Declaration {
            name: precast_abi::List::new(name.as_bytes()),
            ..K::DECLARATION
        },
        partial_groups: K::PARTIAL_GROUPS,
        #[cfg(not(precast_device))]
        marker: typeid::of::<K>,
    }
}

#[cfg(not(precast_device))]
pub use registry::*;

#[cfg(not(precast_device))]
mod registry {
    use super::super::Kernel;
    use crate::Error;
    use std::any::{TypeId, type_name};
    use std::collections::BTreeMap;
    use std::sync::LazyLock;

    pub use inventory::submit;

    pub struct Registered(pub fn() -> TypeId, pub Kernel<'static>);

    inventory::collect!(Registered);

    /// Lifetimes are ignored, as they make no difference to a kernel's code.
    #[inline(always)]
    pub fn is_same<A, B>() -> bool {
        typeid::of::<A>() == typeid::of::<B>()
    }

    /// `path` is that of the kernel whose marker is `K`.
    #[inline]
    pub fn registered<K>(path: &str) -> Result<&'static Kernel<'static>, Error> {
        find(typeid::of::<K>()).ok_or_else(|| missing(path, type_name::<K>()))
    }

    fn find(marker: TypeId) -> Option<&'static Kernel<'static>> {
        static ALL: LazyLock<BTreeMap<TypeId, &Kernel>> = LazyLock::new(|| {
            let all = inventory::iter::<Registered>.into_iter();
            all.map(|Registered(marker, kernel)| (marker(), kernel))
                .collect()
        });
        ALL.get(&marker).copied()
    }

    #[cold]
    fn missing(path: &str, marker: &str) -> Error {
        let arguments = marker.find('<').map_or("", |start| &marker[start..]);
        Error::invalid(format_args!(
            "no crate has compiled the kernel `{path}{arguments}`; add \
             `precast::instantiate!({path}{arguments});` to a kernel crate that this program uses, \
             with the paths by which that crate knows them"
        ))
        .for_a_missing_instance()
    }
}
