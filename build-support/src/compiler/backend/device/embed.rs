//! Embeds a kernel's SPIR-V and PTX in the host's objects.

use std::mem::offset_of;

use precast_abi::offload::{self as abi, Code, Input};

use super::Entry;
use crate::compiler::backend::cpu::export::{self, Role};
use crate::compiler::backend::cpu::words::{WORD, Words};
use crate::compiler::backend::cpu::{Backend, PROOF_PASSES, image};
use crate::compiler::backend::writer::{Module, global};
use crate::compiler::ir::{Function, Kernel, Signature};

pub struct Program {
    pub entry: Entry,
    pub code: Vec<u8>,
}

impl Backend<'_> {
    /// The object with a kernel's [`Code`].
    pub fn offload(
        &self,
        stem: &str,
        kernel: &Kernel,
        proof: &Function,
        programs: &[Program],
        refusal: &str,
    ) -> Result<Vec<u8>, String> {
        let signature: &Signature = &kernel.signature;
        let mut module = Module::new(&signature.symbol, self.platform());
        let prove = format!("{}.offload.{}", signature.name, image::PROVE);
        export::function(&mut module, proof, &prove, Role::Prove, signature, None);

        let mut modules = Words::default();
        for (index, program) in programs.iter().enumerate() {
            describe(&mut module, &mut modules, index, program);
        }
        let size = programs.len() * size_of::<abi::Module>();
        modules.define(&mut module, "@modules", "private", size);

        let mut words = Words::default();
        words.address(offset_of!(Code, prove), &global(&prove));
        words.number(
            offset_of!(Code, observes_groups),
            kernel.observes_groups().into(),
        );
        words.list(offset_of!(Code, modules), "@modules", programs.len());
        words.bytes(
            &mut module,
            offset_of!(Code, refusal),
            "refusal",
            refusal.as_bytes(),
        );
        let name = global(&image::symbol_of(signature, image::OFFLOAD));
        words.define(&mut module, &name, "hidden", size_of::<Code>());
        let object = self.object(
            &format!("{stem}.offload"),
            module,
            self.baseline(),
            PROOF_PASSES,
        );
        object.map(|(object, _)| object)
    }
}

/// Adds the entry at `index` to a list of [`abi::Module`]s.
fn describe(module: &mut Module, words: &mut Words, index: usize, program: &Program) {
    macro_rules! at {
        ($field:ident) => {
            index * size_of::<abi::Module>() + offset_of!(abi::Module, $field)
        };
    }
    let entry = &program.entry;
    words.number(at!(language), entry.flavour.language as usize);
    words.number(at!(is_interior), entry.is_interior.into());
    words.number(at!(pads), entry.pads.into());
    words.number(at!(row_items), entry.row_items.unwrap_or(0));
    words.number(at!(needs), entry.needs().0);
    words.number(at!(sub_group), entry.sub_group.unwrap_or(0));
    words.number(at!(group_dimensions), entry.group_dimensions);
    let [local_bytes, private_bytes] = entry.places.bytes();
    words.number(at!(local_bytes), local_bytes);
    words.number(at!(private_bytes), private_bytes);
    words.number(at!(overwritten), entry.overwritten);

    let (mut inputs, count) = (Words::default(), entry.inputs.all.len());
    let numbers = entry.inputs.all.iter().flat_map(|input| input.words());
    for (position, number) in numbers.enumerate() {
        inputs.number(position * WORD, number);
    }
    let name = format!("@inputs.{index}");
    inputs.define(module, &name, "private", count * size_of::<Input>());
    words.list(at!(inputs), &name, count);
    let symbol = format!("{}\0", entry.name);
    words.bytes(
        module,
        at!(entry),
        &format!("entry.{index}"),
        symbol.as_bytes(),
    );
    // A driver takes PTX as a C string.
    let end = Vec::from_iter((entry.flavour.language == abi::Language::Ptx).then_some(0));
    words.bytes(
        module,
        at!(code),
        &format!("code.{index}"),
        &[&program.code[..], &end].concat(),
    );
}
