//! `cargo precast report`.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use precast_abi::manifest::{Location, Meeting, Region, RemarkKind};
use serde_json::json;

use crate::args::{Format, Report};
use crate::kernels::{self, Built};
use crate::sources::{SourceLine, Sources};
use crate::{cargo, select};

pub fn run(args: &Report) -> Result<String> {
    let metadata = cargo::metadata(&args.build)?;
    let kernels = kernels::of_build(&cargo::build(&args.build)?, &metadata)?;
    let chosen = match &args.kernel {
        Some(query) => select::instances(&kernels, query)?,
        None => kernels.iter().collect(),
    };
    let (describe, separator): (fn(&Built, &str) -> Result<String>, _) =
        match args.output.message_format {
            Format::Human if args.variant.is_device() => (device_text, "\n"),
            Format::Human => (text, "\n"),
            Format::Json => (message, ""),
        };
    let reports = chosen
        .iter()
        .map(|built| describe(built, args.variant.of(&built.kernel)));
    Ok(reports.collect::<Result<Vec<_>>>()?.join(separator))
}

fn message(built: &Built, variant: &str) -> Result<String> {
    let mut kernel = built.kernel.clone();
    kernel.variants.retain(|other| other.name == variant);
    kernel
        .offload
        .modules
        .retain(|module| module.device == variant);
    let message = json!({
        "reason": "precast-report",
        "package_id": built.package.id,
        "manifest_path": built.package.manifest_path,
        "kernel": kernel,
    });
    Ok(format!("{message}\n"))
}

fn device_text(built: &Built, device: &str) -> Result<String> {
    let name = &built.kernel.name;
    if let Some(refusal) = &built.kernel.offload.refusal {
        return Ok(format!("{name} ({device})\n  can't run: {refusal}\n"));
    }
    let module = built.modules(device, true)?[0];
    let mut out = format!(
        "{name} ({device}, {})\n",
        counted(module.code_bytes, "byte")
    );
    writeln!(out, "  checks left in the hot body: {}", module.checks)?;
    if let Some(width) = module.sub_group {
        writeln!(out, "  uses the device's sub-groups of {width}")?;
    }
    match module.meeting {
        Meeting::Direct => {}
        Meeting::Following => {
            writeln!(out, "  items that have ended follow the others to barriers")?
        }
        Meeting::Comparing => writeln!(out, "  items compare where they wait, at each barrier")?,
    }
    Ok(out)
}

fn text(built: &Built, variant: &str) -> Result<String> {
    let variant = built.variant(variant)?;
    let Built {
        kernel, sources, ..
    } = built;
    let mut out = format!(
        "{} ({}, {})\n",
        kernel.name,
        variant.name,
        counted(variant.code_bytes, "byte")
    );
    let (left, all) = (kernel.interior_checks, kernel.checks);
    writeln!(out, "  checks left in the hot body: {left} of {all}")?;
    for (index, region) in variant.regions.iter().enumerate() {
        let title = match (&variant.regions[..], &region.location) {
            ([_], _) => "body".into(),
            (_, None) => format!("region {index}"),
            (_, Some(start)) => format!("region {index} ({})", sources.line(start).position),
        };
        writeln!(out, "  {title}: {}", vectorisation(region))?;
        let remarks = region.remarks.iter();
        let remarks = remarks.map(|r| (&r.location, counted(r.count, noun(r.kind))));
        by_line(&mut out, sources, remarks)?;
    }
    if !kernel.kept.is_empty() {
        let bytes = counted(kernel.kept.iter().map(|kept| kept.bytes).sum(), "byte");
        writeln!(out, "  kept across barriers: {bytes} per item")?;
        let mut sums = BTreeMap::new();
        for kept in &kernel.kept {
            *sums.entry(&kept.location).or_default() += kept.bytes;
        }
        let kept = sums.into_iter().map(|(at, sum)| (at, counted(sum, "byte")));
        by_line(&mut out, sources, kept)?;
    }
    Ok(out)
}

fn vectorisation(region: &Region) -> String {
    match &region.scalar_reason {
        Some(reason) => format!("scalar, as {reason}"),
        None => format!(
            "{}, {} in flight",
            counted(region.lanes, "lane"),
            counted(region.vectors_in_flight, "vector")
        ),
    }
}

/// Writes each source line once, with all that is said about it.
fn by_line<'a>(
    out: &mut String,
    sources: &Sources,
    notes: impl Iterator<Item = (&'a Option<Location>, String)>,
) -> Result<()> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for (location, note) in notes {
        lines.entry(location).or_default().push(note);
    }
    for (location, notes) in lines {
        let notes = notes.join(", ");
        let Some(location) = location else {
            writeln!(out, "    no source line: {notes}")?;
            continue;
        };
        let SourceLine { position, text } = sources.line(location);
        writeln!(out, "    {position}: {notes}")?;
        if !text.is_empty() {
            writeln!(out, "      | {text}")?;
        }
    }
    Ok(())
}

fn noun(kind: RemarkKind) -> &'static str {
    match kind {
        RemarkKind::Check => "check",
        RemarkKind::Gather => "gather",
        RemarkKind::Scatter => "scatter",
        RemarkKind::StridedLoad => "strided load",
        RemarkKind::StridedStore => "strided store",
        RemarkKind::DivergentLoop => "divergent loop",
        RemarkKind::LaneByLane => "lane-by-lane operation",
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
