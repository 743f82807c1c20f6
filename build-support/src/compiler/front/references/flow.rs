//! Where each pointer may point, at any time.
//!
//! An *object* is a writable argument, a variable in memory, or a mark, which stands for the
//! element behind a reference. Pointers are followed through variables, and through the integers
//! that rustc and LLVM pack them in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::super::declarations::Entry;
use super::is_mark;
use crate::compiler::llvm::{BasicBlock, Node, Opcode, Program, TyKind};

/// Objects by their indices, each with the offset into it if that is known.
pub type Targets = BTreeMap<usize, Option<i64>>;

pub struct Flow<'m> {
    /// The instructions that can run. Those after a panic cannot.
    pub code: Vec<Node<'m>>,
    pub objects: Vec<Node<'m>>,
    /// For each object, the pointers that it may hold.
    pub contents: Vec<Targets>,
    pub accesses: Vec<Access<'m>>,
    targets: HashMap<Node<'m>, Targets>,
    predecessors: HashMap<BasicBlock<'m>, Vec<BasicBlock<'m>>>,
}

/// A read or a write through one operand of an instruction.
pub struct Access<'m> {
    pub inst: Node<'m>,
    pub operand: usize,
    pub writes: bool,
    pub bytes: Option<usize>,
}

impl<'m> Access<'m> {
    pub fn pointer(&self) -> Node<'m> {
        self.inst.operand(self.operand)
    }
}

/// How pointers travel from one value to another.
#[derive(Clone, Copy)]
enum Way {
    /// With the bytes that are added, if that is known.
    Computed(Option<i64>),
    /// A kernel may make a view of its own, of a variable or of another view's element.
    Marked,
    Loaded,
    Stored,
    Copied,
}

type Step<'m> = (Node<'m>, Way, Node<'m>);

impl<'m> Flow<'m> {
    pub fn new(program: &'m Program, entry: &Entry) -> Self {
        let function = entry.function(program);
        let code = running_code(function);
        let params = function.params().zip(&entry.signature.params);
        let writable = params.filter(|(_, param)| !param.kind.is_read_only());
        let is_object = |inst: &Node| inst.is(Opcode::LLVMAlloca) || is_mark(*inst);
        let objects: Vec<Node> = (writable.map(|(param, _)| param))
            .chain(code.iter().copied().filter(is_object))
            .collect();
        let at_start = |(index, &object)| (object, Targets::from([(index, Some(0))]));
        let steps: Vec<Step> = code.iter().flat_map(|&i| steps(program, i)).collect();
        let mut flow = Self {
            targets: objects.iter().enumerate().map(at_start).collect(),
            contents: vec![Targets::new(); objects.len()],
            accesses: code.iter().flat_map(|&i| accesses(program, i)).collect(),
            predecessors: function.predecessors(),
            objects,
            code,
        };
        while steps.iter().filter(|step| flow.take(step)).count() > 0 {}
        flow
    }

    /// Returns whether that found something new.
    fn take(&mut self, &(from, way, to): &Step<'m>) -> bool {
        let sources = self.targets(from);
        let moving: Vec<(usize, Option<i64>)> = match way {
            Way::Computed(by) => sources
                .map(|(object, at)| (object, at.zip(by).and_then(|(at, by)| at.checked_add(by))))
                .collect(),
            Way::Marked => sources.filter(|&(o, _)| !self.is_argument(o)).collect(),
            Way::Stored => sources.collect(),
            Way::Loaded | Way::Copied => sources
                .flat_map(|(object, _)| self.contents[object].clone())
                .collect(),
        };
        match way {
            _ if moving.is_empty() => false,
            Way::Stored | Way::Copied => {
                let variables: Vec<usize> = self.variables(to).collect();
                let changes = |&&variable: &&usize| merge(&mut self.contents[variable], &moving);
                variables.iter().filter(changes).count() > 0
            }
            _ => merge(self.targets.entry(to).or_default(), &moving),
        }
    }

    pub fn is_argument(&self, object: usize) -> bool {
        !self.objects[object].is_instruction()
    }

    pub fn targets(&self, value: Node<'m>) -> impl Iterator<Item = (usize, Option<i64>)> {
        let targets = self.targets.get(&value).into_iter().flatten();
        targets.map(|(&object, &offset)| (object, offset))
    }

    /// The variables that a pointer may lead to.
    pub fn variables(&self, pointer: Node<'m>) -> impl Iterator<Item = usize> {
        let objects = self.targets(pointer).map(|(object, _)| object);
        objects.filter(|&object| self.objects[object].is(Opcode::LLVMAlloca))
    }

    /// Whether an object is the mark of a reference into a writable argument.
    pub fn is_reference(&self, object: usize) -> bool {
        let mark = self.objects[object];
        let is_argument = |(object, _)| self.is_argument(object);
        is_mark(mark) && self.targets(mark.operand(0)).any(is_argument)
    }

    /// Each value that may be such a reference, its mark, and a place where it is used.
    pub fn uses(&self) -> Vec<(Node<'m>, usize, Node<'m>)> {
        let mut uses = Vec::new();
        for &user in &self.code {
            if user.is(Opcode::LLVMPHI) {
                let incoming = user.incoming().into_iter();
                uses.extend(incoming.map(|(value, from)| (value, from.terminator())));
            } else if user.is(Opcode::LLVMStore) {
                uses.push((user.operand(0), user));
            } else {
                uses.extend(carriers(user).map(|index| (user.operand(index), user)));
            }
        }
        uses.extend(self.accesses.iter().map(|a| (a.pointer(), a.inst)));
        let with_marks = |(value, place)| {
            let marks = self.targets(value).filter(|&(m, _)| self.is_reference(m));
            marks.map(move |(mark, _)| (value, mark, place))
        };
        uses.into_iter().flat_map(with_marks).collect()
    }

