//! `cargo precast show`.

mod assembly;
mod ir;
mod listing;
mod module;

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::args::{Body, Format, Show, Stage, spelling};
use crate::kernels::{self, Built};
use crate::{cargo, select};

pub fn run(args: &Show) -> Result<String> {
    let (stage, is_device) = (args.stage, args.variant.is_device());
    ensure!(
        !is_device || stage == Stage::Asm,
        "SPIR-V and PTX have only the stage `asm`"
    );
    let metadata = cargo::metadata(&args.build)?;
    let runs = match is_device {
        true => cargo::build(&args.build)?,
        false => cargo::build_keeping_stages(&args.build, &metadata)?,
    };
    let kernels = kernels::of_build(&runs, &metadata)?;
    let built = select::instance(&kernels, &args.kernel)?;
    let variant = args.variant.of(&built.kernel);

    let has_interior = match is_device {
        true => built.modules(variant, true)?[0].is_interior,
        false => built.file("interior.ir").exists(),
    };
    let body = spelling(if has_interior { args.body } else { Body::Edge });
    let text = match is_device {
        true => module::text(built, &built.modules(variant, args.body == Body::Interior)?)?,
        false => after_stage(built, stage, &built.variant(variant)?.name, &body)?,
    };

    // The early stages are the same for both bodies, or for all variants.
    let body = (!matches!(stage, Stage::Imported | Stage::Proof)).then_some(&*body);
    let is_shared = body.is_none() || matches!(stage, Stage::Split | Stage::Regions);
    let variant = (!is_shared).then_some(variant);
    let (name, stage) = (&built.kernel.name, spelling(stage));
    Ok(match args.output.message_format {
        Format::Human => {
            let parts = [variant, body, Some(&stage)].into_iter().flatten();
            let parts = parts.collect::<Vec<_>>().join(", ");
            let note = match body {
                Some(_) if !has_interior => "; It has no interior, so the edge runs everywhere.\n",
                _ => "",
            };
            format!("; {name} ({parts})\n{note}{text}")
        }
        Format::Json => {
            let message = json!({
                "reason": "precast-code",
                "name": name,
                "stage": stage,
                "variant": variant,
                "body": body,
                "text": text,
            });
            format!("{message}\n")
        }
    })
}

fn after_stage(built: &Built, stage: Stage, variant: &str, body: &str) -> Result<String> {
    let function = format!(".{variant}.{body}");
    let missing = || {
        format!(
            "the build kept no function `{}{function}`",
            built.kernel.name
        )
    };
    let llvm = |extension| {
        let module = read(built, &format!("{variant}.{extension}"))?;
        llvm_function(&module, &function).with_context(missing)
    };
    match stage {
        Stage::Imported => own_ir(built, "imported"),
        Stage::Proof => own_ir(built, "proof"),
        Stage::Split => own_ir(built, body),
        Stage::Regions => regions(built, body),
        Stage::Vectorised => own_ir(built, &format!("{variant}.{body}")),
        Stage::Llvm => llvm("ll"),
        Stage::Optimised => llvm("opt.ll"),
        Stage::Asm => {
            let module = read(built, &format!("{variant}.s"))?;
            let lines = assembly::function(&module, &function).with_context(missing)?;
            Ok(listing::with_source(&lines, &built.sources))
        }
    }
}

fn own_ir(built: &Built, part: &str) -> Result<String> {
    let dump = read(built, &format!("{part}.ir"))?;
    Ok(listing::with_source(&ir::lines(&dump), &built.sources))
}

fn regions(built: &Built, body: &str) -> Result<String> {
    let exists = |part: &str| built.file(&format!("{body}.{part}.ir")).exists();
    ensure!(
        exists("skeleton"),
        "`{}` has no regions, as its items don't work together; see `--stage split`",
        built.kernel.name
    );
    let regions = (0..).map(|index| format!("region{index}"));
    let regions = regions.take_while(|part| exists(part));
    let parts = ["skeleton".into()].into_iter().chain(regions);
    let show = |part| {
        let text = own_ir(built, &format!("{body}.{part}"))?;
        Ok(format!("\n; {part}\n{text}"))
    };
    parts.map(show).collect()
}

/// The definition whose name ends in `ending`, without references to the line tables.
fn llvm_function(module: &str, ending: &str) -> Option<String> {
    let name_end = format!("{ending}\"(");
    let is_start = |line: &&str| line.starts_with("define ") && line.contains(&name_end);
    let mut lines = module.lines();
    let start = lines.find(is_start)?;
    let body = lines.take_while(|&line| line != "}").map(|line| {
        let (code, rest) = line.split_once(", !dbg !").unwrap_or((line, ""));
        format!("{code}{}\n", rest.trim_start_matches(char::is_numeric))
    });
    Some(format!("{start}\n{}}}\n", body.collect::<String>()))
}

fn read(built: &Built, ending: &str) -> Result<String> {
    let path = built.file(ending);
    fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}
