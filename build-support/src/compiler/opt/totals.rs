//! Gives the items their totals of a launch's reductions.
//!
//! The kernel combines values into one place, the start of its argument. The runtime provides several there, and folds
//! them afterwards. Which of them an item gets, and the order of the items that share one, are the same for any lanes.

use precast_abi::REDUCTION_COLUMNS;

use super::private_memory::lay_out;
use crate::compiler::ir::{
    self, Builder, Function, Leaf, Memory, Owner, Signature, Slot, Type, Value,
};

/// Each item of a group has its own, and the groups of a tile run in order.
pub fn total_for_each_item(f: &Function, signature: &Signature) -> Function {
    ir::replace_leaves(f, |b, leaf| {
        let param = signature.reductions().find(|&own| is_start(leaf, own))?;
        let [totals, item] = b.leaves([leaf, Leaf::LocalLinearId]);
        Some(b.element(totals, item, signature.params[param].layout.size))
    })
}

/// Independent items run in row-major order, and take turns at [`REDUCTION_COLUMNS`] totals. Those are copied to a slot
/// for the time of a tile, which lets LLVM keep them in registers. Also returns what runs before and after the loops.
pub fn total_for_each_column(
    f: &Function,
    signature: &Signature,
) -> Option<(Function, [Function; 2])> {
    let is_used = |&param: &usize| f.leaves().any(|(_, leaf)| is_start(leaf, param));
    let params = Vec::from_iter(signature.reductions().filter(is_used));
    params.first()?;
    let (mut f, first_slot) = (f.clone(), f.slots.len());
    for &param in &params {
        let layout = signature.params[param].layout;
        f.add_slot(Slot::new(Owner::Group, layout.size, layout.align));
    }
    let f = ir::replace_leaves(&f, |b, leaf| {
        let index = params.iter().position(|&own| is_start(leaf, own))?;
        Some(b.leaf(Leaf::Address(Memory::Private(first_slot + index))))
    });
    let chosen = Vec::from_iter((0..f.slots.len()).map(|slot| slot >= first_slot));
    let (mut f, granules) = lay_out(&f, &chosen, Owner::Group, &|b| {
        let column = b.leaf(Leaf::Column(signature.last_axis()));
        [column, b.usize(REDUCTION_COLUMNS)]
    });
    for slot in &mut f.slots[first_slot..] {
        slot.size *= REDUCTION_COLUMNS;
    }
    let around = [true, false].map(|is_before| {
        let mut b = Builder::with_slots_of(&f);
        for (slot, &param) in (first_slot..).zip(&params) {
            let copy = Transfer::new(signature, param, slot, granules[slot]);
            copy.append(&mut b, is_before);
        }
        b.finish(None)
    });
    Some((f, around))
}

fn is_start(leaf: Leaf, param: usize) -> bool {
    leaf == Leaf::Address(Memory::Arg(param))
}

/// A copy between an argument and its slot, which is made of rows with a piece for each column.
struct Transfer {
    memories: [Memory; 2],
    piece: usize,
    rows: usize,
    /// The bytes from one row to the next in the argument, and from one column to the next.
    strides: [usize; 2],
}

impl Transfer {
    fn new(signature: &Signature, param: usize, slot: usize, granule: Option<usize>) -> Self {
        let layout = signature.params[param].layout;
        let piece = granule.unwrap_or(layout.align.min(8));
        Self {
            memories: [Memory::Arg(param), Memory::Private(slot)],
            rows: layout.size / piece,
            strides: match granule {
                Some(_) => [piece, layout.size],
                None => [piece * REDUCTION_COLUMNS, piece],
            },
            piece,
        }
    }

    fn append(&self, b: &mut Builder, fills_slot: bool) {
        let strides = [self.strides, [self.piece * REDUCTION_COLUMNS, self.piece]];
        let [first, end] = [0, self.rows].map(|row| b.usize(row));
        let any = b.ne(first, end);
        let row = |b: &mut Builder, row: Value| {
            let places = |b: &mut Builder, side: usize| {
                let start = b.leaf(Leaf::Address(self.memories[side]));
                let start = b.element(start, row, strides[side][0]);
                let offsets = (0..REDUCTION_COLUMNS).map(|column| column * strides[side][1]);
                Vec::from_iter(offsets.map(|offset| b.ptr_offset(start, offset as i128)))
            };
            // With all loads before the stores, LLVM joins neighbours into vectors.
            let ty = Type::int(8 * self.piece as u32);
            let from = places(b, usize::from(!fills_slot)).into_iter();
            let pieces = Vec::from_iter(from.map(|place| b.load(ty, place, self.piece)));
            for (place, piece) in places(b, usize::from(fills_slot)).into_iter().zip(pieces) {
                b.store(place, piece, self.piece);
            }
        };
        b.only_if(any, |b| b.nonempty_loop(first, end, row));
    }
}
