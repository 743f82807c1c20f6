//! Translates a flattened kernel from LLVM's IR into ours, or says why a kernel may not do that.
//!
//! A struct or a short vector becomes its scalars, so a kernel that uses SIMD types is vectorised
//! across items like any other.

mod calls;
mod cooperation;
pub mod floats;
mod forbidden;
mod memory;
mod neon;
mod null_tests;
mod operations;
mod x86;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::constants::Tables;
use super::declarations::Entry;
use super::sources::Sources;
use crate::compiler::error::Offence;
use crate::compiler::ir::{
    self, Block, Builder, Edge, Exit, Function, Leaf, Library, Line, Lines, Memory, Op, Schedule,
    Signature, SourceFile, Type, Value,
};
use crate::compiler::llvm::{BasicBlock, File, Node, Opcode, Program, Ty, TyKind};

type Imported<T = Vec<Value>> = Result<T, Offence>;

/// What the functions of a crate have in common.
pub struct Shared<'m, 'a> {
    pub sources: &'a Sources<'a>,
    pub tables: Tables<'m>,
    pub library: Arc<Library>,
    pub schedule: Schedule,
}

struct Importer<'a, 'm> {
    program: &'m Program<'m>,
    /// `None` in the math library.
    signature: Option<&'a Signature>,
    sources: &'a Sources<'a>,
    tables: &'a mut Tables<'m>,
    library: &'a Library,
    schedule: Schedule,
    b: Builder,
    lines: Lines,
    /// The index of each file that belongs to the user.
    files: HashMap<File<'m>, Option<u32>>,
    values: HashMap<Node<'m>, Vec<Value>>,
    blocks: HashMap<BasicBlock<'m>, Block>,
    /// The slots that all calls of an intrinsic share.
    common_slots: HashMap<&'static str, usize>,
}

/// An offence, and the instruction that commits it.
type Refused<'m> = (Offence, Node<'m>);

pub fn kernel<'m>(
    program: &'m Program<'m>,
    entry: &Entry,
    shared: &mut Shared<'m, '_>,
) -> Result<(Function, Lines), Refused<'m>> {
    import(
        program,
        entry.function(program),
        Some(&entry.signature),
        shared,
    )
}

/// No float mode applies to it.
pub fn library_function<'m>(
    program: &'m Program<'m>,
    function: Node<'m>,
    shared: &mut Shared<'m, '_>,
) -> Result<Function, Refused<'m>> {
    import(program, function, None, shared).map(|(f, _)| f)
}

fn import<'m>(
    program: &'m Program<'m>,
    function: Node<'m>,
    signature: Option<&Signature>,
    shared: &mut Shared<'m, '_>,
) -> Result<(Function, Lines), Refused<'m>> {
    if let Some(refused) = forbidden::first(program, function) {
        return Err(refused);
    }
    let mut importer = Importer {
        program,
        signature,
        sources: shared.sources,
        tables: &mut shared.tables,
        library: &shared.library,
        schedule: shared.schedule,
        b: Builder::default(),
        lines: Lines::default(),
        files: HashMap::new(),
        values: HashMap::new(),
        blocks: HashMap::new(),
        common_slots: HashMap::new(),
    };
    for (index, param) in function.params().enumerate() {
        let leaf = signature.map_or(Leaf::Carried(index), |_| Leaf::Address(Memory::Arg(index)));
        let types = importer.types(param).map_err(|offence| (offence, param))?;
        let value = importer.b.push(Op::Leaf(leaf), types[0], &[]);
        importer.values.insert(param, vec![value]);
    }
    let order = dominators_first(function);
    importer.blocks.insert(order[0], Function::ENTRY);
    for block in order {
        importer.b.switch_to(importer.blocks[&block]);
        for inst in block
            .instructions()
            .filter(|inst| !inst.is(Opcode::LLVMPHI))
        {
            importer.b.line = importer.line_of(inst).or(importer.b.line);
            let imported = if inst == block.terminator() {
                importer.exit(block).map(|()| Vec::new())
            } else {
                importer.operation(inst)
            };
            let scalars = imported.map_err(|offence| (offence, inst))?;
            importer.values.insert(inst, scalars);
        }
    }
    Ok((ir::simplify(&importer.b.f), importer.lines))
}

/// The reachable blocks, each after one that leads to it and so after all that dominate it.
fn dominators_first(function: Node) -> Vec<BasicBlock> {
    let mut work: Vec<_> = function.blocks().take(1).collect();
    let (mut seen, mut order) = (HashSet::new(), Vec::new());
    while let Some(block) = work.pop() {
        if seen.insert(block) {
            order.push(block);
            work.extend(block.successors());
        }
    }
    order
}

fn unsupported(node: Node) -> Offence {
    let text = node.text();
    Offence::Unsupported(text.split(", !").next().unwrap_or_default().to_owned())
}

