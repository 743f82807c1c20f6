//! A SPIR-V module while it is written: its sections, ids, types and constants.

use std::collections::{BTreeSet, HashMap};

use spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass, Word};

use crate::compiler::ir::{Scalar, Type};

pub type Id = Word;

/// In the order in which they stand in a module, after the capabilities and extensions.
#[derive(Clone, Copy)]
pub enum Section {
    Preamble,
    Modes,
    Annotations,
    Declarations,
    /// The function up to its first label.
    Head,
    /// They come first in the first block.
    Variables,
    Code,
}

#[derive(Default)]
pub struct Module {
    capabilities: BTreeSet<Word>,
    extensions: BTreeSet<&'static str>,
    sections: [Vec<Word>; Section::Code as usize + 1],
    /// Types and constants, by their opcode and all their operands but the result.
    declared: HashMap<(Word, Vec<Word>), Id>,
    ids: Id,
}

/// A literal string.
pub fn text(text: &str) -> Vec<Word> {
    let mut words = vec![0; text.len() / 4 + 1];
    for (index, byte) in text.bytes().enumerate() {
        words[index / 4] |= Word::from(byte) << (8 * (index % 4));
    }
    words
}

fn encode(words: &mut Vec<Word>, op: Op, operands: &[Word]) {
    words.push((operands.len() as Word + 1) << 16 | op as Word);
    words.extend(operands);
}

impl Module {
    pub fn new_id(&mut self) -> Id {
        self.ids += 1;
        self.ids
    }

    pub fn require(&mut self, capability: Capability) {
        self.capabilities.insert(capability as Word);
    }

    pub fn extend(&mut self, extension: &'static str) {
        self.extensions.insert(extension);
    }

    pub fn push(&mut self, section: Section, op: Op, operands: &[Word]) {
        encode(&mut self.sections[section as usize], op, operands);
    }

    /// Adds an instruction that has a result of the type `ty`.
    pub fn define(&mut self, section: Section, op: Op, ty: Id, operands: &[Word]) -> Id {
        let id = self.new_id();
        self.push(section, op, &[&[ty, id], operands].concat());
        id
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[Word]) {
        let operands = [&[id, decoration as Word], operands].concat();
        self.push(Section::Annotations, Op::Decorate, &operands);
    }

    /// Declares a type or constant once. Its id goes at this `position` among the operands.
    fn declare(&mut self, op: Op, position: usize, operands: &[Word]) -> Id {
        let key = (op as Word, operands.to_vec());
        if let Some(&id) = self.declared.get(&key) {
            return id;
        }
        let (id, mut all) = (self.new_id(), key.1.clone());
        all.insert(position, id);
        self.push(Section::Declarations, op, &all);
        self.declared.insert(key, id);
        id
    }

    pub fn compound(&mut self, op: Op, operands: &[Word]) -> Id {
        self.declare(op, 0, operands)
    }

    pub fn ty(&mut self, ty: Type) -> Id {
        match (ty.scalar, ty.bits()) {
            (Scalar::F64, _) => self.require(Capability::Float64),
            (_, 8) => self.require(Capability::Int8),
            (_, 16) => self.require(Capability::Int16),
            (_, 64) => self.require(Capability::Int64),
            _ => {}
        }
        match ty.scalar {
            Scalar::Void => self.compound(Op::TypeVoid, &[]),
            Scalar::Int(1) => self.compound(Op::TypeBool, &[]),
            Scalar::Int(bits) => self.compound(Op::TypeInt, &[bits, 0]),
            Scalar::F32 | Scalar::F64 => self.compound(Op::TypeFloat, &[ty.bits()]),
            Scalar::Ptr => unreachable!("an address gets its type from the access that uses it"),
        }
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.compound(Op::TypePointer, &[class as Word, pointee])
    }

    pub fn variable(&mut self, class: StorageClass, pointee: Id) -> Id {
        let section = if class == StorageClass::Function {
            Section::Variables
        } else {
            Section::Declarations
        };
        let ty = self.pointer(class, pointee);
        self.define(section, Op::Variable, ty, &[class as Word])
    }

    pub fn set_mode(&mut self, function: Id, mode: ExecutionMode, numbers: &[usize]) {
        let mut operands = vec![function, mode as Word];
        operands.extend(numbers.iter().map(|&number| number as Word));
        self.push(Section::Modes, Op::ExecutionMode, &operands);
    }

    pub fn constant(&mut self, ty: Type, bits: u128) -> Id {
        let words = [self.ty(ty), bits as Word, (bits >> 32) as Word];
        match ty.bits() {
            1 if bits == 0 => self.declare(Op::ConstantFalse, 1, &words[..1]),
            1 => self.declare(Op::ConstantTrue, 1, &words[..1]),
            64 => self.declare(Op::Constant, 1, &words),
            _ => self.declare(Op::Constant, 1, &words[..2]),
        }
    }

    /// The bytes of a module of version 1.`minor`.
    pub fn finish(self, minor: Word) -> Vec<u8> {
        let mut words = vec![
            spirv::MAGIC_NUMBER,
            1 << 16 | minor << 8,
            0,
            self.ids + 1,
            0,
        ];
        for capability in self.capabilities {
            encode(&mut words, Op::Capability, &[capability]);
        }
        for extension in self.extensions {
            encode(&mut words, Op::Extension, &text(extension));
        }
        let all = words.into_iter().chain(self.sections.into_iter().flatten());
        all.flat_map(Word::to_le_bytes).collect()
    }
}
