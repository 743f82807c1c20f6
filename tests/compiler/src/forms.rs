//! Unusual ways to write a kernel. What the macro makes of them must pass strict lints.
#![forbid(unsafe_code)]
#![deny(
    missing_docs,
    unused,
    unreachable_pub,
    unused_qualifications,
    trivial_casts
)]

use bytemuck::Pod;
use precast::prelude::*;

/// Hides the kind of a parameter from the macro.
pub type Grid<'a> = ViewMut<'a, f32, 2>;

/// Its parameters have names that the launcher might want.
#[kernel(sub_group = 8, float = "contract")]
pub fn clash(
    it: Item<1>,
    clash: u8,
    range: u8,
    device: u8,
    r#type: u8,
    mut kernel: ViewMut<'_, u8>,
) {
    kernel[it.global_id()] = clash + 2 * range + 4 * device + 8 * r#type;
}

/// Has no parameter and no effect.
#[kernel]
pub fn nothing(_: Item<3>) {}

/// Has patterns for parameters.
#[kernel]
pub fn patterns(it: Item<2>, [a, b]: [f32; 2], _: u8, mut y: Grid<'_>) {
    y[it.global_id()] = a - b;
}

/// Has lifetimes, a generic rank, and a group shape that depends on the instance.
#[kernel(instances(K = [1, 2 + 1], T = [[u8; 3]], N = [1, 2]), group = [K * size_of::<T>(); N])]
pub fn neighbour<'a, 'b: 'a, T, const N: usize, const K: usize>(
    it: Item<N>,
    x: View<'b, T, N>,
    mut y: ViewMut<'a, T, N>,
) where
    T: Pod + 'a,
{
    let at = it.global_id();
    y[at] = if K > 1 {
        x.clamped(at, [-1; N])
    } else {
        x.wrapped(at, [1; N])
    };
}

macro_rules! filler {
    ($name:ident, $ty:ty, $view:ty, $group:expr) => {
        /// Comes out of a macro, with a negative and a boolean instance.
        #[kernel(group = [$group], instances(T = [$ty], B = [true], D = [-1]))]
        pub fn $name<T: Pod + From<i8>, const B: bool, const D: i8>(it: Item<1>, mut y: $view) {
            y[it.global_id()] = T::from(if B { D } else { 0 });
        }
    };
}
filler!(fill, i16, ViewMut<'_, T>, 4);

/// Generic host code, which launches a kernel of its own and then [`fill`].
pub fn fill_all_but_last<T: Pod + From<i8>>(
    device: &Device,
    y: &mut [T],
) -> Result<(), precast::Error>
where
    FillInstance<T, true, -1>: precast::Compiled,
{
    #[kernel]
    fn clear(it: Item<1>, mut bytes: ViewMut<'_, u8>) {
        bytes[it.global_id()] = 0;
    }
    clear(device, size_of_val(y), bytemuck::cast_slice_mut(y))?;
    fill::<_, true, -1>(device, y.len() - 1, y)
}

/// Is configured away before the macro can object.
#[kernel]
#[cfg(false)]
pub fn absent(_: Item<1>, _: &mut [u8]) {}
