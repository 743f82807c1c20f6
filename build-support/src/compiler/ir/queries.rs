//! What can be read off a function without an analysis.

use super::{Arith, Block, Edge, Function, Leaf, Map, Memory, Op, Owner, Slot, Value};

impl Function {
    /// The slots whose addresses are among the [`Self::leaves`], with their indices.
    pub fn used_slots(&self) -> impl Iterator<Item = (usize, Slot)> {
        self.leaves().filter_map(|(_, leaf)| match leaf {
            Leaf::Address(Memory::Private(index)) => Some((index, self.slots[index])),
            _ => None,
        })
    }

    /// Whether it has memory of its own that it may write.
    pub fn has_variables(&self) -> bool {
        self.used_slots().any(|(_, slot)| slot.owner != Owner::Tile)
    }

    pub fn all(&self, is_wanted: impl Fn(&Op) -> bool) -> impl Iterator<Item = Value> {
        self.instructions()
            .filter(move |&value| is_wanted(&self[value].op))
    }

    pub fn has(&self, is_wanted: impl Fn(&Op) -> bool) -> bool {
        self.all(is_wanted).next().is_some()
    }

    pub fn has_in(&self, block: Block, is_wanted: impl Fn(&Op) -> bool) -> bool {
        self[block]
            .body
            .iter()
            .any(|&value| is_wanted(&self[value].op))
    }

    pub fn has_vectors(&self) -> bool {
        self.values().any(|value| self.ty(value).is_vector())
    }

    pub fn floating_values(&self) -> impl Iterator<Item = Value> {
        self.values().filter(|&value| self[value].op.is_floating())
    }

    /// The leaves that were ever asked for. In a function fresh from `simplify`, all are used.
    pub fn leaves(&self) -> impl Iterator<Item = (Value, Leaf)> {
        self.values()
            .filter_map(|value| Some((value, self.as_leaf(value)?)))
    }

    pub fn has_leaf(&self, wanted: &[Leaf]) -> bool {
        self.leaves().any(|(_, leaf)| wanted.contains(&leaf))
    }

    pub fn asks_for_group(&self, axis: usize) -> bool {
        self.has_leaf(&[Leaf::LocalId(axis), Leaf::GroupId(axis)])
    }

    /// The instructions of a block that read memory or have an effect, in order.
    pub fn impure_in(&self, block: Block) -> impl Iterator<Item = Value> {
        let body = self[block].body.iter().copied();
        body.filter(|&value| !self[value].op.is_pure())
    }

    /// The operands of a block's instructions and of its exit.
    pub fn uses_in(&self, block: Block) -> impl Iterator<Item = Value> {
        let operands = self[block].body.iter().flat_map(|&value| &self[value].args);
        operands.copied().chain(self[block].exit.uses())
    }

    pub fn use_counts(&self) -> Map<Value, usize> {
        let mut counts: Map<Value, usize> = Map::default();
        let uses = self
            .block_order()
            .into_iter()
            .flat_map(|block| self.uses_in(block));
        uses.for_each(|value| counts[value] += 1);
        counts
    }

    /// Each parameter of an edge's target, with its argument.
    pub fn passed(&self, edge: &Edge) -> impl Iterator<Item = (Value, Value)> {
        self[edge.target]
            .params
            .iter()
            .copied()
            .zip(edge.args.iter().copied())
    }

    /// For each parameter, its argument on each edge.
    pub fn incoming(&self) -> Map<Value, Vec<Value>> {
        let mut incoming: Map<Value, Vec<Value>> = Map::default();
        for edge in self
            .block_order()
            .into_iter()
            .flat_map(|block| self[block].exit.edges())
        {
            self.passed(edge)
                .for_each(|(param, arg)| incoming[param].push(arg));
        }
        incoming
    }

    /// What a function of one block returns.
    pub fn result(&self) -> Value {
        self[Self::ENTRY].exit.operands()[0]
    }

    /// The instructions of the reachable blocks.
    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        let blocks = self.block_order().into_iter();
        blocks.flat_map(|block| self[block].body.iter().copied())
    }

    pub fn as_leaf(&self, value: Value) -> Option<Leaf> {
        match self[value].op {
            Op::Leaf(leaf) => Some(leaf),
            _ => None,
        }
    }

    pub fn constant(&self, value: Value) -> Option<u128> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn constant_lanes(&self, value: Value) -> Option<Vec<u128>> {
        match self[value].op {
            Op::Const(bits) => Some(vec![bits; self.ty(value).lanes]),
            Op::Vector => self[value]
                .args
                .iter()
                .map(|&lane| self.constant(lane))
                .collect(),
            _ => None,
        }
    }

    pub fn signed_constant(&self, value: Value) -> Option<i128> {
        Some(self.ty(value).signed(self.constant(value)?))
    }

    /// The operands of `value`, if it is this binary operation.
    pub fn as_binary(&self, value: Value, arith: Arith) -> Option<[Value; 2]> {
        match (&self[value].op, &self[value].args[..]) {
            (Op::Arith(op), &[a, b]) if *op == arith => Some([a, b]),
            _ => None,
        }
    }

    /// The operand of `value`, if it is a logical "not".
    pub fn as_not(&self, value: Value) -> Option<Value> {
        let [a, b] = self.as_binary(value, Arith::Xor)?;
        (self.ty(value).is_bool() && self.constant(b) == Some(1)).then_some(a)
    }

    /// Whether the instruction is speculatable, and quick too.
    pub fn is_cheap(&self, value: Value) -> bool {
        match self[value].op {
            Op::Call(_) => false,
            Op::Arith(op) if op.is_slow_float() => false,
            _ => self.is_speculatable(value),
        }
    }

    /// Whether the instruction may run where the source would not have run it.
    pub fn is_speculatable(&self, value: Value) -> bool {
        let inst = &self[value];
        match inst.op {
            Op::Arith(op) if op.is_division() => self
                .signed_constant(inst.args[1])
                .is_some_and(|divisor| divisor != 0 && divisor != -1),
            _ => inst.op.is_pure(),
        }
    }
}
