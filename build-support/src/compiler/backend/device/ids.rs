//! Gets an item's ids from the driver's, as [`precast_abi::offload`] lays them out.

use precast_abi::offload::{DIMENSIONS, Input};

use super::Entry;
use crate::compiler::barriers::ids::coordinate;
use crate::compiler::ir::{self, Arith, Builder, Cast, Function, Leaf, Op, Value};

/// Has the items that lie past the tile return at once.
pub fn without_padding(entry: &Entry) -> Function {
    let is_inside = |b: &mut Builder, axis| {
        let [first, count] = b.leaves(match entry.observes_groups {
            true => [Leaf::Start(axis), Leaf::Extent(axis)],
            false => [Input::FirstUnit(axis), Input::Units(axis)].map(Leaf::Given),
        });
        let id = b.leaf(Leaf::GlobalId(axis));
        let position = b.sub(id, first);
        b.ult(position, count)
    };
    ir::only_where(&entry.f, |b| {
        (0..entry.signature.rank)
            .map(|axis| is_inside(b, axis))
            .collect()
    })
}

pub fn by_dimension(entry: &Entry) -> Function {
    let (f, signature, rank) = (&entry.f, &entry.signature, entry.signature.rank);
    let group_dimensions = entry.observes_groups.then_some(entry.group_dimensions);
    let unit = |b: &mut Builder, axis: usize| {
        let driver = |dimension| match group_dimensions {
            // Where axes share a dimension, a group is one item thick along it.
            None if dimension < DIMENSIONS - 1 || rank <= DIMENSIONS => Leaf::GlobalId(dimension),
            _ => Leaf::GroupId(dimension),
        };
        let units = |b: &mut Builder, axis| b.leaf(Leaf::Given(Input::Units(axis)));
        let position = unfold(b, [axis, rank, rank.min(DIMENSIONS)], driver, units);
        let first = b.leaf(Leaf::Given(Input::FirstUnit(axis)));
        b.add(first, position)
    };
    let dimensions = group_dimensions.unwrap_or(1);
    let size = |b: &mut Builder, axis| signature.group_size(b, axis);
    let local = |b: &mut Builder, axis| unfold(b, [axis, rank, dimensions], Leaf::LocalId, size);
    let f = ir::replace_leaves(f, |b, leaf| {
        Some(match leaf {
            Leaf::GlobalId(axis) if group_dimensions.is_none() => unit(b, axis),
            Leaf::GlobalId(axis) => {
                let (group, local) = (unit(b, axis), local(b, axis));
                let start = signature.group_start(b, axis, group);
                b.add(start, local)
            }
            Leaf::GroupId(axis) => unit(b, axis),
            Leaf::LocalId(axis) => local(b, axis),
            Leaf::LocalLinearId => {
                let outer = b.leaf(Leaf::LocalId(dimensions - 1));
                (0..dimensions - 1).rev().fold(outer, |outer, dimension| {
                    let size = size(b, rank - 1 - dimension);
                    let id = b.leaf(Leaf::LocalId(dimension));
                    let scaled = b.mul(outer, size);
                    b.add(scaled, id)
                })
            }
            Leaf::GroupItems => b.product(0..rank, size),
            _ => return None,
        })
    });
    // The test for padding takes the first unit away again.
    ir::rewrite(&f, |copy, value| {
        let [id, first] = f.as_binary(value, Arith::Sub)?;
        let [start, position] = f.as_binary(id, Arith::Add)?;
        (start == first).then(|| copy.get(position))
    })
}

/// The position along an axis. A dimension that counts several axes counts below 2^32.
fn unfold(
    b: &mut Builder,
    [axis, rank, dimensions]: [usize; 3],
    driver: impl Fn(usize) -> Leaf,
    extent: impl Fn(&mut Builder, usize) -> Value,
) -> Value {
    let shared_axes = rank - dimensions + 1;
    if axis >= shared_axes || shared_axes == 1 {
        return b.leaf(driver(rank - 1 - axis));
    }
    let all = b.leaf(driver(dimensions - 1));
    let (inner, own) = (b.product(axis + 1..shared_axes, &extent), extent(b, axis));
    coordinate(b, [all, inner, own], axis)
}

/// Takes lanes from the driver, if its sub-groups are used. A driver that vectorises then
/// knows them, and its shuffles become constant.
pub fn use_native_lanes(entry: &mut Entry) {
    let (f, width) = (&entry.f, entry.sub_group.unwrap_or(0));
    let is_linear_id = |value: Value| f[value].op == Op::Leaf(Leaf::LocalLinearId);
    entry.f = ir::rewrite(f, |copy, value| {
        let [id, mask] = f.as_binary(value, Arith::And)?;
        let mask = f.constant(mask).filter(|&mask| mask < width as u128)?;
        let is_narrowed_id = f[id].op == Op::Cast(Cast::Trunc) && is_linear_id(f[id].args[0]);
        (is_linear_id(id) || is_narrowed_id).then(|| {
            let lane = copy.b.leaf(Leaf::Lane);
            let lane = copy.b.trunc(lane, f.ty(value));
            copy.b.and(lane, mask as i128)
        })
    });
}
