//! The compiler: from the device build's bitcode to native objects.
//!
//! [`front`] reads the kernels into our own [`ir`]. Each is [`split`] into an interior and an edge
//! body, which [`groups`] cuts into regions if its items work together. For each CPU variant, [`loops`] then runs the bodies over a tile with the help of
//! [`vectorise`], and [`cpu`] makes the objects.

mod analysis;
mod cpu;
mod dumps;
mod error;
mod front;
mod groups;
mod ir;
mod jobs;
mod kernel;
mod llvm;
mod loops;
mod manifest;
mod split;
mod transform;
mod vectorise;

use std::path::{Path, PathBuf};

use precast_abi::Variant;
use precast_abi::layouts::Layout;

use cpu::{Backend, Bodies};
use dumps::Dumps;
pub use dumps::KEEP_VARIABLE;
pub use error::Error;
use groups::Regions;
use ir::{Function, Op};
use kernel::Kernel;
use vectorise::{Body, Target};

pub struct Input<'a> {
    pub symbol_prefix: &'a str,
    pub target: &'a str,
    /// The kernel crate, then its dependencies, each before those that it depends on.
    pub rlibs: &'a [PathBuf],
    /// The target's `core`.
    pub core_rlib: &'a Path,
    /// One for each of `rlibs`.
    pub packages: &'a [SourcePackage],
    /// An empty folder.
    pub out_dir: &'a Path,
    pub jobs: usize,
}

pub struct SourcePackage {
    pub name: String,
    /// The folder of its `Cargo.toml`.
    pub root: PathBuf,
}

pub struct Output {
    pub objects: Vec<PathBuf>,
    /// Each kernel's symbol and the layouts of its parameters.
    pub kernels: Vec<(String, Vec<Layout>)>,
    pub manifest: PathBuf,
}

pub fn compile(input: &Input) -> Result<Output, Error> {
    let dumps = Dumps::new(input.out_dir);
    let backend = Backend {
        triple: input.target,
        symbol_prefix: input.symbol_prefix,
        folder: input.out_dir,
        keeps_text: dumps.keeps_all,
    };
    let unit = front::read(input, &dumps)?;
    let kernels = unit.kernels.iter().enumerate();
    let jobs: Vec<_> = kernels
        .map(|(index, kernel)| Job::new(index, kernel, &backend, &dumps))
        .collect();

    let prepared = jobs::map(&jobs, input.jobs, Job::prepare);
    let prepared: Vec<Prepared> = prepared.into_iter().collect::<Result<_, _>>()?;
    let pairs = jobs.iter().zip(&prepared);
    let variants: Vec<_> = pairs
        .flat_map(|pair| Variant::ALL.map(|variant| (pair, variant)))
        .collect();
    let built = jobs::map(&variants, input.jobs, |&((job, prepared), variant)| {
        job.build(prepared, variant)
    });
    let (mut objects, variants): (Vec<_>, Vec<_>) = built.into_iter().collect::<Result<_, _>>()?;
    if !unit.tables.is_empty() {
        objects.push(
            backend
                .tables(&unit.tables)
                .map_err(Error::internal("tables"))?,
        );
    }

    let (mut kernels, mut variants) = (Vec::new(), variants.into_iter());
    for mut prepared in prepared {
        prepared
            .report
            .variants
            .extend(variants.by_ref().take(Variant::ALL.len()));
        kernels.push(prepared.report);
        objects.push(prepared.image);
    }
    let manifest = input.out_dir.join("manifest.json");
    let json = serde_json::to_string_pretty(&manifest::Manifest { kernels });
    std::fs::write(&manifest, json.map_err(Error::internal("manifest"))?)
        .map_err(Error::internal("manifest"))?;
    let signatures = unit.kernels.into_iter().map(|kernel| kernel.signature);
    let kernels = signatures.map(|s| (s.symbol, s.params.iter().map(|p| p.layout).collect()));
    Ok(Output {
        objects,
        kernels: kernels.collect(),
        manifest,
    })
}

/// The stages of one kernel.
struct Job<'a> {
    kernel: &'a Kernel,
    /// How the names of its files start.
    stem: String,
    backend: &'a Backend<'a>,
    dumps: &'a Dumps<'a>,
}

/// A body, ready for its loops.
enum Items {
    Independent(Box<Body>),
    Together(Box<Regions>),
}

/// What all variants of a kernel share.
struct Prepared {
    interior: Option<Items>,
    edge: Items,
    shortcut: Function,
    image: PathBuf,
    report: manifest::Kernel,
}

