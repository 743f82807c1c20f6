//! `cargo precast list`.

use std::fmt::Write;

use anyhow::Result;
use precast_abi::Variant;
use precast_abi::manifest::Summary;
use serde_json::json;

use crate::args::{Format, List};
use crate::{binary, cargo, kernels};

pub fn run(args: &List) -> Result<String> {
    let summaries = match &args.binary {
        Some(path) => binary::summaries(path)?,
        None => {
            let metadata = cargo::metadata(&args.build)?;
            let kernels = kernels::of_build(&cargo::build(&args.build)?, &metadata)?;
            kernels.iter().map(|built| built.kernel.summary()).collect()
        }
    };
    match args.output.message_format {
        Format::Human => table(&summaries),
        Format::Json => Ok(summaries.iter().map(message).collect()),
    }
}

fn message(Summary { name, variants }: &Summary) -> String {
    let variants = variants.iter();
    let variants = variants.map(|(name, bytes)| json!({ "name": name, "code_bytes": bytes }));
    let variants: Vec<_> = variants.collect();
    let message = json!({ "reason": "precast-kernel", "name": name, "variants": variants });
    format!("{message}\n")
}

fn table(summaries: &[Summary]) -> Result<String> {
    let variants = Variant::ALL.map(Variant::name);
    let mut rows = vec![("bytes of code", variants.map(String::from))];
    let cell = |bytes: Option<usize>| bytes.map_or("-".into(), |bytes| bytes.to_string());
    for summary in summaries {
        rows.push((
            &summary.name,
            variants.map(|v| cell(code_bytes(summary, v))),
        ));
    }
    let total = |variant| {
        summaries
            .iter()
            .filter_map(|s| code_bytes(s, variant))
            .sum()
    };
    rows.push(("total", variants.map(|v| cell(Some(total(v))))));

    let widths = rows.iter().map(|(name, _)| name.chars().count());
    let width = widths.max().unwrap_or_default();
    let mut out = String::new();
    for (name, cells) in rows {
        let cells = cells.map(|cell| format!("{cell:>11}")).concat();
        writeln!(out, "{name:width$}{cells}")?;
    }
    Ok(out)
}

fn code_bytes(summary: &Summary, variant: &str) -> Option<usize> {
    let found = summary.variants.iter().find(|(name, _)| name == variant);
    found.map(|&(_, bytes)| bytes)
}
