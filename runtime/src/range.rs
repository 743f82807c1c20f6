//! The items of a launch, and their groups.

use crate::axes::{assert_rank, product};
use crate::{Error, PerAxis};
use precast_abi::MAX_GROUP_ITEMS;
use std::ops::Range;

/// The length of a group along the last axis, if neither the kernel nor the launch gives a shape.
const DEFAULT_GROUP_ITEMS: usize = 256;

/// The items that a launch runs, and optionally the shape of their groups.
///
/// A launcher takes anything that converts to one: `n`, `a..b`, `[m, n]` or `[1..m, 1..n]`.
///
/// ```
/// # use precast::NdRange;
/// let interior = NdRange::new([1..99, 1..99]).group([4, 64]);
/// let all_of_49_groups = NdRange::new([100, 100]).group([16, 16]).round_up();
/// let six_groups = NdRange::groups([2, 3]).group([16, 16]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NdRange<const N: usize> {
    start: [usize; N],
    size: Size<N>,
    group: Option<[usize; N]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Size<const N: usize> {
    Items([usize; N]),
    /// The fewest whole groups that hold these items.
    RoundedUp([usize; N]),
    Groups([usize; N]),
}

/// A range that is valid and not empty, with its group shape decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid<const N: usize> {
    pub start: [usize; N],
    pub extent: [usize; N],
    pub group: [usize; N],
    pub items: usize,
}

impl<const N: usize> Grid<N> {
    #[inline(always)]
    pub fn end(&self) -> [usize; N] {
        std::array::from_fn(|axis| self.start[axis] + self.extent[axis])
    }

    /// The number of groups along each axis.
    #[inline(always)]
    pub fn groups(&self) -> [usize; N] {
        std::array::from_fn(|axis| self.extent[axis].div_ceil(self.group[axis]))
    }

    /// The items of one group, padding included.
    #[inline(always)]
    pub fn group_items(&self) -> usize {
        self.group.iter().product()
    }

    /// Whether a group reaches past the end of the range.
    #[inline(always)]
    pub fn has_padding(&self) -> bool {
        (0..N).any(|axis| !self.extent[axis].is_multiple_of(self.group[axis]))
    }
}

impl Grid<1> {
    /// So many items, which ask nothing about groups.
    #[inline(always)]
    pub fn row(items: usize) -> Self {
        Self {
            start: [0],
            extent: [items],
            group: [1],
            items,
        }
    }
}

impl<const N: usize> NdRange<N> {
    /// The items of `n`, `a..b`, `[m, n]` or `[1..m, 1..n]`.
    pub fn new(range: impl Into<Self>) -> Self {
        range.into()
    }

    /// This many whole groups along each axis, whatever their shape turns out to be.
    pub fn groups(count: impl PerAxis<N>) -> Self {
        Self::starting_at([0; N], Size::Groups(count.per_axis()))
    }

    /// Sets the shape of a group, which has at most 4096 items.
    ///
    /// It need not divide the range, unless the kernel has `#[local]` memory and does not declare
    /// `partial_groups`.
    #[must_use]
    pub fn group(self, shape: impl PerAxis<N>) -> Self {
        let group = Some(shape.per_axis());
        Self { group, ..self }
    }

    /// Grows each axis at its end to whole groups, whatever their shape turns out to be.
    ///
    /// Every item of every group then runs, so the kernel must test its own id.
    #[must_use]
    pub fn round_up(self) -> Self {
        let size = match self.size {
            Size::Items(extent) => Size::RoundedUp(extent),
            whole_groups => whole_groups,
        };
        Self { size, ..self }
    }

    #[inline]
    fn starting_at(start: [usize; N], size: Size<N>) -> Self {
        const { assert_rank(N) };
        let group = None;
        Self { start, size, group }
    }

    /// Checks the range against the kernel's `fixed` group shape. An empty range has no grid.
    #[inline(always)]
    pub(crate) fn resolve(&self, fixed: Option<[usize; N]>) -> Result<Option<Grid<N>>, Error> {
        let (start, group) = (self.start, self.group_shape(fixed)?);
        // An extent that saturates fails the check on ids below.
        let extent = match self.size {
            Size::Items(extent) => extent,
            Size::RoundedUp(extent) => {
                std::array::from_fn(|k| extent[k].div_ceil(group[k]).saturating_mul(group[k]))
            }
            Size::Groups(count) => std::array::from_fn(|k| count[k].saturating_mul(group[k])),
        };
        let ids_fit = |k: usize| start[k].saturating_add(extent[k]) <= usize::MAX - group[k];
        match product(extent) {
            Some(0) => Ok(None),
            Some(items) if (0..N).all(ids_fit) => Ok(Some(Grid {
                start,
                extent,
                group,
                items,
            })),
            _ => Err(self.overflow()),
        }
    }

