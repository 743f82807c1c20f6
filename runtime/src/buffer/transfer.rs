//! Copies from, to and between buffers and their parts.

#[cfg(offload)]
use super::Home;
use super::{Buffer, Part, PartMut};
use crate::axes::check_length;
use crate::target::Origin;
use crate::view::Raw;
use crate::{Error, View, ViewMut, allocation};
use std::mem::MaybeUninit;
#[cfg(offload)]
use std::ptr::NonNull;

/// What `copy_from` takes: a reference to a slice, an array, a `Vec` or a [`Buffer`], a part or a [`View`].
#[diagnostic::on_unimplemented(
    message = "elements of type `{T}` can't be copied from `{Self}`",
    label = "expected a reference to a slice, an array, a `Vec` or a `Buffer`, a part or a `View`"
)]
pub trait CopySource<T> {
    #[doc(hidden)]
    fn elements(&self) -> Part<'_, T>;
}

fn on_host<T>(data: &[T]) -> Part<'_, T> {
    // SAFETY: the elements are borrowed, and fit the shape.
    unsafe { View::from_raw(Raw::new(data.as_ptr(), [data.len()], Origin::PLAIN)) }.into()
}

macro_rules! sources {
    (|$this:ident| $part:expr, $([$($generics:tt)*] $ty:ty),+) => {$(
        impl<T, $($generics)*> CopySource<T> for $ty {
            fn elements(&self) -> Part<'_, T> {
                let $this = self;
                $part
            }
        }
    )+};
}

sources!(|data| on_host((**data).as_ref()), [S: AsRef<[T]> + ?Sized] &S, [S: AsRef<[T]> + ?Sized] &mut S);
sources!(|view| view.flat().into(), [const N: usize] View<'_, T, N>, [const N: usize] &ViewMut<'_, T, N>);
sources! {
    |part| part.flat(),
    [const N: usize] &Buffer<T, N>, [const N: usize] Part<'_, T, N>,
    [const N: usize] PartMut<'_, T, N>, [const N: usize] &PartMut<'_, T, N>
}

#[cfg(offload)]
fn bytes_of<T, const N: usize>(raw: Raw<T, N>) -> NonNull<[u8]> {
    let start = NonNull::new(raw.data.cast_mut()).expect("it is on the host");
    NonNull::slice_from_raw_parts(start.cast(), raw.len() * size_of::<T>())
}

/// It fails before anything is written, unless a driver fails.
fn copy<T: Copy, const N: usize>(from: Part<T>, to: PartMut<T, N>) -> Result<(), Error> {
    check_length(to.shape(), from.len())?;
    let (source, target) = (from.raw.data, to.raw.data.cast_mut());
    // SAFETY: both have this many elements, and they are apart, since one is borrowed mutably.
    unsafe {
        match (from.home, to.home) {
            #[cfg(offload)]
            (Home::Device(there), Home::Device(here)) if there.device == here.device => {
                here.copy(
                    there,
                    source.addr(),
                    target.addr(),
                    to.len() * size_of::<T>(),
                )?;
            }
            #[cfg(offload)]
            (Home::Device(there), Home::Anywhere(_)) => {
                there.read(source.addr(), bytes_of(to.raw))?
            }
            #[cfg(offload)]
            (Home::Anywhere(_), Home::Device(here)) => {
                here.write(target.addr(), bytes_of(from.raw))?
            }
            #[cfg(offload)]
            (Home::Device(_), _) | (_, Home::Device(_)) => return Err(Home::foreign()),
            _ => target.copy_from_nonoverlapping(source, to.len()),
        }
    }
    Ok(())
}

fn to_vec<T: Copy>(from: Part<T>) -> Result<Vec<T>, Error> {
    let (mut elements, len) = (allocation::with_capacity(from.len())?, from.len());
    let room = ViewMut::new(&mut elements.spare_capacity_mut()[..len], len)?;
    let raw = Raw::new(from.raw.data.cast::<MaybeUninit<T>>(), [len], Origin::PLAIN);
    // SAFETY: they are the same elements.
    copy(unsafe { Part::new(raw, from.home) }, room.into())?;
    // SAFETY: each has been copied.
    unsafe { elements.set_len(len) };
    Ok(elements)
}

fn fill<T: Copy>(to: PartMut<T>, value: T) -> Result<(), Error> {
    #[cfg(offload)]
    if let Home::Device(memory) = to.home {
        // The host sends about so much, and the device repeats it.
        const PATTERN_BYTES: usize = 64 << 10;
        let pattern = vec![value; to.len().min(PATTERN_BYTES.div_ceil(size_of::<T>().max(1)))];
        let (start, pattern) = (to.raw.data.addr(), bytes_of(on_host(&pattern).raw));
        // SAFETY: the pattern is no longer than the part, which is borrowed mutably.
        return unsafe { memory.fill(start, to.len() * size_of::<T>(), pattern) };
    }
    // SAFETY: the elements are on the host, and borrowed mutably. They need not have been written yet.
    let elements =
        unsafe { std::slice::from_raw_parts_mut(to.raw.data.cast_mut().cast(), to.len()) };
    elements.fill(MaybeUninit::new(value));
    Ok(())
}

macro_rules! reading {
    ($($ty:ty),*) => {$(
        impl<T: Copy, const N: usize> $ty {
            /// Copies the elements to the host, in row-major order.
            ///
            /// # Errors
            ///
            /// [`Device`](crate::ErrorKind::Device) if the host has no memory for them. On a device that
            /// queues launches, the error of an earlier one.
            pub fn to_vec(&self) -> Result<Vec<T>, Error> {
                to_vec(self.flat())
            }

            /// Copies the elements into `destination`.
            ///
            /// # Errors
            ///
            /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ, and as for [`Self::to_vec`].
            pub fn read_into(&self, destination: &mut [T]) -> Result<(), Error> {
                copy(self.flat(), ViewMut::new(destination, self.shape())?.into())
            }
        }
    )*};
}

macro_rules! writing {
    ($($ty:ty),*) => {$(
        impl<T: Copy, const N: usize> $ty {
            /// Replaces the elements with those of `source`, in row-major order. Those of a buffer are copied within the device.
            ///
            /// # Errors
            ///
            /// [`InvalidLaunch`](crate::ErrorKind::InvalidLaunch) if the lengths differ, or the source belongs to another device.
            pub fn copy_from(&mut self, source: impl CopySource<T>) -> Result<(), Error> {
                copy(source.elements(), self.whole_mut())
            }

            /// Sets every element to `value`.
            ///
            /// # Errors
            ///
            /// If the device's driver fails.
            pub fn fill(&mut self, value: T) -> Result<(), Error> {
                fill(self.flat_mut(), value)
            }
        }
    )*};
}

reading!(Buffer<T, N>, Part<'_, T, N>, PartMut<'_, T, N>);
writing!(Buffer<T, N>, PartMut<'_, T, N>);
