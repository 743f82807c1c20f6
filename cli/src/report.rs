//! `cargo precast report`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use precast_abi::manifest::{Location, Meeting, Region, Remark, RemarkKind};
use serde_json::json;

use crate::args::{Format, Report};
use crate::kernels::{self, Built};
use crate::sources::{SourceLine, Sources};
use crate::{cargo, select};

/// A smaller share of the work is not worth a change to the kernel.
const LEAST_PERCENT_TO_MEND: u32 = 10;

pub fn run(args: &Report) -> Result<String> {
    let metadata = cargo::metadata(&args.build)?;
    let kernels = kernels::of_build(&cargo::build(&args.build)?, &metadata)?;
    let chosen = match &args.kernel {
        Some(query) => select::instances(&kernels, query)?,
        None => Vec::from_iter(kernels.iter().filter(|built| !built.kernel.is_fold)),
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
        Meeting::Direct | Meeting::Leaving => {}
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
        let mut remarks = Vec::from_iter(&region.remarks);
        remarks.sort_by_key(|remark| Reverse(remark.percent));
        by_line(&mut out, sources, remarks.into_iter().map(Note::of))?;
    }
    if !kernel.kept.is_empty() {
        let bytes = counted(kernel.kept.iter().map(|kept| kept.bytes).sum(), "byte");
        writeln!(out, "  kept across barriers: {bytes} per item")?;
        let mut sums = BTreeMap::new();
        for kept in &kernel.kept {
            *sums.entry(&kept.location).or_default() += kept.bytes;
        }
        let kept = sums.into_iter().map(|(at, sum)| Note {
            at,
            text: counted(sum, "byte"),
            remedy: None,
        });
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

struct Note<'a> {
    at: &'a Option<Location>,
    text: String,
    remedy: Option<&'static str>,
}

impl<'a> Note<'a> {
    fn of(remark: &'a Remark) -> Self {
        let (noun, remedy) = describe(remark.kind);
        let share = match remark.percent {
            0 => "under 1".into(),
            percent => format!("about {percent}"),
        };
        Self {
            at: &remark.location,
            text: format!("{} ({share}% of the work)", counted(remark.count, noun)),
            remedy: (remark.percent >= LEAST_PERCENT_TO_MEND).then_some(remedy),
        }
    }
}

/// Writes each source line once, where its first note comes, with all that is said about it.
fn by_line<'a>(
    out: &mut String,
    sources: &Sources,
    notes: impl Iterator<Item = Note<'a>>,
) -> Result<()> {
    let mut rest = Vec::from_iter(notes);
    while let Some(&Note { at, .. }) = rest.first() {
        let notes = Vec::from_iter(rest.extract_if(.., |note| note.at == at));
        let said = Vec::from_iter(notes.iter().map(|note| &*note.text)).join(", ");
        match at.as_ref().map(|location| sources.line(location)) {
            None => writeln!(out, "    no source line: {said}")?,
            Some(SourceLine { position, text }) => {
                writeln!(out, "    {position}: {said}")?;
                if !text.is_empty() {
                    writeln!(out, "      | {text}")?;
                }
            }
        }
        for remedy in notes.iter().filter_map(|note| note.remedy) {
            writeln!(out, "      = try: {remedy}")?;
        }
    }
    Ok(())
}

/// A remark's name and its remedy.
fn describe(kind: RemarkKind) -> (&'static str, &'static str) {
    const LAST_AXIS: &str =
        "index a view's last axis with the last id, or keep each field in its own array";
    match kind {
        RemarkKind::Check => (
            "check",
            "index by ids, shapes and loop counters, which a launch can prove to be in bounds",
        ),
        RemarkKind::Gather => (
            "gather",
            "let neighbouring items touch neighbouring elements",
        ),
        RemarkKind::Scatter => (
            "scatter",
            "turn it round, so that each item loads what it needs and stores by its id",
        ),
        RemarkKind::StridedLoad => ("strided load", LAST_AXIS),
        RemarkKind::StridedStore => ("strided store", LAST_AXIS),
        RemarkKind::DivergentLoop => (
            "divergent loop",
            "give the loop a bound that all items share, or put items of like cost side by side",
        ),
        RemarkKind::LaneByLane => (
            "lane-by-lane operation",
            "reduce in the group before an atomic; divide 32-bit integers, or by what all items share",
        ),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
