//! The names of types, operations and leaves.

use precast_abi::offload::Input;

use super::Parsed;
use super::tokens::Tokens;
use crate::compiler::ir::{
    Arith, Atomic, Cast, Leaf, Memory, Op, Overflow, Predicate, Scalar, SubGroupOp, Type,
};

pub fn ty(tokens: &mut Tokens) -> Parsed<Type> {
    if tokens.take("<") {
        let (lanes, _, element) = (tokens.number()?, tokens.expect("x")?, ty(tokens)?);
        return tokens.expect(">").map(|()| element.with_lanes(lanes));
    }
    let word = tokens.word()?;
    match (word, word.strip_prefix('i').map(str::parse)) {
        ("float", _) => Ok(Type::F32),
        ("double", _) => Ok(Type::F64),
        ("ptr", _) => Ok(Type::PTR),
        (_, Some(Ok(bits @ 1..=128))) => Ok(Type::int(bits)),
        _ => Err(format!("`{word}` is no type")),
    }
}

/// The bits of a lane.
pub fn literal(word: &str, ty: Type) -> Option<u128> {
    match (word.strip_prefix("0x"), ty.scalar) {
        (Some(digits), _) => u128::from_str_radix(digits, 16).ok(),
        (_, Scalar::Int(1)) => word.parse::<bool>().ok().map(u128::from),
        (_, Scalar::F32) => Some((word.parse::<f64>().ok()? as f32).to_bits().into()),
        (_, Scalar::F64) => Some(word.parse::<f64>().ok()?.to_bits().into()),
        _ => Some(word.parse::<i128>().ok()? as u128),
    }
}

/// `(7, 8)`, or `(align 7)`.
fn numbers(tokens: &mut Tokens) -> Parsed<Vec<usize>> {
    tokens.in_brackets(["(", ")"], |tokens| {
        ["align", "site"].iter().any(|label| tokens.take(label));
        tokens.number()
    })
}

fn parenthesised<'a, T>(
    tokens: &mut Tokens<'a>,
    inner: impl FnOnce(&mut Tokens<'a>) -> Parsed<T>,
) -> Parsed<T> {
    tokens.expect("(")?;
    let parsed = inner(tokens)?;
    tokens.expect(")").map(|()| parsed)
}

pub fn op(tokens: &mut Tokens) -> Parsed<Op> {
    let llvms = |name: &str| {
        (Arith::from_name(name).map(Op::Arith))
            .or_else(|| Predicate::from_name(name).map(Op::Compare))
            .or_else(|| Overflow::from_name(name).map(Op::Overflows))
            .or_else(|| Cast::from_name(name).map(Op::Cast))
    };
    let word = tokens.word()?;
    if let Some(op) = llvms(&format!("{word} {}", tokens.peek(0))) {
        return tokens.word().map(|_| op);
    }
    match word {
        "call" => return parenthesised(tokens, |name| Ok(Op::Call(name.word()?.into()))),
        "atomic" => {
            let op = Atomic::from_name(parenthesised(tokens, Tokens::word)?);
            return op.map(Op::Atomic).ok_or("no such atomic operation".into());
        }
        "reduce" => {
            let Op::Arith(combine) = op(tokens)? else {
                return Err("only arithmetic reduces".into());
            };
            return Ok(Op::Reduce(combine));
        }
        "shuffle" => {
            let lanes = parenthesised(tokens, |list| list.in_brackets(["[", "]"], Tokens::number));
            return Ok(Op::Shuffle(lanes?.into()));
        }
        "sub_group" => return parenthesised(tokens, sub_group),
        _ => {}
    }
    Ok(match (word, &numbers(tokens)?[..]) {
        ("select", []) => Op::Select,
        ("ptr_add", []) => Op::PtrAdd,
        ("load", &[align]) => Op::Load { align },
        ("store", &[align]) => Op::Store { align },
        ("check", &[site]) => Op::Check { site },
        ("stream", []) => Op::Stream,
        ("end_streaming", []) => Op::EndStreaming,
        ("fence", []) => Op::Fence,
        ("side_effect", []) => Op::SideEffect,
        ("scheduling_barrier", []) => Op::SchedulingBarrier,
        ("print", []) => Op::Print,
        ("zero", []) => Op::Zero,
        ("barrier", &[site]) => Op::Barrier { site },
        ("headcount", []) => Op::Headcount,
        ("census", &[site]) => Op::Census { site },
        ("region", &[index]) => Op::Region(index),
        ("freeze", []) => Op::Freeze,
        ("permute", []) => Op::Permute,
        ("guard", []) => Op::Guard,
        ("elect", []) => Op::Elect,
        ("broadcast", []) => Op::Broadcast,
        ("count", []) => Op::Count,
        ("unanimous", []) => Op::Unanimous,
        ("splat", []) => Op::Splat,
        ("vector", []) => Op::Vector,
        ("extract", []) => Op::Extract,
        (_, numbers) => (llvms(word).filter(|_| numbers.is_empty()))
            .ok_or_else(|| format!("`{word}` is no operation"))?,
    })
}

