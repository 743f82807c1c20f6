//! How each kind of parameter reaches a kernel's body.

use super::describe;
use crate::target::Origin;
use crate::view::Raw;
use crate::{Item, Operator, Plain, Reduce, View, ViewMut};
use bytemuck::{CheckedBitPattern, NoUninit, Pod};
use precast_abi as abi;

/// A launch's arguments, which one item takes in the order of their declaration.
///
/// Each unsafe method asks that the next argument was declared as what it takes. The results borrow for no longer than
/// `'a`, so a body that wants to keep one does not compile, however it spells that.
pub struct Arguments<'a> {
    #[cfg(precast_device)]
    args: (*const *mut u8, std::marker::PhantomData<&'a ()>),
    #[cfg(not(precast_device))]
    args: &'a [abi::Arg],
    next: usize,
}

#[cfg(precast_device)]
impl Arguments<'_> {
    /// # Safety
    ///
    /// It must be the parameter of a kernel's entry.
    #[inline(always)]
    pub unsafe fn new(args: *const *mut u8) -> Self {
        let args = (args, std::marker::PhantomData);
        Self { args, next: 0 }
    }

    #[inline(always)]
    fn shape<const N: usize>(&self) -> [usize; N] {
        crate::device_build::ask(abi::Query::Shape, self.next)
    }

    /// # Safety
    ///
    /// There must be a next argument.
    #[inline(always)]
    pub(super) unsafe fn address(&mut self) -> *mut u8 {
        self.next += 1;
        // SAFETY: the caller's promise.
        unsafe { *self.args.0.add(self.next - 1) }
    }
}

#[cfg(not(precast_device))]
impl<'a> Arguments<'a> {
    /// # Safety
    ///
    /// The memory that they describe must be borrowed for `'a`.
    #[inline(always)]
    pub unsafe fn new(args: &'a [abi::Arg]) -> Self {
        Self { args, next: 0 }
    }

    #[inline(always)]
    fn shape<const N: usize>(&self) -> [usize; N] {
        std::array::from_fn(|axis| self.args[self.next].shape[axis])
    }

    /// # Safety
    ///
    /// There must be a next argument.
    #[inline(always)]
    pub(super) unsafe fn address(&mut self) -> *mut u8 {
        self.next += 1;
        self.args[self.next - 1].data
    }
}

impl<'a> Arguments<'a> {
    /// # Safety
    ///
    /// See the type.
    #[inline(always)]
    pub unsafe fn value<T: Copy>(&mut self) -> T {
        // SAFETY: the caller's promise.
        unsafe { *(self.address() as *const T) }
    }

    /// # Safety
    ///
    /// See the type.
    #[inline(always)]
    pub unsafe fn view<T, const N: usize>(&mut self) -> View<'a, T, N> {
        let shape = self.shape();
        // SAFETY: the caller's promise.
        unsafe { View::from_raw(Raw::new(self.address() as *const T, shape, Origin::PLAIN)) }
    }

    /// # Safety
    ///
    /// See the type.
    #[inline(always)]
    pub unsafe fn slice<T>(&mut self) -> &'a [T] {
        let [len] = self.shape();
        // SAFETY: the caller's promise.
        unsafe { &*std::ptr::slice_from_raw_parts(self.address() as *const T, len) }
    }

    /// # Safety
    ///
    /// See the type.
    #[inline(always)]
    pub unsafe fn view_mut<T, const N: usize>(&mut self) -> ViewMut<'a, T, N> {
        let (shape, origin) = (self.shape(), Origin::of_argument());
        // SAFETY: the caller's promise.
        unsafe { ViewMut::from_raw(Raw::new(self.address() as *const T, shape, origin)) }
    }
}

/// A parameter whose kind only its type tells: what `#[kernel]` does not know by its spelling.
///
/// # Safety
///
/// `PARAMS` must be a [run](super::run) of [`abi::Param`]s, and `take` must take just those.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take `{Self}`",
    label = "not a kernel parameter",
    note = "the elements of a `View` are `precast::Plain`; for those of a `ViewMut` and the value of a reduction, derive `bytemuck::Pod`",
    note = "`Sum`, `Min` and `Max` take primitive numbers; for anything else, implement `precast::Operator<T>` for a type `Op`, and take a `Reduce<T, Op>`",
    note = "derive `precast::Plain` for a struct or an enum of values, and `precast::Args` for a struct of parameters"
)]
pub unsafe trait Param {
    type Params: Copy;
    const PARAMS: Self::Params;
    /// The same type, borrowing for `'a`.
    type Borrowed<'a>;