    /// A `wanted` instruction that can run before `end`, with none that `stops` in between.
    pub fn search_back(
        &self,
        end: Node<'m>,
        stops: impl Fn(Node<'m>) -> bool,
        wanted: impl Fn(Node<'m>) -> bool,
    ) -> Option<Node<'m>> {
        let (mut work, mut seen) = (vec![end], HashSet::new());
        while let Some(end) = work.pop() {
            let mut before = std::iter::successors(end.previous(), |inst| inst.previous());
            match before.find(|&inst| stops(inst) || wanted(inst)) {
                Some(found) if stops(found) => {}
                Some(found) => return Some(found),
                None => {
                    let sources = self.predecessors.get(&end.block()).into_iter().flatten();
                    let new = sources.filter(|&&block| seen.insert(block));
                    work.extend(new.map(|block| block.terminator()));
                }
            }
        }
        None
    }
}

/// Returns whether `targets` changed.
fn merge(targets: &mut Targets, more: &[(usize, Option<i64>)]) -> bool {
    let changes = |&&(object, offset): &&(usize, Option<i64>)| {
        let old = targets.get(&object).copied();
        let new = offset.filter(|_| old.is_none_or(|old| old == offset));
        targets.insert(object, new) != Some(new)
    };
    more.iter().filter(changes).count() > 0
}

/// Each block comes after those that dominate it.
fn running_code(function: Node) -> Vec<Node> {
    let panics = |inst: &Node| {
        let callee = inst.callee();
        callee.is_some_and(|callee| callee.name() == super::super::panics::PANIC_SYMBOL)
    };
    let mut work: Vec<_> = function.blocks().take(1).collect();
    let (mut seen, mut code) = (HashSet::new(), Vec::new());
    while let Some(block) = work.pop() {
        if seen.insert(block) {
            code.extend(block.instructions().take_while(|inst| !panics(inst)));
            if code.last() == Some(&block.terminator()) {
                work.extend(block.successors());
            }
        }
    }
    code
}

fn calls(inst: Node, intrinsic: &str) -> bool {
    let callee = inst.callee();
    callee.is_some_and(|callee| callee.name().starts_with(intrinsic))
}

pub fn is_block_copy(inst: Node) -> bool {
    calls(inst, "llvm.memcpy") || may_overlap(inst)
}

pub fn may_overlap(copy: Node) -> bool {
    calls(copy, "llvm.memmove")
}

/// The operands from which the result of an instruction may get a pointer.
pub fn carriers(inst: Node) -> Range<usize> {
    use Opcode::*;
    match inst.opcode() {
        Some(LLVMSelect) => 1..3,
        Some(LLVMPHI) => 0..inst.operands().len(),
        Some(LLVMInsertValue | LLVMInsertElement | LLVMShuffleVector | LLVMAnd | LLVMOr) => 0..2,
        Some(
            LLVMGetElementPtr | LLVMLoad | LLVMFreeze | LLVMExtractValue | LLVMExtractElement
            | LLVMPtrToInt | LLVMIntToPtr | LLVMBitCast | LLVMZExt | LLVMTrunc | LLVMShl | LLVMLShr,
        ) => 0..1,
        Some(LLVMCall) if is_mark(inst) || calls(inst, "llvm.ptrmask") => 0..1,
        _ => 0..0,
    }
}

fn steps<'m>(program: &Program, inst: Node<'m>) -> Vec<Step<'m>> {
    use Opcode::*;
    let operands = inst.operands();
    let way = match (inst.opcode(), &operands[..]) {
        (Some(LLVMStore), &[value, pointer]) => return vec![(value, Way::Stored, pointer)],
        (_, &[to, from, ..]) if is_block_copy(inst) => return vec![(from, Way::Copied, to)],
        (Some(LLVMLoad), _) => Way::Loaded,
        (Some(LLVMCall), _) if is_mark(inst) => Way::Marked,
        (Some(LLVMGetElementPtr), &[_, index]) if index.ty().kind() == TyKind::Int(64) => {
            let size = program.size_of(inst.indexed_type()) as i64;
            Way::Computed(index.bits().and_then(|bits| size.checked_mul(bits as i64)))
        }
        (Some(LLVMGetElementPtr | LLVMAnd | LLVMOr | LLVMCall), _) => Way::Computed(None),
        _ => Way::Computed(Some(0)),
    };
    let sources = operands[carriers(inst)].iter();
    sources.map(|&from| (from, way, inst)).collect()
}

fn accesses<'m>(program: &Program, inst: Node<'m>) -> Vec<Access<'m>> {
    use Opcode::*;
    let access = |operand, writes, bytes| Access {
        inst,
        operand,
        writes,
        bytes,
    };
    let size = |value: Node| Some(program.size_of(value.ty()));
    let length = || inst.operand(2).bits().map(|bits| bits as usize);
    match inst.opcode() {
        // Unsafe code that makes an atomic of a reference means to see what other items write.
        Some(LLVMLoad) if !inst.is_atomic() => vec![access(0, false, size(inst))],
        Some(LLVMStore) => vec![access(1, true, size(inst.operand(0)))],
        Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => vec![access(0, true, size(inst.operand(1)))],
        Some(LLVMCall) if is_block_copy(inst) => {
            vec![access(0, true, length()), access(1, false, length())]
        }
        Some(LLVMCall) if calls(inst, "llvm.memset") => vec![access(0, true, length())],
        _ => Vec::new(),
    }
}