    #[inline(always)]
    fn group_shape(&self, fixed: Option<[usize; N]>) -> Result<[usize; N], Error> {
        match (self.group, fixed) {
            (Some(given), Some(fixed)) if given != fixed => Err(Error::invalid(format_args!(
                "the launch asks for groups of {given:?}, but the kernel has `group = {fixed:?}`"
            ))),
            (_, Some(fixed)) => Ok(fixed),
            (Some(given), None) if is_group_shape(given) => Ok(given),
            (Some(given), None) => Err(Error::invalid(format_args!(
                "a group has 1 to {MAX_GROUP_ITEMS} items, so its shape can't be {given:?}"
            ))),
            (None, None) => {
                let mut shape = [1; N];
                shape[N - 1] = DEFAULT_GROUP_ITEMS;
                Ok(shape)
            }
        }
    }

    #[cold]
    fn overflow(&self) -> Error {
        let (count, unit) = match self.size {
            Size::Items(count) | Size::RoundedUp(count) => (count, "items"),
            Size::Groups(count) => (count, "groups"),
        };
        Error::invalid(format_args!(
            "a range of {count:?} {unit} from {:?} overflows a `usize`",
            self.start
        ))
    }
}

#[inline]
pub(crate) const fn is_group_shape<const N: usize>(shape: [usize; N]) -> bool {
    matches!(product(shape), Some(1..=MAX_GROUP_ITEMS))
}

impl<const N: usize> From<[usize; N]> for NdRange<N> {
    #[inline]
    fn from(extent: [usize; N]) -> Self {
        Self::starting_at([0; N], Size::Items(extent))
    }
}

impl<const N: usize> From<[Range<usize>; N]> for NdRange<N> {
    #[inline]
    fn from(ranges: [Range<usize>; N]) -> Self {
        let start = ranges.each_ref().map(|range| range.start);
        Self::starting_at(start, Size::Items(ranges.map(|range| range.len())))
    }
}

impl From<usize> for NdRange<1> {
    #[inline]
    fn from(extent: usize) -> Self {
        [extent].into()
    }
}

impl From<Range<usize>> for NdRange<1> {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        [range].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    fn grid<const N: usize>(range: impl Into<NdRange<N>>) -> Option<Grid<N>> {
        range.into().resolve(None).unwrap()
    }

    fn refusal<const N: usize>(range: NdRange<N>, fixed: Option<[usize; N]>) -> String {
        let error = range.resolve(fixed).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
        error.to_string()
    }

    #[test]
    fn every_form_gives_its_items() {
        let bounds = |grid: Option<Grid<1>>| grid.map(|grid| (grid.start, grid.extent));
        assert_eq!(bounds(grid(8)), Some(([0], [8])));
        assert_eq!(bounds(grid(3..7)), Some(([3], [4])));
        let expected = Grid {
            start: [1, 2],
            extent: [2, 3],
            group: [1, 256],
            items: 6,
        };
        assert_eq!(grid([1..3, 2..5]), Some(expected));
    }

    #[test]
    fn groups_are_counted_in_the_final_shape() {
        let range = NdRange::groups([2, 3]);
        assert_eq!(grid(range).unwrap().extent, [2, 768]);
        assert_eq!(grid(range.group([4, 5])).unwrap().extent, [8, 15]);
        assert_eq!(
            range.resolve(Some([7, 1])).unwrap().unwrap().extent,
            [14, 3]
        );
    }

    #[test]
    fn a_range_is_rounded_up_from_its_start_to_the_final_shape() {
        let range = NdRange::new([3..8, 0..8]).round_up();
        assert_eq!(grid(range).unwrap().end(), [8, 256]);
        assert_eq!(grid(range.group([4, 4])).unwrap().end(), [11, 8]);
        assert_eq!(range.resolve(Some([2, 3])).unwrap().unwrap().end(), [9, 9]);
        assert_eq!(NdRange::groups(3).round_up(), NdRange::groups(3));
        assert_eq!(grid(NdRange::new([5, 0]).round_up()), None);
    }

    #[test]
    fn an_empty_range_has_no_grid_however_wide() {
        assert_eq!(grid(Range { start: 5, end: 3 }), None);
        assert_eq!(grid([usize::MAX, usize::MAX, 0]), None);
    }

    #[test]
    fn bad_group_shapes_are_refused() {
        let range = NdRange::new([8, 0]);
        for shape in [[0, 4], [64, 65], [1 << 32, 1 << 32]] {
            assert!(refusal(range.group(shape), None).contains(&format!("{shape:?}")));
        }
        assert!(refusal(range.group([2, 4]), Some([4, 2])).contains("group = [4, 2]"));
        assert!(range.group([64, 64]).resolve(None).is_ok());
    }

    #[test]
    fn overflows_are_refused() {
        assert!(refusal(NdRange::new([1 << 32, 1 << 32]), None).contains("overflows"));
        assert!(refusal(NdRange::new(usize::MAX).round_up(), None).contains("overflows"));
        assert!(refusal(NdRange::groups(1 << 60), None).contains("overflows"));
        assert!(refusal(NdRange::new(usize::MAX - 9..usize::MAX), None).contains("overflows"));
    }
}
