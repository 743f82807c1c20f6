//! Copies between arrays of any strides, at about the speed of memory.

use precast_abi::MAX_RANK;
use std::cmp::Reverse;
use std::mem::MaybeUninit;

/// A transposed copy goes in squares of this side, which use all of each cache line that they touch.
const SQUARE: usize = 16;

/// With the strides in bytes.
#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    from: isize,
    to: isize,
}

/// Those of a dense array, in elements. The rank is at most [`MAX_RANK`].
pub fn dense_strides(shape: &[usize]) -> [isize; MAX_RANK] {
    std::array::from_fn(|axis| shape.iter().skip(axis + 1).product::<usize>() as isize)
}

/// # Safety
///
/// Each side, a start and strides in elements, must lead to an element for every index of the shape. Those that are
/// written must be apart from all others.
pub unsafe fn copy<T: Copy>(shape: &[usize], from: (*const T, &[isize]), to: (*mut T, &[isize])) {
    let size = size_of::<T>() as isize;
    let strides = from.1.iter().zip(to.1);
    let axes = shape.iter().zip(strides).map(|(&len, (from, to))| Axis {
        len,
        from: from.wrapping_mul(size),
        to: to.wrapping_mul(size),
    });
    if size > 0 && !shape.contains(&0) {
        // SAFETY: the caller's promise.
        unsafe { copy_bytes(axes.collect(), size_of::<T>(), from.0.cast(), to.0.cast()) }
    }
}

/// # Safety
///
/// As for [`copy`].
unsafe fn copy_bytes(mut axes: Vec<Axis>, mut size: usize, from: *const u8, to: *mut u8) {
    axes.retain(|axis| axis.len > 1);
    axes.sort_by_key(|axis| Reverse(axis.to.unsigned_abs()));
    // Elements that are neighbours on both sides are one longer element.
    while let Some(axis) =
        axes.pop_if(|axis| axis.from == size as isize && axis.to == size as isize)
    {
        size *= axis.len;
    }
    let single = Axis {
        len: 1,
        from: 0,
        to: 0,
    };
    let inner = axes.pop().unwrap_or(single);
    let nearest = (0..axes.len()).min_by_key(|&k| axes[k].from.unsigned_abs());
    let across =
        nearest.filter(|&k| (1..inner.from.unsigned_abs()).contains(&axes[k].from.unsigned_abs()));
    let plane = Plane {
        is_transposed: across.is_some(),
        outer: across
            .or(axes.len().checked_sub(1))
            .map_or(single, |k| axes.remove(k)),
        inner,
        size,
    };
    // SAFETY: the caller's promise.
    unsafe { plane.repeat(&axes, from, to) }
}

/// The two innermost axes. Its methods ask what [`copy`] does.
struct Plane {
    outer: Axis,
    inner: Axis,
    is_transposed: bool,
    /// Of an element.
    size: usize,
}

impl Plane {
    /// # Safety
    ///
    /// See the type.
    unsafe fn repeat(&self, axes: &[Axis], from: *const u8, to: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match (axes, self.size) {
                ([axis, rest @ ..], _) => {
                    for k in 0..axis.len as isize {
                        self.repeat(rest, from.offset(k * axis.from), to.offset(k * axis.to));
                    }
                }
                (_, 1) => self.copy_as::<1>(from, to),
                (_, 2) => self.copy_as::<2>(from, to),
                (_, 4) => self.copy_as::<4>(from, to),
                (_, 8) => self.copy_as::<8>(from, to),
                (_, 12) => self.copy_as::<12>(from, to),
                (_, 16) => self.copy_as::<16>(from, to),
                (_, size) => self.each_row(from, to, |from, to, len| {
                    for k in 0..len as isize {
                        let from = from.offset(k * self.inner.from);
                        from.copy_to_nonoverlapping(to.offset(k * self.inner.to), size);
                    }
                }),
            }
        }
    }

    /// # Safety
    ///
    /// See the type.
    unsafe fn copy_as<const SIZE: usize>(&self, from: *const u8, to: *mut u8) {
        let (size, steps) = (SIZE as isize, [self.inner.from, self.inner.to]);
        // With constant steps, the compiler moves several elements at once.
        macro_rules! by {
            ($from:expr, $to:expr) => {
                // SAFETY: the caller's promise.
                unsafe {
                    self.each_row(from, to, |from, to, len| {
                        for k in 0..len as isize {
                            let element = from
                                .offset(k * $from)
                                .cast::<MaybeUninit<[u8; SIZE]>>()
                                .read();
                            to.offset(k * $to)
                                .cast::<MaybeUninit<[u8; SIZE]>>()
                                .write(element);
                        }
                    })
                }
            };
        }
        match steps {
            _ if steps == [2 * size, size] => by!(2 * SIZE as isize, SIZE as isize),
            _ if steps == [-size, size] => by!(-(SIZE as isize), SIZE as isize),
            _ if steps == [size, -size] => by!(SIZE as isize, -(SIZE as isize)),
            [from_step, to_step] if to_step == size => by!(from_step, SIZE as isize),
            [from_step, to_step] => by!(from_step, to_step),
        }
    }

    /// Visits stretches of the inner axis, by their starts and their length.
    ///
    /// # Safety
    ///
    /// See the type.
    #[inline(always)]
    unsafe fn each_row(
        &self,
        from: *const u8,
        to: *mut u8,
        visit: impl Fn(*const u8, *mut u8, usize),
    ) {
        let Self { outer, inner, .. } = *self;
        let (height, width) = match self.is_transposed {
            true => (4 * SQUARE, SQUARE),
            false => (outer.len, inner.len),
        };
        for top in (0..outer.len).step_by(height) {
            for left in (0..inner.len).step_by(width) {
                for row in top..outer.len.min(top + height) {
                    let at =
                        |[down, along]: [isize; 2]| row as isize * down + left as isize * along;
                    // SAFETY: the index is within the plane.
                    let (from, to) = unsafe {
                        (
                            from.offset(at([outer.from, inner.from])),
                            to.offset(at([outer.to, inner.to])),
                        )
                    };
                    visit(from, to, width.min(inner.len - left));
                }
            }
        }
    }
}