impl<'m> Importer<'_, 'm> {
    fn signature(&self) -> &Signature {
        self.signature
            .expect("the math library asks nothing about a kernel")
    }

    /// The innermost line of the user's that led to the instruction.
    fn line_of(&mut self, inst: Node<'m>) -> Option<Line> {
        inst.lines()
            .filter(|&(_, number)| number != 0)
            .find_map(|(file, number)| {
                let file = self.files.entry(file).or_insert_with(|| {
                    let path = file.path();
                    let name = self.sources.shorten_own(&path)?;
                    let path = self.sources.remap(path);
                    self.lines.files.push(SourceFile { path, name });
                    Some(self.lines.files.len() as u32 - 1)
                });
                file.map(|file| Line { file, number })
            })
    }

    /// The scalars that make up a type, with their offsets in memory.
    fn layout(&self, ty: Ty) -> Imported<Vec<(Type, usize)>> {
        let scalar = match ty.kind() {
            TyKind::Void => return Ok(Vec::new()),
            TyKind::Int(bits @ ..=128) => Type::int(bits),
            TyKind::F32 => Type::F32,
            TyKind::F64 => Type::F64,
            TyKind::Ptr => Type::PTR,
            kind => {
                let parts = kind
                    .parts()
                    .ok_or_else(|| Offence::Unsupported(ty.text()))?;
                let mut scalars = Vec::new();
                for index in 0..parts {
                    let (part, start) = self.program.part_of(ty, index);
                    let inner = self.layout(part)?.into_iter();
                    scalars.extend(inner.map(|(scalar, offset)| (scalar, start + offset)));
                }
                return Ok(scalars);
            }
        };
        Ok(vec![(scalar, 0)])
    }

    fn types(&self, node: Node) -> Imported<Vec<Type>> {
        Ok(self
            .layout(node.ty())?
            .into_iter()
            .map(|(ty, _)| ty)
            .collect())
    }

    fn scalars(&mut self, node: Node<'m>) -> Imported {
        if let Some(scalars) = self.values.get(&node) {
            return Ok(scalars.clone());
        }
        if node.is_expression() {
            return self.operation(node);
        }
        if node.is_symbol() {
            let table = self.tables.add(self.program, node)?;
            return Ok(vec![self.b.leaf(Leaf::Address(Memory::Table(table)))]);
        }
        if let Some(parts) = node.ty().kind().parts() {
            let mut scalars = Vec::new();
            for index in 0..parts {
                scalars.extend(self.scalars(node.part(index).ok_or_else(|| unsupported(node))?)?);
            }
            return Ok(scalars);
        }
        let bits = node.bits().or(node.is_undefined().then_some(0));
        let (ty, bits) = (self.types(node)?[0], bits.ok_or_else(|| unsupported(node))?);
        Ok(vec![self.b.constant(ty, bits)])
    }

    fn scalar(&mut self, node: Node<'m>) -> Imported<Value> {
        match self.scalars(node)?[..] {
            [scalar] => Ok(scalar),
            _ => Err(unsupported(node)),
        }
    }

    fn exit(&mut self, block: BasicBlock<'m>) -> Imported<()> {
        let end = block.terminator();
        let mut edges = Vec::new();
        for successor in block.successors() {
            edges.push(self.edge(block, successor)?);
        }
        match (end.opcode(), &edges[..]) {
            (Some(Opcode::LLVMRet), _) => {
                let result = end
                    .operands()
                    .pop()
                    .map(|result| self.scalar(result))
                    .transpose()?;
                self.b.exit(Exit::Return(result));
            }
            (Some(Opcode::LLVMUnreachable), _) => self.b.exit(Exit::Unreachable),
            (Some(Opcode::LLVMBr), [only]) => self.b.jump(only.target, &only.args),
            (Some(Opcode::LLVMBr), [taken, other]) => {
                let condition = self.scalar(end.condition())?;
                self.b.branch(condition, taken.clone(), other.clone());
            }
            _ => return Err(unsupported(end)),
        }
        Ok(())
    }

    fn edge(&mut self, from: BasicBlock<'m>, to: BasicBlock<'m>) -> Imported<Edge> {
        if !self.blocks.contains_key(&to) {
            let block = self.b.f.new_block();
            self.blocks.insert(to, block);
            for phi in to.phis() {
                let types = self.types(phi)?.into_iter();
                let params = types.map(|ty| self.b.f.add_param(block, ty)).collect();
                self.values.insert(phi, params);
            }
        }
        let mut args = Vec::new();
        for phi in to.phis() {
            let incoming = phi.incoming().into_iter().find(|&(_, block)| block == from);
            args.extend(self.scalars(incoming.ok_or_else(|| unsupported(phi))?.0)?);
        }
        let target = self.blocks[&to];
        Ok(Edge { target, args })
    }
}
