//! Describes a type field by field, so that the two builds can be shown to agree on it.

use bytemuck::Pod;
use precast_abi::layouts::Hash;
use std::marker::PhantomData;

/// A type that a kernel can take by value, and as the element of a slice or a [`View`](crate::View).
///
/// Every [`Pod`] type is one. `#[derive(precast::Plain)]` adds a struct or an enum that may have padding. Its fields are
/// `bool`, `char`, `Plain` types, and arrays, tuples and `Option`s of these.
///
/// ```
/// #[derive(Clone, Copy, precast::Plain)]
/// pub enum Material {
///     Matte { albedo: [f32; 3] },
///     Glass { index: f32, thin: bool },
///     Black,
/// }
/// ```
///
/// # Safety
///
/// Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "a kernel can't take values of type `{Self}`",
    label = "not plain data",
    note = "add `#[derive(Clone, Copy, precast::Plain)]` to a struct or an enum; a reference or a `Vec` must be a parameter of its own, or a field of a `precast::Args` struct",
    note = "write out `bool`, `char`, a tuple, an `Option` and an array of these, in place of an alias"
)]
pub unsafe trait Plain: Copy + 'static {
    #[doc(hidden)]
    const LAYOUT: Layout<Self>;
}

// SAFETY: any bytes are one, so only its size and alignment matter.
#[diagnostic::do_not_recommend]
unsafe impl<T: Pod> Plain for T {
    // SAFETY: zeros are a value too.
    const LAYOUT: Layout<Self> = unsafe { Layout::new("pod", std::mem::zeroed()) };
}

/// Shows that `T` is plain data.
#[derive(Clone, Copy)]
pub struct Layout<T> {
    pub(super) digest: Hash,
    /// Any value. The offsets of an enum's fields can only be found in one.
    pub sample: T,
}

pub const BOOL: Layout<bool> = Layout::of_kind("bool", false);
pub const CHAR: Layout<char> = Layout::of_kind("char", '\0');

pub const fn plain<T: Plain>() -> Layout<T> {
    T::LAYOUT
}

impl<T: Copy> Layout<T> {
    const fn of_kind(kind: &str, sample: T) -> Self {
        let digest = Hash::EMPTY.words(&[size_of::<T>(), align_of::<T>()]);
        Self { digest, sample }.with(kind, 0)
    }

    /// # Safety
    ///
    /// `T` must be made of plain data alone, each piece of which is given to [`Self::field`].
    pub const unsafe fn new(kind: &str, sample: T) -> Self {
        Self::of_kind(kind, sample)
    }

    /// Adds a fact that the bytes depend on, such as a variant's name and its discriminant.
    #[must_use]
    pub const fn with(mut self, text: &str, number: i128) -> Self {
        self.digest = self
            .digest
            .bytes(text.as_bytes())
            .bytes(&number.to_le_bytes());
        self
    }

    /// # Safety
    ///
    /// `field` must lie within `whole`.
    #[must_use]
    pub const unsafe fn field<F>(
        self,
        name: &str,
        whole: &T,
        field: *const F,
        layout: &Layout<F>,
    ) -> Self {
        // SAFETY: the caller's promise.
        let offset = unsafe { field.byte_offset_from(whole) };
        self.with(name, offset as i128)
            .with("", layout.digest.0 as i128)
    }

    /// Adds what another variant shows.
    #[must_use]
    pub const fn or(self, other: &Self) -> Self {
        self.with("or", other.digest.0 as i128)
    }

    pub const fn array<const N: usize>(self) -> Layout<[T; N]> {
        Layout::of_kind("array", [self.sample; N]).with("", self.digest.0 as i128)
    }

    pub const fn option(self) -> Layout<Option<T>> {
        Layout::of_kind("option", None).with("", self.digest.0 as i128)
    }
}

/// `Primitive::<T>::NAME` names the number behind an alias. An inherent constant hides the trait's.
pub struct Primitive<T>(PhantomData<T>);

pub trait NoPrimitive {
    const NAME: &str = "";
}

impl<T> NoPrimitive for Primitive<T> {}

macro_rules! primitives {
    ($($ty:ident)*) => {$(
        impl Primitive<$ty> {
            pub const NAME: &str = stringify!($ty);
        }
    )*};
}

primitives!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
