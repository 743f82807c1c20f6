//! Reads the [`Declaration`]s that `#[kernel]` left in the bitcode.

use std::mem::offset_of;

use precast_abi::layouts::{self, Layout};
use precast_abi::{self as abi, Declaration, FloatMode, ParamKind, Text};

use super::constants::Data;
use crate::compiler::error::Offence;
use crate::compiler::ir::{Interface, Param, Schedule, Signature, Site};
use crate::compiler::llvm::{Frame, Node, Program};

/// A kernel while it is still LLVM's.
pub struct Entry {
    pub signature: Signature,
    pub interface: Interface,
    pub sites: Vec<Site>,
    /// Found while the function was being simplified.
    pub refusal: Option<(Offence, Vec<Frame>)>,
    /// Whether LLVM has had a round at the function.
    pub was_simplified: bool,
    /// The declared one, until [`super::link`] has given it a caller with a parameter for each argument.
    pub(super) function: String,
}

impl Entry {
    pub fn function<'m>(&self, program: &'m Program) -> Node<'m> {
        let function = program.function(&self.function);
        function.expect("an entry stays alive")
    }

    fn new(signature: Signature, function: Node) -> Self {
        Self {
            signature,
            interface: Interface::default(),
            sites: Vec::new(),
            refusal: None,
            was_simplified: false,
            function: function.name().to_owned(),
        }
    }
}

/// The kernels in the order of their symbols, and then the folds of their reductions. It is `None` if one is malformed.
pub fn read(program: &Program, symbol_prefix: &str, schedule: Schedule) -> Option<Vec<Entry>> {
    let is_declaration = |global: &Node| global.name().starts_with(symbol_prefix);
    let mut declarations = Vec::from_iter(program.globals().filter(is_declaration));
    declarations.sort_by_key(|global| global.name());
    let (mut entries, mut folds) = (Vec::new(), Vec::<Entry>::new());
    for &global in &declarations {
        let (mut entry, own_folds) = entry(program, global, schedule)?;
        for fold in own_folds {
            let known = folds.iter().position(|own| own.function == fold.function);
            let index = declarations.len() + known.unwrap_or(folds.len());
            entry.interface.folds.push(index);
            folds.extend(known.is_none().then_some(fold));
        }
        entries.push(entry);
    }
    entries.extend(folds);
    Some(entries)
}

/// Also returns the fold of each reduction.
fn entry(program: &Program, global: Node, schedule: Schedule) -> Option<(Entry, Vec<Entry>)> {
    let data = Data::of_variable(program, global)?;
    let rank = data.word(offset_of!(Declaration, rank))?;
    let group = axes(&data, offset_of!(Declaration, group), rank)?;
    let (params, count) = list(program, &data, offset_of!(Declaration, params))?;
    let starts = (0..count).map(|index| index * size_of::<abi::Param>());
    let signature = Signature {
        tables: Vec::new(),
        symbol: global.name().to_owned(),
        name: text(program, &data, offset_of!(Declaration, name))?,
        rank,
        group: Some(group.clone()).filter(|group| !group.contains(&0)),
        axes: (0..rank).collect(),
        sub_group: data.word(offset_of!(Declaration, sub_group))?,
        float: *FloatMode::ALL.get(data.word(offset_of!(Declaration, float))?)?,
        params: (starts.clone().map(|start| param(&params, start))).collect::<Option<_>>()?,
    };
    let (function, _) = data.pointer(offset_of!(Declaration, entry))?;
    let (mut entry, mut folds) = (Entry::new(signature, function), Vec::new());
    let (signature, digests) = (&mut entry.signature, &mut entry.interface.digests);
    digests.push(layouts::kernel_digest(
        [rank, signature.sub_group, count],
        &group,
    ));
    for (index, start) in starts.enumerate() {
        digests.push(params.word(start + offset_of!(abi::Param, digest))? as u64);
        if signature.params[index].kind == ParamKind::Reduce {
            let (function, _) = params.pointer(start + offset_of!(abi::Param, fold))?;
            let text_at = |offset| text(program, &params, start + offset);
            let name = match text_at(offset_of!(abi::Param, field)) {
                Some(field) if !field.is_empty() => field,
                _ => text_at(offset_of!(abi::Param, name))?,
            };
            folds.push(Entry::new(fold(signature, index, &name), function));
            // There the runtime's code finds each item a total of its own, in an ordinary view.
            if schedule == Schedule::Concurrent {
                signature.params[index].kind = ParamKind::Write;
            }
        }
    }
    Some((entry, folds))
}

fn param(params: &Data, start: usize) -> Option<Param> {
    let word = |offset| params.word(start + offset);
    let kind = *ParamKind::ALL.get(word(offset_of!(abi::Param, kind))?)?;
    let rank = word(offset_of!(abi::Param, rank))?;
    let shape = axes(params, start + offset_of!(abi::Param, shape), rank)?;
    Some(Param {
        kind,
        rank,
        shape: Some(shape).filter(|_| kind == ParamKind::FixedLocal),
        layout: Layout {
            size: word(offset_of!(abi::Param, size))?,
            align: word(offset_of!(abi::Param, align))?,
        },
    })
}

/// See [`abi::Param::fold`].
fn fold(kernel: &Signature, param: usize, name: &str) -> Signature {
    let totals = Param {
        kind: ParamKind::Write,
        rank: 1,
        ..kernel.params[param].clone()
    };
    let count = Param {
        kind: ParamKind::Value,
        layout: Layout { size: 8, align: 8 },
        rank: 0,
        shape: None,
    };
    Signature {
        symbol: format!("{}.fold.{param}", kernel.symbol),
        name: format!("{}::fold_{name}", kernel.name),
        rank: 1,
        group: None,
        axes: vec![0],
        float: FloatMode::Strict,
        params: vec![totals, count],
        ..kernel.clone()
    }
}

fn axes(data: &Data, position: usize, rank: usize) -> Option<Vec<usize>> {
    (0..rank)
        .map(|axis| data.word(position + axis * size_of::<usize>()))
        .collect()
}

fn text(program: &Program, data: &Data, position: usize) -> Option<String> {
    let (text, len) = list(program, data, position)?;
    Some(String::from_utf8_lossy(text.bytes.get(..len)?).into_owned())
}

/// The items and the length of the [`abi::List`] at `position`.
fn list<'m>(program: &Program, data: &Data<'m>, position: usize) -> Option<(Data<'m>, usize)> {
    let len = data.word(position + Text::LEN_OFFSET)?;
    if len == 0 {
        return Some((Data::default(), 0));
    }
    let (variable, offset) = data.pointer(position + Text::DATA_OFFSET)?;
    Some((Data::of_variable(program, variable)?.skip(offset)?, len))
}
