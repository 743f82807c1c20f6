//! Sets up the contestants, and runs the selected sections.

use std::fs;

use anyhow::{Context, Result, ensure};
use precast::Device;

use crate::contest::Contest;
use crate::fresh::SETS;
use crate::ispc::Ispc;
use crate::options::{LATENCY, Options, PADDING, SAFETY, SUITE_ROWS};
use crate::peers::{Driver, ISPC, Peer, SUITE};
use crate::record::{Kind, Run, Section, Setup};
use crate::report::{print_section, print_setup};
use crate::row::{Row, Set};
use crate::timing::Sampling;
use crate::{algorithms, cliffs, compare, latency, padding, programs, safety};

/// A run that can't be compared with `baseline` is refused before it starts.
pub fn run(options: &Options, threads: usize, baseline: Option<&Run>) -> Result<Run> {
    let cliffs = options.matching_rows(&cliffs::SET);
    ensure!(
        cliffs.is_empty() || threads == 1,
        "the cliffs need --threads 1, because some references are plain loops"
    );
    let sampling = options.sampling();
    let contest = set_up(options, threads, sampling)?;
    let setup = describe(&contest)?;
    if let Some(baseline) = baseline {
        compare::check_setup(&baseline.setup, &setup)?;
    }
    print_setup(&setup);
    if options.spirv {
        return Ok(Run::new(setup, run_spirv(options, contest)?));
    }

    let mut sections = Vec::new();
    sections.extend(run_rows(
        &contest,
        SUITE_ROWS,
        Kind::Suite,
        &options.suite_rows(),
    )?);
    for (sets, kind) in [(SETS, Kind::Fresh), (programs::SETS, Kind::Programs)] {
        for set in sets {
            sections.extend(run_rows(&contest, set.name, kind, &options.rows_of(set))?);
        }
    }
    for (set, rows) in options.workloads() {
        let rows = rows.iter().map(|row| row.measure(&contest));
        sections.push(print_section(set.name, Kind::Interfaces, rows)?);
    }
    sections.extend(run_rows(&contest, cliffs::SET.name, Kind::Cliffs, &cliffs)?);
    let rows = options.matching_rows(&algorithms::SET);
    sections.extend(run_rows(
        &contest,
        algorithms::SET.name,
        Kind::Algorithms,
        &rows,
    )?);
    if options.selects(LATENCY) {
        let rows = latency::measure(&contest, sampling).context(LATENCY)?;
        sections.push(print_section(LATENCY, Kind::Latency, rows.map(Ok))?);
    }
    if options.selects(SAFETY) {
        let rows = safety::rows();
        sections.extend(run_rows(&contest, SAFETY, Kind::Safety, &rows).context(SAFETY)?);
    }
    if options.selects(PADDING) {
        let rows = padding::measure(&contest).context(PADDING)?;
        sections.push(print_section(
            PADDING,
            Kind::Padding,
            rows.into_iter().map(Ok),
        )?);
    }
    Ok(Run::new(setup, sections))
}

/// A section for each runtime, in which both contestants use that runtime.
fn run_spirv(options: &Options, contest: Contest) -> Result<Vec<Section>> {
    let fresh = SETS.iter().flat_map(|set| options.rows_of(set));
    let rows: Vec<_> = options.suite_rows().into_iter().chain(fresh).collect();
    let mut sections = Vec::new();
    let peers = contest.peers.into_iter();
    for peer in peers.filter(|peer| peer.driver != Driver::PoclBasic) {
        let name = format!("SPIR-V on {}", peer.driver.name());
        let same = format!("{}: {}", peer.driver.platform(), peer.device.name()?.trim());
        let device = Device::all().into_iter().find(|info| info.name == same);
        let contest = Contest {
            device: device
                .context("--spirv needs `--features opencl`")?
                .open()?,
            peers: vec![peer],
            ispc: None,
            sampling: contest.sampling,
        };
        sections.extend(run_rows(&contest, &name, Kind::Offload, &rows)?);
    }
    Ok(sections)
}

fn set_up(options: &Options, threads: usize, sampling: Sampling) -> Result<Contest> {
    let is_wanted = |set: &Set| !options.rows_of(set).is_empty();
    let sets = SETS.iter().filter(|set| is_wanted(set));
    let of_workloads = options.workloads().into_iter().map(|(set, _)| set);
    let twins: Vec<_> = sets.chain(of_workloads).map(|set| set.twins).collect();
    let has_twins =
        !twins.is_empty() || !options.suite_rows().is_empty() || options.selects(LATENCY);
    let drivers = if has_twins && !options.no_peers {
        Driver::for_threads(threads)
    } else {
        &[]
    };
    let source = SUITE.to_owned() + &twins.concat();
    let peers = drivers
        .iter()
        .map(|&driver| Peer::load(driver, threads, &source));
    let peers = peers.collect::<Result<_>>()?;
    let needs_ispc = !options.no_peers && programs::SETS.iter().any(is_wanted);
    // The caller works too, as it does in Precast's pool.
    let rayon = rayon::ThreadPoolBuilder::new().num_threads(threads);
    rayon.use_current_thread().build_global()?;
    Ok(Contest {
        device: Device::cpu_with_threads(threads),
        peers,
        ispc: needs_ispc.then(Ispc::find).transpose()?,
        sampling: Some(sampling),
    })
}

fn describe(
    Contest {
        device,
        peers,
        ispc,
        ..
    }: &Contest,
) -> Result<Setup> {
    let version = |peer: &Peer| {
        Ok(format!(
            "{} {}",
            peer.driver.name(),
            peer.device.driver_version()?
        ))
    };
    let ispc = ispc
        .iter()
        .map(|ispc| Ok(format!("{ISPC} {}", ispc.version)));
    Ok(Setup {
        processor: processor().unwrap_or_else(|| "an unknown processor".to_owned()),
        variant: device.variant().unwrap_or("no variant").to_owned(),
        threads: device.threads(),
        peers: peers
            .iter()
            .map(version)
            .chain(ispc)
            .collect::<Result<_>>()?,
    })
}

fn processor() -> Option<String> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

/// Without rows there is no section.
fn run_rows(contest: &Contest, name: &str, kind: Kind, rows: &[Row]) -> Result<Option<Section>> {
    if rows.is_empty() {
        return Ok(None);
    }
    print_section(name, kind, rows.iter().map(|row| row.measure(contest))).map(Some)
}