impl<'a> Job<'a> {
    fn new(index: usize, kernel: &'a Kernel, backend: &'a Backend, dumps: &'a Dumps) -> Self {
        let path = kernel.signature.name.split('<').next().unwrap_or_default();
        let name = path.rsplit("::").next().unwrap_or_default().chars();
        let name: String = name
            .filter(|&c| c.is_ascii_alphanumeric() || c == '_')
            .take(64)
            .collect();
        let stem = format!("{name}-{index}");
        Self {
            kernel,
            stem,
            backend,
            dumps,
        }
    }

    fn stage<T>(
        &self,
        stage: &'static str,
        run: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, Error> {
        jobs::catching(run).map_err(|detail| Error::Internal {
            stage,
            kernel: Some(self.kernel.signature.name.clone()),
            detail,
            dump: self.dumps.keep(&self.stem, &self.kernel.body),
        })
    }

    fn prepare(&self) -> Result<Prepared, Error> {
        let (kernel, signature) = (self.kernel, &self.kernel.signature);
        let verified = |stage, f: Function| self.dumps.check(&self.stem, stage, &f).map(|()| f);
        let in_groups = kernel.is_cooperative();
        let body = self.stage("checks", || {
            let mut body =
                transform::fix_inclusive_steps(&transform::branches_to_checks(&kernel.body));
            if !in_groups {
                body = groups::without_runs(&body, signature);
            }
            verified("edge", body)
        })?;
        let mut split = self.stage("split", || Ok(split::split(&body, signature, in_groups)))?;
        let interior = self.stage("split", || {
            split
                .interior
                .take()
                .map(|f| verified("interior", f))
                .transpose()
        })?;
        let image = self.stage("image", || self.backend.image(&self.stem, kernel, &split))?;
        let checks = |f: &Function| {
            f.instructions()
                .filter(|&v| matches!(f[v].op, Op::Check { .. }))
                .count()
        };
        let report = manifest::Kernel {
            name: signature.name.clone(),
            symbol: signature.symbol.clone(),
            rank: signature.rank,
            group: signature.group.clone(),
            observes_groups: kernel.observes_groups(),
            checks: checks(&body),
            interior_checks: checks(interior.as_ref().unwrap_or(&body)),
            variants: Vec::new(),
        };
        self.stage("analysis", || {
            let analyse = |f: &Function, part: &str| {
                if !in_groups {
                    return Ok(Items::Independent(Body::new(f, signature, 1).into()));
                }
                let regions = groups::form(f, signature, part == "interior");
                self.dumps
                    .check(&self.stem, &format!("{part}.skeleton"), &regions.skeleton)?;
                for (index, region) in regions.regions.iter().enumerate() {
                    self.dumps
                        .check(&self.stem, &format!("{part}.region{index}"), &region.f)?;
                }
                Ok::<_, String>(Items::Together(regions.into()))
            };
            let interior = interior
                .as_ref()
                .map(|f| analyse(f, "interior"))
                .transpose()?;
            let edge = analyse(&body, "edge")?;
            Ok(Prepared {
                interior,
                edge,
                shortcut: split.shortcut,
                image,
                report,
            })
        })
    }

    fn build(
        &self,
        prepared: &Prepared,
        variant: Variant,
    ) -> Result<(PathBuf, manifest::Variant), Error> {
        let (signature, target) = (&self.kernel.signature, Target::of(variant));
        let form = |items: &Items, part: &str, hot: bool| {
            self.stage("vectorise", || {
                let formed = match items {
                    Items::Independent(body) => {
                        loops::tiles::form(&prepared.shortcut, body, signature, target, hot)
                    }
                    Items::Together(regions) => {
                        loops::groups::form(&prepared.shortcut, regions, signature, target, hot)
                    }
                };
                self.dumps
                    .check(&self.stem, &format!("{}.{part}", variant.name()), &formed.f)
                    .map(|()| formed)
            })
        };
        let interior = prepared
            .interior
            .as_ref()
            .map(|items| form(items, "interior", true))
            .transpose()?;
        let edge = form(&prepared.edge, "edge", interior.is_none())?;
        let bodies = Bodies { interior, edge };
        let object = self.stage("code generation", || {
            self.backend.code(&self.stem, signature, variant, &bodies)
        })?;
        let plan = bodies.plan();
        let report = manifest::Variant {
            name: variant.name(),
            vectorised: plan.scalar_reason.is_none(),
            lanes: plan.widest().width,
            vectors_in_flight: plan.widest().parts,
            scalar_reason: plan.scalar_reason.clone(),
        };
        Ok((object, report))
    }
}
