//! Functions, blocks and instructions.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use super::map::Key;
use super::{Leaf, Map, Memory, Op, Type};

/// Values are numbered in the order of their creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);

impl Key for Value {
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Key for Block {
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A line in one of the kernel's source files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: u32,
    pub number: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    pub args: Vec<Value>,
}

impl Edge {
    pub fn new(target: Block, args: &[Value]) -> Self {
        let args = args.to_vec();
        Self { target, args }
    }
}

impl From<Block> for Edge {
    fn from(target: Block) -> Self {
        Self::new(target, &[])
    }
}

/// How a block ends.
#[derive(Clone, Debug, Default)]
pub enum Exit {
    Jump(Edge),
    /// Takes the first edge if the condition holds.
    Branch(Value, [Edge; 2]),
    Return(Option<Value>),
    /// Reports a panic to the runtime, with the words of an [`abi::Fault`](precast_abi::Fault).
    Fault(Vec<Value>),
    #[default]
    Unreachable,
}

impl Exit {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            _ => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            _ => &mut [],
        }
    }

    /// The values that it uses, apart from those that it passes along edges.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Branch(value, _) | Self::Return(Some(value)) => std::slice::from_ref(value),
            Self::Fault(values) => values,
            _ => &[],
        }
    }

    /// Every value that it uses.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let passed = self.edges().iter().flat_map(|edge| &edge.args);
        self.operands().iter().chain(passed).copied()
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        match self {
            Self::Branch(value, _) | Self::Return(Some(value)) => *value = map(*value),
            Self::Fault(values) => values.iter_mut().for_each(|value| *value = map(*value)),
            _ => {}
        }
    }

    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        self.map_operands(&mut map);
        for value in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *value = map(*value);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub body: Vec<Value>,
    pub exit: Exit,
    /// Whether it is entered so seldom that it should not shape the code around it.
    pub is_rare: bool,
}

/// Who has a copy of a [`Slot`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    /// Each item, while it runs without a pause. The next vector of items reuses the memory.
    Lane,
    /// The items that run together, which would all keep the same there.
    Vector,
    /// Each item of a group, across barriers. There are [`Leaf::ItemSlots`] copies.
    Item,
    /// Unless it is interleaved, items that take different paths see each other's stores there, so those stay on their paths.
    Group,
    /// All items, which only read what was put there before the loops over them.
    Tile,
}

/// Memory that no argument provides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub owner: Owner,
    pub size: usize,
    pub align: usize,
    /// Whether the lanes' copies alternate element by element, or lie one after another. A group's
    /// slot that has this is an accumulator, with an element for each lane.
    pub interleaved: bool,
}

impl Slot {
    pub fn new(owner: Owner, size: usize, align: usize) -> Self {
        Self {
            owner,
            size: size.next_multiple_of(align),
            align,
            interleaved: false,
        }
    }

    pub fn is_accumulator(self) -> bool {
        self.owner == Owner::Group && self.interleaved
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    insts: Vec<Inst>,
    blocks: Vec<BlockData>,
    floating: HashMap<(Op, Type), Value>,
    pub slots: Vec<Slot>,
    pub lines: Map<Value, Option<Line>>,
    /// The function before it was [made for vectors](crate::compiler::speculate). Scalar code runs this.
    pub fallback: Option<Box<Function>>,
}

impl Default for Function {
    fn default() -> Self {
        Self {
            insts: Vec::new(),
            blocks: vec![BlockData::default()],
            floating: HashMap::new(),
            slots: Vec::new(),
            lines: Map::default(),
            fallback: None,
        }
    }
}

impl Function {
    /// It has no parameters, and no edge leads to it.
    pub const ENTRY: Block = Block(0);

    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// Returns the slot's address.
    pub fn add_slot(&mut self, slot: Slot) -> Leaf {
        self.slots.push(slot);
        Leaf::Address(Memory::Private(self.slots.len() - 1))
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let (op, args) = (Op::Param, Vec::new());
        let param = self.new_value(Inst { op, ty, args });
        self[block].params.push(param);
        param
    }

    /// The value that will be created next.
    pub fn next_value(&self) -> Value {
        Value(self.insts.len() as u32)
    }

    pub(super) fn new_value(&mut self, inst: Inst) -> Value {
        let value = self.next_value();
        self.insts.push(inst);
        value
    }

    pub(super) fn floating(&mut self, op: Op, ty: Type) -> Value {
        let next = self.next_value();
        let value = *self.floating.entry((op.clone(), ty)).or_insert(next);
        if value == next {
            let args = Vec::new();
            self.new_value(Inst { op, ty, args });
        }
        value
    }

    /// Every value that was ever created, whether or not it is still used.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.insts.len() as u32).map(Value)
    }

    /// The reachable blocks in reverse post-order: only an edge that closes a loop leads back.
    pub fn block_order(&self) -> Vec<Block> {
        let mut seen = vec![false; self.blocks.len()];
        let mut order = Vec::new();
        let mut stack = vec![(Self::ENTRY, self[Self::ENTRY].exit.edges())];
        while let Some((block, edges)) = stack.pop() {
            // What is visited first comes last, which suits the rare side of a branch.
            let rare = edges.split_first();
            let rare = rare.filter(|(edge, _)| self[edge.target].is_rare);
            let Some((edge, rest)) = rare.or(edges.split_last()) else {
                order.push(block);
                continue;
            };
            stack.push((block, rest));
            if !std::mem::replace(&mut seen[edge.target.index()], true) {
                stack.push((edge.target, self[edge.target].exit.edges()));
            }
        }
        order.reverse();
        order
    }

    /// Ends a block after each such instruction. Returns the blocks that follow them, with them.
    pub fn split_after(&self, is_cut: impl Fn(&Op) -> bool) -> (Self, Vec<(Block, Value)>) {
        let (mut f, mut resumptions) = (self.clone(), Vec::new());
        for mut block in f.block_order() {
            while let Some(at) = f[block].body.iter().position(|&value| is_cut(&f[value].op)) {
                let next = f.new_block();
                resumptions.push((next, f[block].body[at]));
                f[next].body = f[block].body.split_off(at + 1);
                f[next].exit = std::mem::replace(&mut f[block].exit, Exit::Jump(next.into()));
                block = next;
            }
        }
        (f, resumptions)
    }

    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }
}

impl Index<Value> for Function {
    type Output = Inst;

    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.index()]
    }
}
