//! The constants through which the runtime finds a kernel, laid out as the ABI's types are.

use std::mem::offset_of;

use precast_abi::manifest::SECTION;
use precast_abi::{self as abi, Code, Image, Text, Variant};

use super::frame::Needs;
use super::text::{Module, emit, global, quoted};
use crate::compiler::kernel::{Kernel, Signature, Table};
use crate::compiler::vectorise::Plan;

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
        emit!(
            module.definitions,
            "{name} = {linkage} constant {{{types}}} {{{fields}}}, align {WORD}"
        );
    }
}

pub fn code_symbol(signature: &Signature, variant: Variant) -> String {
    format!("{}.{}", signature.symbol, variant.name())
}

pub fn code(
    module: &mut Module,
    symbol: &str,
    [interior, edge]: [&str; 2],
    needs: Needs,
    plan: &Plan,
) {
    let mut words = Words::default();
    words.address(offset_of!(Code, interior), &global(interior));
    words.address(offset_of!(Code, edge), &global(edge));
    words.number(offset_of!(Code, scratch_bytes), needs.scratch_bytes);
    words.number(offset_of!(Code, item_bytes), needs.item_bytes);
    let lanes = plan.widest();
    words.number(offset_of!(Code, rows), plan.rows);
    words.number(offset_of!(Code, lanes), lanes.width);
    words.number(offset_of!(Code, step), lanes.count());
    words.define(module, &global(symbol), "hidden", size_of::<Code>());
}

pub fn image(module: &mut Module, kernel: &Kernel, prove: &str, work: &str) {
    let mut sites = Words::default();
    for (index, site) in kernel.sites.iter().enumerate() {
        sites.number(
            index * size_of::<abi::Site>() + offset_of!(abi::Site, kind),
            site.kind as usize,
        );
        let location = (offset_of!(abi::Site, location), &site.location);
        for (offset, text) in [location, (offset_of!(abi::Site, message), &site.message)] {
            let (name, len) = (format!("@site.{index}.{offset}"), text.len());
            let bytes = quoted(text.as_bytes());
            emit!(
                module.definitions,
                "{name} = private unnamed_addr constant [{len} x i8] c{bytes}"
            );
            sites.list(index * size_of::<abi::Site>() + offset, &name, len);
        }
    }
    sites.define(
        module,
        "@sites",
        "private",
        kernel.sites.len() * size_of::<abi::Site>(),
    );

    let mut words = Words::default();
    words.address(offset_of!(Image, prove), &global(prove));
    words.number(
        offset_of!(Image, whole_groups),
        kernel.is_cooperative().into(),
    );
    words.address(offset_of!(Image, work), &global(work));
    for (index, variant) in Variant::ALL.into_iter().enumerate() {
        let code = module.import(global(&code_symbol(&kernel.signature, variant)));
        words.address(offset_of!(Image, code) + index * WORD, &code);
    }
    words.list(offset_of!(Image, sites), "@sites", kernel.sites.len());
    words.define(
        module,
        &global(&kernel.signature.symbol),
        "",
        size_of::<Image>(),
    );
}

/// Nothing refers to it, so the linker is told to keep it.
pub fn summary(module: &mut Module, json: &str) {
    let (len, line) = (json.len() + 1, quoted(format!("{json}\n").as_bytes()));
    emit!(
        module.definitions,
        r#"@summary = internal constant [{len} x i8] c{line}, section "{SECTION}", align 1"#
    );
    emit!(
        module.definitions,
        r#"@llvm.used = appending global [1 x ptr] [ptr @summary], section "llvm.metadata""#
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
        emit!(
            module.definitions,
            "{name} = hidden constant <{{{types}}}> <{{{values}}}>, align {}",
            table.align
        );
    }
}