fn sub_group(tokens: &mut Tokens) -> Parsed<Op> {
    tokens.expect("op")?;
    let op = tokens.one_of([SubGroupOp::Barrier, SubGroupOp::Ballot, SubGroupOp::Shuffle])?;
    let [width, site] = ["width", "site"].map(|name| {
        tokens.expect(",").and(tokens.expect(name))?;
        tokens.number()
    });
    let (width, site) = (width?, site?);
    Ok(Op::SubGroup { op, width, site })
}

pub fn leaf(tokens: &mut Tokens) -> Parsed<Leaf> {
    let word = tokens.word()?;
    match word {
        "given" => return parenthesised(tokens, input).map(Leaf::Given),
        "provided" => {
            return parenthesised(tokens, input).map(|own| Leaf::Address(Memory::Provided(own)));
        }
        _ => {}
    }
    Ok(match (word, &numbers(tokens)?[..]) {
        ("global_id", &[axis]) => Leaf::GlobalId(axis),
        ("local_id", &[axis]) => Leaf::LocalId(axis),
        ("group_id", &[axis]) => Leaf::GroupId(axis),
        ("local_linear_id", []) => Leaf::LocalLinearId,
        ("sub_group_lane", &[width]) => Leaf::SubGroupLane(width),
        ("leader", []) => Leaf::Leader,
        ("carried", &[index]) => Leaf::Carried(index),
        ("group_items", []) => Leaf::GroupItems,
        ("has_sub_groups", []) => Leaf::HasSubGroups,
        ("item_slots", []) => Leaf::ItemSlots,
        ("lane", []) => Leaf::Lane,
        ("column", &[axis]) => Leaf::Column(axis),
        ("lane_count", []) => Leaf::LaneCount,
        ("start", &[axis]) => Leaf::Start(axis),
        ("extent", &[axis]) => Leaf::Extent(axis),
        ("group_size", &[axis]) => Leaf::GroupSize(axis),
        ("tile_start", &[axis]) => Leaf::TileStart(axis),
        ("tile_end", &[axis]) => Leaf::TileEnd(axis),
        ("shape", &[param, axis]) => Leaf::Shape { param, axis },
        ("field", &[param, offset]) => Leaf::Field { param, offset },
        ("arg", &[index]) => Leaf::Address(Memory::Arg(index)),
        ("table", &[index]) => Leaf::Address(Memory::Table(index)),
        ("private", &[index]) => Leaf::Address(Memory::Private(index)),
        _ => return Err(format!("`{word}` is not defined")),
    })
}

fn input(tokens: &mut Tokens) -> Parsed<Input> {
    let word = tokens.word()?;
    Ok(match (word, &numbers(tokens)?[..]) {
        ("report", []) => Input::Report,
        ("printed", []) => Input::Printed,
        ("overflow", []) => Input::Overflow,
        ("start", &[axis]) => Input::Start(axis),
        ("extent", &[axis]) => Input::Extent(axis),
        ("group_size", &[axis]) => Input::GroupSize(axis),
        ("first_unit", &[axis]) => Input::FirstUnit(axis),
        ("offset", &[param]) => Input::Offset(param),
        ("units", &[axis]) => Input::Units(axis),
        ("shape", &[param, axis]) => Input::Shape(param, axis),
        ("field", &[param, offset]) => Input::Field(param, offset),
        ("table_bytes", []) => Input::TableBytes,
        ("ticket", []) => Input::Ticket,
        _ => return Err(format!("`{word}` is no input")),
    })
}
