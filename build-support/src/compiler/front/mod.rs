//! The front end: from the bitcode of a crate and its dependencies to one function per kernel.

mod constants;
mod cooperation;
mod declarations;
mod flatten;
mod growth;
mod import;
mod link;
mod math;
mod messages;
mod panics;
mod references;
mod sources;
mod stand_ins;
mod unrolling;

use std::sync::Arc;

use super::error::{Error, Offence, Refusal};
use super::ir::{Kernel, Schedule, Unit};
use super::llvm::{Context, Frame};
use super::{Dumps, Input};
use constants::Tables;
use declarations::Entry;
use sources::Sources;

pub fn read(input: &Input, dumps: &Dumps, schedule: Schedule) -> Result<Unit, Error> {
    let context = Context::create();
    let sources = Sources::new(input);
    let mut linked =
        link::Linked::new(&context, input, schedule).map_err(Error::internal("link"))?;
    let mut entries = declarations::read(&linked.program, input.symbol_prefix, schedule)
        .ok_or("a declaration is malformed")
        .map_err(Error::internal("declarations"))?;
    linked
        .add_entries(&mut entries)
        .map_err(Error::internal("link"))?;
    let flatten = || flatten::run(&mut linked, &mut entries, &sources);
    let flattened = Error::catching("inline", None, flatten);
    let program = &linked.program;
    let with_dump = |error| dumps.attach_crate(error, || program.text());
    flattened.flatten().map_err(with_dump)?;
    let inlined = match schedule {
        Schedule::InOrder => "crate.inlined.ll",
        Schedule::Concurrent => "crate.concurrent.ll",
    };
    dumps
        .trace(inlined, || program.text())
        .map_err(Error::internal("inline"))?;
    let mut shared = import::Shared {
        sources: &sources,
        tables: Tables::default(),
        library: Arc::default(),
        schedule,
    };
    shared.library = Arc::new(math::read(program, &mut shared).map_err(Error::internal("math"))?);
    let (mut kernels, mut refusals) = (Vec::new(), Vec::new());
    let mut interfaces = Vec::new();
    for mut entry in entries {
        interfaces.push(std::mem::take(&mut entry.interface));
        let import = || import::kernel(program, &entry, &mut shared);
        let imported = Error::catching("import", Some(&entry.signature.name), import);
        let blame = |(offence, at)| (offence, sources::frames_near(entry.function(program), at));
        let imported = imported.map_err(with_dump)?.map_err(blame);
        match entry.refusal.take().map_or(imported, Err) {
            Ok((body, lines)) => kernels.push(Kernel {
                lines,
                signature: entry.signature,
                body: match schedule {
                    Schedule::InOrder => body,
                    Schedule::Concurrent => math::without_the_host(&body, &shared.library),
                },
                sites: entry.sites,
                library: shared.library.clone(),
            }),
            Err((offence, frames)) => refusals.push(refusal(&entry, offence, &frames, &sources)),
        }
    }
    if !refusals.is_empty() {
        return Err(Error::Refused(refusals));
    }
    let tables = shared.tables.finish();
    Ok(Unit {
        triple: linked.machine.triple(),
        kernels,
        interfaces,
        tables,
    })
}

fn refusal(entry: &Entry, offence: Offence, frames: &[Frame], sources: &Sources) -> Refusal {
    Refusal {
        kernel: entry.signature.name.clone(),
        offence,
        chain: sources.chain(frames),
    }
}

fn demangle(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}
