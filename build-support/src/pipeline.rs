//! The steps of a build script's run.

use crate::error::{Context, Error, Result, utf8};
use crate::inner::{self, Bitcode, Outcome};
use crate::options::{Build, Cfg};
use crate::outer::directives;
use crate::outer::manifest::Package;
use crate::outer::script::{DOCS_VARIABLE, RUNTIME_PACKAGE, Runtime, Script};
use crate::stage::{self, Identity};
use crate::{compiler, link};
use precast_abi::Variant;
use precast_abi::env::{self, Stage};
use precast_toolchain::{LLVM_OVERRIDE, Llvm};
use std::fs;
use std::path::Path;

pub fn run(options: &Build) -> Result<()> {
    let script = Script::from_env()?;
    let package = Package::read(&script.manifest_path)?;
    directives::watch_file(&script.manifest_path)?;
    apply_options(options)?;

    let (runtime_key, _) = package.dependency_on(RUNTIME_PACKAGE).ok_or_else(|| {
        Error::new(format!(
            "a kernel crate must depend on `{RUNTIME_PACKAGE}`\n\
             add it to [dependencies] in {}",
            script.manifest_path.display()
        ))
    })?;
    let Some(runtime) = Runtime::from_env()? else {
        // It is optional or for other targets, so this build has no kernels.
        return Ok(());
    };
    let identity = Identity::new(&script, runtime_key);
    if script.in_inner_build {
        return announce(&identity, Stage::Device, []);
    }
    directives::watch_variable(DOCS_VARIABLE)?;
    if script.on_docs_rs {
        return announce_unbuilt(&identity, "kernels are not compiled on docs.rs");
    }
    let variants = options.variants_for(script.baseline()?)?;
    directives::watch_variable(LLVM_OVERRIDE)?;
    Llvm::load(script.rustc.as_os_str()).map_err(Error::new)?;

    let request = inner::Request {
        options,
        script: &script,
        package: &package,
        runtime: &runtime,
        identity: &identity,
    };
    match inner::build(&request)? {
        Outcome::Built(bitcode) => {
            let output = compile(&script, &runtime, &identity, &variants, bitcode)?;
            let folder = script.out_dir.join("precast");
            link::archive(&output.objects, &folder, &identity.symbol_prefix)?;
            link::announce(&folder, &identity.symbol_prefix)?;
            let layouts = link::write_layouts(&output, &script.out_dir)?;
            let paths = [
                (env::LAYOUTS, utf8(&layouts)?),
                (stage::MANIFEST, utf8(&output.manifest)?),
            ];
            announce(&identity, Stage::Host, paths)
        }
        Outcome::Rejected { reason } => announce_unbuilt(&identity, &reason),
    }
}

fn apply_options(options: &Build) -> Result<()> {
    directives::declare_cfg(&Cfg {
        name: inner::DEVICE_CFG.into(),
        value: None,
    })?;
    for cfg in &options.cfgs {
        directives::declare_cfg(cfg)?;
        directives::set_cfg(cfg)?;
    }
    let mut variables = options.variables.iter();
    variables.try_for_each(|(name, value)| directives::set_variable(name, value))
}

fn compile(
    script: &Script,
    runtime: &Runtime,
    identity: &Identity,
    variants: &[Variant],
    bitcode: Bitcode,
) -> Result<compiler::Output> {
    let out_dir = script.out_dir.join("precast");
    make_empty(&out_dir)?;
    directives::watch_variable(precast_abi::manifest::KEEP_VARIABLE)?;
    compiler::compile(&compiler::Input {
        symbol_prefix: &identity.symbol_prefix,
        variants,
        rlibs: &bitcode.rlibs,
        core_rlib: &bitcode.core_rlib,
        packages: &bitcode.packages,
        out_dir: &out_dir,
        cache_dir: &script.out_dir.join("precast-cache"),
        languages: &runtime.languages,
        jobs: script.jobs,
        debug: script.debug,
    })
    .map_err(Error::new)
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).cannot("clear", folder)?;
    }
    fs::create_dir(folder).cannot("create", folder)
}

fn announce<'a>(
    identity: &'a Identity,
    stage: Stage,
    more: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Result<()> {
    let mut variables = identity.variables(stage).chain(more);
    variables.try_for_each(|(name, value)| directives::set_variable(name, value))
}

fn announce_unbuilt(identity: &Identity, reason: &str) -> Result<()> {
    announce(identity, Stage::Unbuilt, [(env::UNBUILT_REASON, reason)])
}
