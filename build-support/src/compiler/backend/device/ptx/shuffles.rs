//! Finds the shuffles whose lanes the hardware works out itself, however they are spelled.

use crate::compiler::analysis::Recomputer;
use crate::compiler::ir::{Arith, Builder, Cast, Function, Leaf, Op, Value};

const WARP: u32 = 32;
const DEEPEST: usize = 12;

/// The operands of PTX's `shfl`.
pub struct Pattern {
    pub mode: &'static str,
    pub distance: u32,
    /// The last lane that may be read, and above it the bits of a lane that name its part of the warp.
    pub limits: u32,
}

impl Pattern {
    /// A group with shuffles has one dimension.
    pub fn of(f: &Function, source: Value) -> Option<Self> {
        let id = f.leaves().find(|&(_, leaf)| leaf == Leaf::LocalId(0))?.0;
        follows_from_lane(f, source, WARP.ilog2(), DEEPEST).then_some(())?;
        let source_of = |lane: u32| {
            let (mut b, mut recomputer) = (Builder::default(), Recomputer::new(f));
            recomputer.copies.insert(id, b.usize(lane as usize));
            let source = recomputer.get(&mut b, source);
            Some(b.f.constant(source)? as u32 % WARP)
        };
        let sources: Vec<u32> = (0..WARP).map(source_of).collect::<Option<_>>()?;
        let is = |rule: &dyn Fn(u32) -> u32| (0..WARP).map(rule).eq(sources.iter().copied());
        let (down, up) = (sources[0], WARP - 1 - sources[WARP as usize - 1]);
        (1..=WARP.ilog2())
            .map(|power| 1 << power)
            .find_map(|width: u32| {
                let (mode, distance, last) = if is(&|lane| lane ^ down) && width == WARP {
                    ("bfly", down, WARP - 1)
                } else if is(&|lane| {
                    if lane % width + down < width {
                        lane + down
                    } else {
                        lane
                    }
                }) {
                    ("down", down, WARP - 1)
                } else if is(&|lane| if lane % width >= up { lane - up } else { lane }) {
                    ("up", up, 0)
                } else {
                    return None;
                };
                Some(Self {
                    mode,
                    distance,
                    limits: (WARP - width) << 8 | last,
                })
            })
    }
}

/// Whether so many low bits of a value depend on nothing but the item's lane.
fn follows_from_lane(f: &Function, value: Value, bits: u32, depth: usize) -> bool {
    let (inst, bits) = (&f[value], bits.min(f.ty(value).bits()));
    let follow = |args: &[Value], bits| {
        depth > 0
            && args
                .iter()
                .all(|&arg| follows_from_lane(f, arg, bits, depth - 1))
    };
    match inst.op {
        Op::Const(_) => true,
        Op::Leaf(Leaf::LocalId(0)) => bits <= WARP.ilog2(),
        Op::Arith(Arith::And) => {
            let masks = inst.args.iter().filter_map(|&arg| f.constant(arg));
            follow(
                &inst.args,
                masks.fold(bits, |bits, mask| {
                    bits.min(u128::BITS - mask.leading_zeros())
                }),
            )
        }
        Op::Arith(Arith::Add | Arith::Sub | Arith::Mul | Arith::Or | Arith::Xor)
        | Op::Cast(Cast::Trunc | Cast::ZExt)
        | Op::Select => follow(&inst.args, bits),
        Op::Compare(_) => follow(&inst.args, u32::MAX),
        _ => false,
    }
}
