//! A kernel's objects for the CPU.

use precast_abi::{Variant, manifest};

use super::{Compiled, Job, Split, checks_in};
use crate::compiler::backend::cpu::Bodies;
use crate::compiler::ir::{Kernel, Schedule};
use crate::compiler::pipeline::{self, Body};
use crate::compiler::{Error, threads};

/// What all variants of a kernel share.
struct Prepared {
    split: Split,
    /// It lacks the variants.
    report: manifest::Kernel,
    proof: Vec<u8>,
}

/// Runs the jobs together, so that even one kernel's variants keep several threads busy.
pub fn compile(jobs: &[&Job], threads: usize) -> Result<Vec<Compiled<manifest::Kernel>>, Error> {
    let variants = jobs.first().map_or(&[][..], |job| job.backend.variants);
    let prepared: Vec<_> = threads::try_map(jobs, threads, |job| prepare(job))?;
    let each = jobs
        .iter()
        .zip(&prepared)
        .flat_map(|own| variants.iter().map(move |&variant| (own, variant)));
    let built: Vec<_> = threads::try_map(
        &Vec::from_iter(each),
        threads,
        |&((job, prepared), variant)| build(job, &prepared.split, variant),
    )?;
    let mut built = built.into_iter();
    let finish = |Prepared {
                      mut report, proof, ..
                  }| {
        let mut files: Vec<_>;
        (files, report.variants) = built.by_ref().take(variants.len()).unzip();
        files.push(proof);
        Compiled { report, files }
    };
    Ok(prepared.into_iter().map(finish).collect())
}

fn prepare(job: &Job) -> Result<Prepared, Error> {
    let (kernel @ Kernel { signature, .. }, mut split) =
        (job.kernel, job.split(Schedule::InOrder)?);
    let Split {
        edge,
        interior,
        proof,
    } = &mut split;
    job.show("imported", &kernel.body)?;
    job.show("proof", proof)?;
    let work = edge.work.as_ref().expect("it is estimated");
    let proof = job.stage("proof", || {
        job.backend.proof(job.stem, &edge.signature, [proof, work])
    })?;
    let [checks, interior_checks] =
        [&*edge, interior.as_ref().unwrap_or(edge)].map(|own| checks_in(&own.f));
    for (name, body) in [("interior", interior.as_mut()), ("edge", Some(edge))] {
        let Some(body) = body else { continue };
        job.show(name, &body.f)?;
        job.run(&pipeline::BODY, body)?;
        if body.is_cooperative {
            job.show(&format!("{name}.skeleton"), &body.f)?;
        }
        for (index, region) in body.group.regions.iter().enumerate() {
            job.show(&format!("{name}.region{index}"), &region.f)?;
        }
    }
    let kept = interior.iter().flat_map(|body| &body.group.kept);
    let kept = kept.map(|&(bytes, line)| manifest::Kept {
        bytes,
        location: kernel.lines.location(line),
    });
    let report = manifest::Kernel {
        name: signature.name.clone(),
        symbol: signature.symbol.clone(),
        stem: job.stem.into(),
        is_fold: false,
        rank: signature.rank,
        group: signature.group.clone(),
        observes_groups: kernel.observes_groups(),
        checks,
        interior_checks,
        kept: kept.collect(),
        variants: Vec::new(),
        offload: manifest::Offload::default(),
    };
    Ok(Prepared {
        split,
        report,
        proof,
    })
}

fn build(
    job: &Job,
    split: &Split,
    variant: Variant,
) -> Result<(Vec<u8>, manifest::Variant), Error> {
    let form = |name: &str, body: &Body, stays_scalar| {
        let mut body = Body {
            variant,
            stays_scalar,
            ..body.clone()
        };
        body.options.forced_parts = job.switches.forced_parts;
        job.run(&pipeline::VARIANT, &mut body)?;
        job.show(&format!("{}.{name}", variant.name()), &body.f)
            .map(|()| body)
    };
    let interior = split
        .interior
        .as_ref()
        .map(|body| form("interior", body, false))
        .transpose()?;
    // LLVM vectorises an item's own loops only in an object that has no vectors of ours.
    let stays_scalar = interior.as_ref().is_some_and(|body| !body.f.has_vectors());
    let (edge, lines) = (form("edge", &split.edge, stays_scalar)?, &job.kernel.lines);
    let hot = interior
        .as_ref()
        .unwrap_or(&edge)
        .outcome
        .as_ref()
        .expect("the loops are formed");
    let bodies = Bodies {
        interior: interior.as_ref().map(|body| &body.f),
        edge: &edge.f,
        hot,
    };
    let (object, code_bytes) = job.stage("code generation", || {
        job.backend
            .code(job.stem, &edge.signature, lines, variant, &bodies)
    })?;
    let report = manifest::Variant {
        name: variant.name().into(),
        code_bytes,
        vectorised: hot.plan.scalar_reason.is_none(),
        lanes: hot.plan.widest().width,
        scalar_reason: hot.plan.scalar_reason.clone(),
        regions: hot.remarks.iter().map(|own| own.report(lines)).collect(),
    };
    Ok((object, report))
}
