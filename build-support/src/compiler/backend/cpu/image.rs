//! The constants through which the runtime finds a kernel, laid out as the ABI's types are.

use std::mem::offset_of;

use precast_abi::offload::Offload;
use precast_abi::{self as abi, Code, Image, Variant};

use super::frame::Needs;
use super::summaries;
use super::words::{WORD, Words};
use crate::compiler::backend::writer::{Constant, Module, byte_array, global, table_symbol};
use crate::compiler::ir::{Kernel, Signature, Site, Table};
use crate::compiler::loops::Outcome;
use crate::compiler::placement::Placement;

pub const PROVE: &str = "prove";
pub const WORK: &str = "work";
pub const OFFLOAD: &str = "offload.code";

/// `part` is one of the three above, or the name of a variant.
pub fn symbol_of(signature: &Signature, part: &str) -> String {
    format!("{}.{part}", signature.symbol)
}

pub fn code(
    module: &mut Module,
    symbol: &str,
    [interior, edge]: [&str; 2],
    needs: Needs,
    hot: &Outcome,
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

/// `offload` is the name of that constant, if there is one.
pub fn image(
    module: &mut Module,
    kernel: &Kernel,
    placement: &Placement,
    built: &[Variant],
    offload: Option<String>,
    folds: &[&Placement],
) {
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
        let can_run = |own: &&Variant| **own <= variant && own.baseline() == variant.baseline();
        let best = built.iter().rfind(can_run).map(|best| part(best.name()));
        words.address(
            offset_of!(Image, code) + index * WORD,
            best.as_deref().unwrap_or("null"),
        );
    }
    words.number(
        offset_of!(Image, whole_groups),
        kernel.is_cooperative().into(),
    );
    words.address(
        offset_of!(Image, offload),
        offload.as_deref().unwrap_or("null"),
    );
    let list = sites(module, &placement.stem, &placement.sites);
    words.list(offset_of!(Image, sites), &list, placement.sites.len());
    let (mut images, list) = (
        Words::default(),
        global(&format!("{}.folds", placement.stem)),
    );
    for (index, fold) in folds.iter().enumerate() {
        images.address(index * WORD, &global(&fold.symbol));
    }
    images.define(module, &list, "private", folds.len() * WORD);
    words.list(offset_of!(Image, folds), &list, folds.len());
    let mut size = size_of::<Image>();
    if let Some(summary) = summaries::anchor(module, placement) {
        words.address(size, &summary);
        size += WORD;
    }
    words.define(module, &global(&placement.symbol), "", size);
}

/// Returns the name of the list.
pub fn sites(module: &mut Module, owner: &str, sites: &[Site]) -> String {
    let mut words = Words::default();
    for (index, site) in sites.iter().enumerate() {
        let start = index * size_of::<abi::Site>();
        words.number(start + offset_of!(abi::Site, kind), site.kind as usize);
        let location = (offset_of!(abi::Site, location), &site.location);
        for (offset, text) in [location, (offset_of!(abi::Site, message), &site.message)] {
            let name = format!("{owner}.site.{index}.{offset}");
            words.bytes(module, start + offset, &name, text.as_bytes());
        }
    }
    let name = global(&format!("{owner}.sites"));
    words.define(
        module,
        &name,
        "private",
        sites.len() * size_of::<abi::Site>(),
    );
    name
}

pub fn tables(module: &mut Module, tables: &[Table]) {
    for (index, table) in tables.iter().enumerate() {
        let (mut fields, mut done) = (Vec::new(), 0);
        for pointer in &table.pointers {
            let target = module.table(pointer.table);
            fields.push(byte_array(&table.bytes[done..pointer.position]));
            fields.push((
                "ptr".into(),
                format!("getelementptr (i8, ptr {target}, i64 {})", pointer.offset),
            ));
            done = pointer.position + WORD;
        }
        fields.push(byte_array(&table.bytes[done..]));
        let types: Vec<_> = fields.iter().map(|(ty, _)| ty.as_str()).collect();
        let values: Vec<_> = fields
            .iter()
            .map(|(ty, value)| format!("{ty} {value}"))
            .collect();
        let (name, types, values) = (module.table(index), types.join(", "), values.join(", "));
        module.constant(Constant {
            name: &name,
            linkage: "internal",
            contents: (format!("<{{{types}}}>"), format!("<{{{values}}}>")),
            align: table.align,
            has_pointers: !table.pointers.is_empty(),
        });
    }
}

/// A kernel as the front end made it for other devices.
pub struct Offloaded<'a> {
    pub kernel: &'a Kernel,
    pub placement: &'a Placement,
    pub tables: &'a [u8],
}

impl Offloaded<'_> {
    /// Returns the name of its [`Offload`].
    pub(super) fn define(&self, module: &mut Module) -> String {
        let stem = format!("{}.offload", self.placement.stem);
        let own = &self.placement.sites;
        let code = module.import(global(&symbol_of(&self.kernel.signature, OFFLOAD)));
        let mut words = Words::default();
        words.address(offset_of!(Offload, code), &code);
        let list = sites(module, &stem, own);
        words.list(offset_of!(Offload, sites), &list, own.len());
        let tables = format!("{stem}.tables");
        words.bytes(module, offset_of!(Offload, tables), &tables, self.tables);
        words.define(module, &global(&stem), "private", size_of::<Offload>());
        global(&stem)
    }
}
