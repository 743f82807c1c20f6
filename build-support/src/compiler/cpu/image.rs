//! The constants through which the runtime finds a kernel, laid out as the ABI's types are.

use std::mem::offset_of;

use precast_abi::manifest::SECTION;
use precast_abi::{self as abi, Code, Image, Text, Variant};

use super::frame::Needs;
use super::text::{Module, emit, global, quoted, table_symbol};
use crate::compiler::kernel::{Kernel, Signature, Table};
use crate::compiler::loops::Formed;
use crate::compiler::placement::Placement;

const WORD: usize = size_of::<usize>();

/// The fields of a constant, each one word, with their offsets.
#[derive(Default)]
struct Words(Vec<(usize, String)>);

impl Words {
    fn number(&mut self, offset: usize, number: usize) {
        self.0.push((offset, format!("i64 {number}")));
    }

    fn address(&mut self, offset: usize, name: &str) {
        self.0.push((offset, format!("ptr {name}")));
    }

    fn list(&mut self, offset: usize, name: &str, len: usize) {
        self.address(offset + Text::DATA_OFFSET, name);
        self.number(offset + Text::LEN_OFFSET, len);
    }

    fn define(mut self, module: &mut Module, name: &str, linkage: &str, size: usize) {
        self.0.sort();
        assert_eq!(self.0.len() * WORD, size, "every field of {name} is set");
        let fields: Vec<String> = self.0.into_iter().map(|(_, field)| field).collect();
        let types: Vec<&str> = fields.iter().map(|field| &field[..3]).collect();
        let (types, fields) = (types.join(", "), fields.join(", "));
        let section = module.new_section(".data.rel.ro");
        emit!(
            module.definitions,
            "{name} = {linkage} constant {{{types}}} {{{fields}}}, {section}, align {WORD}"
        );
    }
}

pub const PROVE: &str = "prove";
pub const WORK: &str = "work";

/// `part` is one of the two above, or the name of a variant.
pub fn symbol_of(signature: &Signature, part: &str) -> String {
    format!("{}.{part}", signature.symbol)
}

pub fn code(
    module: &mut Module,
    symbol: &str,
    [interior, edge]: [&str; 2],
    needs: Needs,
    hot: &Formed,
) {
    let mut words = Words::default();
    words.address(offset_of!(Code, interior), &global(interior));
    words.address(offset_of!(Code, edge), &global(edge));
    words.number(offset_of!(Code, scratch_bytes), needs.scratch_bytes);
    words.number(offset_of!(Code, item_bytes), needs.item_bytes);
    let lanes = hot.plan.widest();
    words.number(offset_of!(Code, rows), hot.plan.rows);
    words.number(offset_of!(Code, flushes), hot.flushes.into());
    words.number(offset_of!(Code, lanes), lanes.width);
    words.number(offset_of!(Code, step), lanes.count());
    words.define(module, &global(symbol), "hidden", size_of::<Code>());
}

pub fn image(module: &mut Module, kernel: &Kernel, placement: &Placement) {
    let signature = &kernel.signature;
    for (index, &table) in placement.tables.iter().enumerate() {
        module.export(
            &table_symbol(&signature.symbol, index),
            &module.table(table),
        );
    }
    let mut part = |part| module.import(global(&symbol_of(signature, part)));
    let mut words = Words::default();
    words.address(offset_of!(Image, prove), &part(PROVE));
    words.address(offset_of!(Image, work), &part(WORK));
    for (index, variant) in Variant::ALL.into_iter().enumerate() {
        words.address(
            offset_of!(Image, code) + index * WORD,
            &part(variant.name()),
        );
    }
    words.number(
        offset_of!(Image, whole_groups),
        kernel.is_cooperative().into(),
    );
    let list = sites(module, placement);
    words.list(offset_of!(Image, sites), &list, placement.sites.len());
    words.define(module, &global(&placement.symbol), "", size_of::<Image>());
}

fn sites(module: &mut Module, Placement { stem, sites, .. }: &Placement) -> String {
    let (mut words, section) = (Words::default(), module.new_section(".rodata"));
    for (index, site) in sites.iter().enumerate() {
        let start = index * size_of::<abi::Site>();
        words.number(start + offset_of!(abi::Site, kind), site.kind as usize);
        let location = (offset_of!(abi::Site, location), &site.location);
        for (offset, text) in [location, (offset_of!(abi::Site, message), &site.message)] {
            let name = global(&format!("{stem}.site.{index}.{offset}"));
            let (len, bytes) = (text.len(), quoted(text.as_bytes()));
            emit!(
                module.definitions,
                "{name} = private constant [{len} x i8] c{bytes}, {section}, align 1"
            );
            words.list(start + offset, &name, len);
        }
    }
    let name = global(&format!("{stem}.sites"));
    words.define(
        module,
        &name,
        "private",
        sites.len() * size_of::<abi::Site>(),
    );
    name
}

/// Nothing refers to them, so the linker is told to keep each for as long as it keeps its image.
pub fn summaries(module: &mut Module, summaries: &[(&Placement, String)]) {
    let mut used = Vec::new();
    for (index, (placement, json)) in summaries.iter().enumerate() {
        let owner = module.node(format!("ptr {}", global(&placement.symbol)));
        let (len, line) = (json.len() + 1, quoted(format!("{json}\n").as_bytes()));
        emit!(
            module.definitions,
            r#"@summary.{index} = private constant [{len} x i8] c{line}, section "{SECTION}", align 1, !associated {owner}"#
        );
        used.push(format!("ptr @summary.{index}"));
    }
    let (count, used) = (used.len(), used.join(", "));
    emit!(
        module.definitions,
        r#"@llvm.compiler.used = appending global [{count} x ptr] [{used}], section "llvm.metadata""#
    );
}

pub fn tables(module: &mut Module, tables: &[Table]) {
    for (index, table) in tables.iter().enumerate() {
        let bytes = |bytes: &[u8]| {
            (
                format!("[{} x i8]", bytes.len()),
                format!("c{}", quoted(bytes)),
            )
        };
        let (mut fields, mut done) = (Vec::new(), 0);
        for pointer in &table.pointers {
            let target = module.table(pointer.table);
            fields.push(bytes(&table.bytes[done..pointer.position]));
            fields.push((
                "ptr".into(),
                format!("getelementptr (i8, ptr {target}, i64 {})", pointer.offset),
            ));
            done = pointer.position + WORD;
        }
        fields.push(bytes(&table.bytes[done..]));
        let types: Vec<_> = fields.iter().map(|(ty, _)| ty.as_str()).collect();
        let values: Vec<_> = fields
            .iter()
            .map(|(ty, value)| format!("{ty} {value}"))
            .collect();
        let (name, types, values) = (module.table(index), types.join(", "), values.join(", "));
        let has_pointers = !table.pointers.is_empty();
        let section = module.new_section(if has_pointers {
            ".data.rel.ro"
        } else {
            ".rodata"
        });
        emit!(
            module.definitions,
            "{name} = internal constant <{{{types}}}> <{{{values}}}>, {section}, align {}",
            table.align
        );
    }
}