    /// # Safety
    ///
    /// The next arguments must have been declared as `PARAMS`.
    unsafe fn take<'a, const N: usize>(it: Item<N>, args: &mut Arguments<'a>)
    -> Self::Borrowed<'a>;
}

/// `Pod`, with the types that have invalid bit patterns. rustc blames this bound for any type that is no parameter at all.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take `{Self}`",
    label = "not a kernel parameter",
    note = "a kernel takes plain values, `&[T]`, `View` and `ViewMut`, reductions such as `Sum<T>`, and structs of these",
    note = "derive `precast::Plain` for a struct or an enum of values, and `precast::Args` for a struct of parameters"
)]
pub trait Bits: NoUninit + CheckedBitPattern {}

#[diagnostic::do_not_recommend]
impl<T: NoUninit + CheckedBitPattern> Bits for T {}

// SAFETY: `take` checks that the bits are valid.
#[diagnostic::do_not_recommend]
unsafe impl<T: Bits> Param for T {
    type Params = abi::Param;
    const PARAMS: abi::Param = describe::checked_value::<T>();
    type Borrowed<'a> = T;

    #[inline(always)]
    unsafe fn take<const N: usize>(_: Item<N>, args: &mut Arguments) -> T {
        // SAFETY: the value has this size and alignment.
        let bits = unsafe { &*(args.address() as *const T::Bits) };
        assert!(
            T::is_valid_bit_pattern(bits),
            "an argument is not a value of the type that the kernel was compiled with; another \
             crate probably turned on a feature that changes the type"
        );
        // SAFETY: as above, and the bits are valid.
        unsafe { *(bits as *const T::Bits as *const T) }
    }
}

// SAFETY: it takes what it describes.
#[diagnostic::do_not_recommend]
unsafe impl<T: Plain, const M: usize> Param for View<'_, T, M> {
    type Params = abi::Param;
    const PARAMS: abi::Param = describe::view::<T, M>(&T::LAYOUT);
    type Borrowed<'a> = View<'a, T, M>;

    #[inline(always)]
    unsafe fn take<'a, const N: usize>(_: Item<N>, args: &mut Arguments<'a>) -> View<'a, T, M> {
        // SAFETY: the caller's promise.
        unsafe { args.view() }
    }
}

// SAFETY: it takes what it describes.
#[diagnostic::do_not_recommend]
unsafe impl<T: Pod, const M: usize> Param for ViewMut<'_, T, M> {
    type Params = abi::Param;
    const PARAMS: abi::Param = describe::view_mut::<T, M>();
    type Borrowed<'a> = ViewMut<'a, T, M>;

    #[inline(always)]
    unsafe fn take<'a, const N: usize>(_: Item<N>, args: &mut Arguments<'a>) -> ViewMut<'a, T, M> {
        // SAFETY: the caller's promise.
        unsafe { args.view_mut() }
    }
}

// SAFETY: it takes what it describes.
unsafe impl<T: describe::Writable, Op: Operator<T>> Param for Reduce<'_, T, Op> {
    type Params = abi::Param;
    const PARAMS: abi::Param = describe::reduction::<T, Op>();
    type Borrowed<'a> = Reduce<'a, T, Op>;

    /// See [`abi::ParamKind::Reduce`].
    #[inline(always)]
    unsafe fn take<'a, const N: usize>(it: Item<N>, args: &mut Arguments<'a>) -> Reduce<'a, T, Op> {
        let mut own = 0;
        // For the CPU, the compiler places the totals.
        if !crate::target::is_for_cpu() {
            let [groups, items] = args.shape();
            own = (it.group_linear_id() & (groups - 1)) * items + it.local_linear_id();
        }
        // SAFETY: no two items that run at once have the same total.
        unsafe { Reduce::at((args.address() as *mut T).add(own)) }
    }
}
