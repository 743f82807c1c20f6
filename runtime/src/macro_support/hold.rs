//! How a launcher borrows each kind of argument for a launch.

use super::Bits;
use super::run::Pair;
use crate::argument::Lent;
use crate::axes::widen;
use crate::buffer::{Part, PartMut};
use crate::{AsView, AsViewMut, Buffer, Device, Error, PerAxis, Reduce, View, ViewMut};
use precast_abi::{Arg, MAX_RANK};

/// An argument that is borrowed.
///
/// # Safety
///
/// `lower` must give a [run](super::run) of [`Arg`]s, which are valid for as long as `self` is.
pub unsafe trait Held {
    type Args;

    fn lower(&self) -> Self::Args;
}

/// What a launcher takes for a parameter of the type `T`, where `P` is `fn(T)`. That lets `T` have any lifetimes.
///
/// | `T` | Arguments |
/// | --- | --- |
/// | a [`Plain`](crate::Plain) value, or an alias of a view | that type |
/// | an [`Args`](crate::Args) struct `Name` | that type, or a `NameArgs` |
/// | a [`Reduce`] of `V` | `&mut V`, and a mutable buffer or part of one element |
///
/// # Safety
///
/// Only Precast and its derives may implement it.
#[diagnostic::on_unimplemented(
    message = "this launcher can't take `{Self}` for its parameter",
    label = "expected an argument for the parameter of `{P}`",
    note = "a value is passed as it is, an `Args` struct `Name` also as `NameArgs`, and a reduction as `&mut total` or a mutable buffer of one element"
)]
pub unsafe trait Argument<P> {
    #[doc(hidden)]
    type Held<'a>: Held
    where
        Self: 'a;

    #[doc(hidden)]
    fn hold(&mut self, device: &Device) -> Result<Self::Held<'_>, Error>;
}

/// Lets Rust infer the type of an [`Argument`] `A` where only one fits, as for `value.into()`.
#[diagnostic::on_unimplemented(
    message = "this launcher can't take `{A}` for its parameter",
    label = "expected an argument for the parameter of `{Self}`"
)]
pub trait Accepts<A> {}

pub struct Value<'a, T>(&'a T);

#[inline(always)]
pub fn value<T>(value: &T) -> Value<'_, T> {
    Value(value)
}

#[inline(always)]
pub fn view<'a, T, const N: usize>(
    argument: &'a impl AsView<T, N>,
    device: &Device,
) -> Result<Lent<'a, Part<'a, T, N>>, Error> {
    // Another crate's implementation may lend what it has got for any device.
    argument.lend(device)?.checked_for(device)
}

#[inline(always)]
pub fn view_mut<'a, T, const N: usize>(
    argument: &'a mut impl AsViewMut<T, N>,
    device: &Device,
) -> Result<Lent<'a, PartMut<'a, T, N>>, Error> {
    argument.lend_mut(device)?.checked_for(device)
}

/// The argument for local memory, before the launch gives it a place.
#[inline(always)]
pub fn local<const N: usize>(shape: impl PerAxis<N>) -> Arg {
    Arg {
        data: std::ptr::null_mut(),
        shape: widen(shape.per_axis(), 0),
        memory: Arg::HOST,
    }
}

/// Names the parameter or the field that an error is about.
#[cold]
pub fn blame(error: Error, kind: &str, name: &str) -> Error {
    error.context(format_args!("{kind} `{name}`"))
}

macro_rules! held {
    ($([$($generics:tt)*] $ty:ty => $args:ty, |$this:ident| $lowered:expr;)*) => {$(
        // SAFETY: each is a run, and borrows what `self` does.
        unsafe impl<$($generics)*> Held for $ty {
            type Args = $args;

            #[inline(always)]
            fn lower(&self) -> $args {
                let $this = self;
                $lowered
            }
        }
    )*};
}

held! {
    [] () => (), |_nothing| ();
    [] Arg => Arg, |arg| *arg;
    [A: Held, B: Held] Pair<A, B> => Pair<A::Args, B::Args>, |pair| Pair(pair.0.lower(), pair.1.lower());
    [T, const N: usize] Lent<'_, Part<'_, T, N>> => Arg, |lent| lent.part().lower();
    [T, const N: usize] Lent<'_, PartMut<'_, T, N>> => Arg, |lent| lent.part().lower();
    [T] Value<'_, T> => Arg, |value| Arg {
        data: std::ptr::from_ref(value.0).cast_mut().cast(),
        shape: [0; MAX_RANK],
        memory: Arg::HOST,
    };
}

macro_rules! arguments {
    ($([$($generics:tt)*] $ty:ty as $param:ty => $held:ty, |$this:ident, $device:pat_param| $hold:expr;)*) => {$(
        // SAFETY: it holds what the parameter is declared as.
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> Argument<fn($param)> for $ty {
            type Held<'a> = $held where Self: 'a;

            #[inline(always)]
            fn hold(&mut self, $device: &Device) -> Result<Self::Held<'_>, Error> {
                let $this = self;
                $hold
            }
        }
    )*};
}

type Total<'a, T> = Lent<'a, PartMut<'a, T>>;

arguments! {
    [T: Bits] T as T => Value<'a, T>, |own, _| Ok(Value(own));
    [T, const N: usize] View<'_, T, N> as View<T, N> => Lent<'a, Part<'a, T, N>>, |own, device| view(own, device);
    [T, const N: usize] ViewMut<'_, T, N> as ViewMut<T, N> => Lent<'a, PartMut<'a, T, N>>, |own, device| view_mut(own, device);
    [T, Op] &mut T as Reduce<T, Op> => Total<'a, T>, |own, _| on_host(*own);
    // SAFETY: it has borrowed its total, and is borrowed itself.
    [T, Op] Reduce<'_, T, Op> as Reduce<T, Op> => Total<'a, T>, |own, _| on_host(unsafe { &mut *own.total });
    [T, Op, const N: usize] &mut Buffer<T, N> as Reduce<T, Op> => Total<'a, T>, |own, device| single(own.flat_mut(), device);
    [T, Op, const N: usize] PartMut<'_, T, N> as Reduce<T, Op> => Total<'a, T>, |own, device| single(own.flat_mut(), device);
    [T, Op, const N: usize] &mut PartMut<'_, T, N> as Reduce<T, Op> => Total<'a, T>, |own, device| single(own.flat_mut(), device);
}

#[inline(always)]
fn on_host<T>(total: &mut T) -> Result<Total<'_, T>, Error> {
    Ok(Lent::new(
        ViewMut::new(std::slice::from_mut(total), 1)?.into(),
    ))
}

#[inline(always)]
fn single<'a, T>(part: PartMut<'a, T>, device: &Device) -> Result<Total<'a, T>, Error> {
    match part.len() {
        1 => Lent::new(part).checked_for(device),
        len => Err(Error::invalid(format_args!(
            "a reduction gives one element, and the buffer has {len}; pass a part, such as `buffer.slice_mut(..1)`"
        ))),
    }
}

#[diagnostic::do_not_recommend]
impl<T: Bits> Accepts<T> for fn(T) {}
impl<A, T, const N: usize> Accepts<A> for fn(View<T, N>) {}
impl<A, T, const N: usize> Accepts<A> for fn(ViewMut<T, N>) {}
impl<A, T, Op> Accepts<A> for fn(Reduce<T, Op>) {}
