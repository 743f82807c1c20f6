//! `cargo precast list`.

use std::fmt::Write;

use anyhow::Result;
use precast_abi::manifest::Summary;
use serde_json::json;

use crate::args::{Format, List, all_variants};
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
    let is_built = |variant: &&str| summaries.iter().any(|s| code_bytes(s, variant).is_some());
    let variants = Vec::from_iter(all_variants().filter(is_built));
    let cells = |cell: &dyn Fn(&str) -> String| -> String {
        variants
            .iter()
            .map(|variant| format!("{:>11}", cell(variant)))
            .collect()
    };
    let mut rows = vec![("bytes of code", cells(&str::to_owned))];
    for summary in summaries {
        let size = |variant: &str| {
            code_bytes(summary, variant).map_or("-".into(), |bytes| bytes.to_string())
        };
        rows.push((&summary.name, cells(&size)));
    }
    let total = |variant: &str| {
        let sizes = summaries.iter().filter_map(|s| code_bytes(s, variant));
        sizes.sum::<usize>().to_string()
    };
    rows.push(("total", cells(&total)));

    let widths = rows.iter().map(|(name, _)| name.chars().count());
    let width = widths.max().unwrap_or_default();
    let mut out = String::new();
    for (name, cells) in rows {
        writeln!(out, "{name:width$}{cells}")?;
    }
    Ok(out)
}

fn code_bytes(summary: &Summary, variant: &str) -> Option<usize> {
    let found = summary.variants.iter().find(|(name, _)| name == variant);
    found.map(|&(_, bytes)| bytes)
}
