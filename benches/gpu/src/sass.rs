//! Counts the instructions and registers of each row's machine code, beside its twin's.
//!
//! What is counted is one round of the hot loop, or else the shortest way to store a result and exit, which leaves out the rare paths of both.

use std::collections::{HashSet, VecDeque};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use precast_abi::manifest::Manifest;

use crate::race::geometric_mean;
use crate::rows::Row;

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("can't run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} fails: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Its instructions and labels, and its registers.
fn disassemble(ptx: &Path, entry: &str, cubin: &Path) -> Result<(Vec<String>, usize)> {
    let architecture = std::env::var("PRECAST_CUDA_ARCH").unwrap_or("sm_90".into());
    let mut assembler = Command::new("ptxas");
    assembler
        .args(["-v", "-arch", &architecture, "-e", entry, "-o"])
        .args([cubin, ptx]);
    let log = assembler.output().context("can't run ptxas")?.stderr;
    let log = String::from_utf8_lossy(&log);
    let registers = log
        .split("Used ")
        .nth(1)
        .and_then(|rest| rest.split(' ').next()?.parse().ok());
    let registers = registers.with_context(|| format!("ptxas fails: {log}"))?;
    let text = output(Command::new("nvdisasm").arg("-c").arg(cubin))?;
    std::fs::write(cubin.with_extension("sass"), &text)?;
    let line = |line: &str| match line.split_once("*/") {
        Some((_, instruction)) => Some(instruction.trim().to_owned()),
        None => line.starts_with(".L").then(|| line.to_owned()),
    };
    Ok((text.lines().filter_map(line).collect(), registers))
}

/// Where a branch leads.
fn target(lines: &[String], line: &str) -> Option<usize> {
    let label = line
        .split_once("BRA")?
        .1
        .split_once('(')?
        .1
        .split_once(')')?
        .0;
    lines
        .iter()
        .position(|line| line.strip_suffix(':') == Some(label))
}

fn shortest_way(lines: &[String]) -> Option<usize> {
    let (mut open, mut seen) = (VecDeque::from([(0, false, 0)]), HashSet::new());
    while let Some((at, has_stored, steps)) = open.pop_front() {
        // Only the report of a failure compares and exchanges.
        let Some(line) = lines
            .get(at)
            .filter(|line| !line.contains(".CAS") && !line.contains("CALL"))
        else {
            continue;
        };
        if !seen.insert((at, has_stored)) {
            continue;
        }
        let has_stored = has_stored
            || ["STG", "RED", "ATOMG"]
                .iter()
                .any(|store| line.contains(store));
        if line.ends_with(':') {
            open.push_front((at + 1, has_stored, steps));
        } else if line.contains("EXIT") && has_stored {
            return Some(steps + 1);
        } else {
            let goes_on = !line.starts_with("EXIT") && !line.starts_with("BRA `");
            let next = goes_on
                .then_some(at + 1)
                .into_iter()
                .chain(target(lines, line));
            open.extend(next.map(|next| (next, has_stored, steps + 1)));
        }
    }
    None
}

fn count(lines: &[String], marker: Option<&str>) -> Option<f64> {
    let Some(marker) = marker else {
        return Some(shortest_way(lines)? as f64);
    };
    let len = |lines: &[String]| lines.iter().filter(|line| !line.ends_with(':')).count();
    let closed_loop = |end: usize| Some(&lines[target(&lines[..end], &lines[end])?..=end]);
    let markers = |lines: &[String]| {
        lines
            .iter()
            .filter(|line| line.split(' ').any(|word| word.starts_with(marker)))
            .count()
    };
    let hot = (0..lines.len())
        .filter_map(closed_loop)
        .max_by_key(|lines| markers(lines))?;
    Some(len(hot) as f64 / markers(hot) as f64)
}

pub fn compare(twins: &Path, rows: &[Row]) -> Result<()> {
    let path = Path::new(precast_gpu_bench::MANIFEST);
    let manifest: Manifest = serde_json::from_slice(&std::fs::read(path)?)?;
    println!(
        "{:24}{:>24}{:>24}",
        "Precast, twin, ratio", "instructions", "registers"
    );
    let mut ratios = [Vec::new(), Vec::new()];
    for row in rows {
        let ([own, twin], folder) = (row.kernels, twins.join("sass"));
        let kernel = manifest
            .kernels
            .iter()
            .find(|kernel| kernel.name.rsplit("::").next() == Some(own));
        let mut modules = kernel.iter().flat_map(|kernel| &kernel.offload.modules);
        let module = modules
            .find(|module| module.device == "cuda" && module.is_interior)
            .context("it has no PTX")?;
        std::fs::create_dir_all(&folder)?;
        let measure = |ptx: &Path, entry: &str| -> Result<[f64; 2]> {
            let (lines, registers) = disassemble(ptx, entry, &folder.join(entry))?;
            Ok([
                count(&lines, row.marker).with_context(|| format!("{entry} has no hot part"))?,
                registers as f64,
            ])
        };
        let own = measure(
            &path.with_file_name(&module.file),
            &format!("precast_{own}_interior"),
        )?;
        let twin = measure(&twins.join("twins.ptx"), twin)?;
        print!("{:24}", row.name);
        for ((own, twin), ratios) in own.into_iter().zip(twin).zip(&mut ratios) {
            print!("{own:10.1}{twin:8.1}{:6.2}", own / twin);
            ratios.push(own / twin);
        }
        println!();
    }
    let [instructions, registers] = ratios.map(|ratios| geometric_mean(&ratios));
    println!(
        "{:24}{instructions:24.2}{registers:24.2}\n",
        "geometric mean"
    );
    Ok(())
}
