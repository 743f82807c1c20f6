//! Reductions over a launch, as a kernel sees them, and what all devices do alike to finish them.

use crate::op;
use bytemuck::Pod;
use precast_abi::Arg;
use std::fmt;
use std::marker::PhantomData;

/// An associative and commutative operation, for [`Reduce`] and for algorithms.
///
/// ```
/// /// The least value, and the first index that has it.
/// struct ArgMin;
///
/// impl precast::Operator<[u32; 2]> for ArgMin {
///     const NEUTRAL: [u32; 2] = [u32::MAX; 2];
///
///     fn apply(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
///         if (b[0], b[1]) < (a[0], a[1]) { b } else { a }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no operator on `{T}`",
    note = "`op::Add`, `op::Min` and `op::Max` take primitive numbers; for anything else, implement `precast::Operator<{T}>` for a type of your own"
)]
pub trait Operator<T> {
    /// What changes no value, and the result if there is none.
    const NEUTRAL: T;

    /// Combines two values.
    fn apply(a: T, b: T) -> T;
}

/// A kernel's parameter that combines values from all items of a launch into one.
///
/// ```no_run,standalone_crate
/// use precast::prelude::*;
///
/// #[kernel]
/// pub fn dot(it: Item<1>, a: &[f64], b: &[f64], mut total: Sum<f64>) {
///     let [i] = it.global_id();
///     total.combine(a[i] * b[i]);
/// }
///
/// let mut total = 0.0;
/// dot(&Device::cpu(), 2, &[1.0, 2.0], &[3.0, 4.0], &mut total)?;
/// # Ok::<(), precast::Error>(())
/// ```
///
/// The launcher takes `&mut T`, or a mutable buffer or part of one element. The result overwrites that, and has the
/// same bits on every run.
pub struct Reduce<'a, T, Op> {
    /// Nothing else uses it while an item does.
    pub(crate) total: *mut T,
    borrow: PhantomData<&'a mut T>,
    operator: PhantomData<fn() -> Op>,
}

/// A [`Reduce`] that adds.
pub type Sum<'a, T> = Reduce<'a, T, op::Add>;
/// A [`Reduce`] that keeps the least value.
pub type Min<'a, T> = Reduce<'a, T, op::Min>;
/// A [`Reduce`] that keeps the greatest value.
pub type Max<'a, T> = Reduce<'a, T, op::Max>;

impl<'a, T, Op> Reduce<'a, T, Op> {
    /// One whose result goes to `total`, for a field of an [`Args`](crate::Args) struct or for a helper's test.
    pub fn new(total: &'a mut T) -> Self {
        // SAFETY: it is borrowed mutably.
        unsafe { Self::at(total) }
    }

    /// # Safety
    ///
    /// The total must be valid for `'a`, and no other thread may use it.
    #[inline(always)]
    pub(crate) unsafe fn at(total: *mut T) -> Self {
        Self {
            total,
            borrow: PhantomData,
            operator: PhantomData,
        }
    }
}

impl<T: Pod, Op: Operator<T>> Reduce<'_, T, Op> {
    /// Adds a value to those of the launch. An item may do so any number of times, anywhere.
    #[inline(always)]
    pub fn combine(&mut self, value: T) {
        // SAFETY: `at` vouches for the total.
        unsafe { *self.total = Op::apply(*self.total, value) };
    }
}

impl<T, Op> fmt::Debug for Reduce<'_, T, Op> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Reduce").finish_non_exhaustive()
    }
}

/// What errors and profiles call the kernel of [`precast_abi::Param::fold`].
pub(crate) const FOLD_NAME: &str = "precast::fold";

/// The count and the width of each launch of that kernel that it takes to fold so many totals into the first.
pub(crate) fn fold_steps(count: usize) -> impl Iterator<Item = (usize, usize)> {
    const LONGEST_CHAIN: usize = 64;
    const LANES: usize = 32;
    let step = |count: usize| match count {
        ..=1 => None,
        2..=LONGEST_CHAIN => Some((count, 1)),
        _ => Some((count, count.div_ceil(LONGEST_CHAIN).next_multiple_of(LANES))),
    };
    std::iter::successors(step(count), move |&(_, width)| step(width))
}

/// They borrow the `count`.
#[inline]
pub(crate) fn fold_arguments(
    totals: *mut u8,
    memory: usize,
    count: &usize,
    width: usize,
) -> [Arg; 2] {
    let value = std::ptr::from_ref(count).cast_mut().cast();
    let shape = crate::axes::widen([width.max(*count)], 0);
    [(totals, memory), (value, Arg::HOST)].map(|(data, memory)| Arg {
        data,
        shape,
        memory,
    })
}
