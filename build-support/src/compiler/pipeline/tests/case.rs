//! One file test.

use std::path::{Path, PathBuf};

use precast_abi::Variant;
use std::sync::Arc;

use precast_abi::offload::Language;

use super::sections::{Section, Sections};
use crate::compiler::backend::device::{Division, Entry, Flavour};
use crate::compiler::ir::{self, Kernel, Lines, Schedule};
use crate::compiler::pipeline::{
    BODY, Body, DEVICE, INTERIOR, KERNEL, Subject, Switches, Table, VARIANT,
};
use crate::options::PASSES_VARIABLE;

const RULE: &str = "\n----\n";
const UNCHANGED: &str = "unchanged\n";

pub struct Case {
    path: PathBuf,
    input: String,
    expected: String,
}

impl Case {
    pub fn read(path: &Path) -> Self {
        let text = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let (input, expected) = text.split_once(RULE).unwrap_or((text.trim_end(), ""));
        Self {
            path: path.into(),
            input: input.into(),
            expected: expected.into(),
        }
    }

    /// The one that its folder is named for.
    pub fn pass(&self) -> &str {
        self.path.iter().nth_back(1).unwrap().to_str().unwrap()
    }

    pub fn fires(&self) -> bool {
        self.expected != UNCHANGED
    }

    pub fn check(&self) {
        let (actual, path) = (self.output(), self.path.display());
        assert!(
            actual == self.expected,
            "{path} gives\n\n{actual}\nin place of\n\n{}",
            self.expected
        );
    }

    pub fn bless(&mut self) {
        self.expected = self.output();
        std::fs::write(&self.path, [&self.input, RULE, &self.expected].concat()).unwrap();
    }

    /// The words of the line `// name: ...`.
    fn directive(&self, name: &str) -> Vec<&str> {
        let mut lines = self.input.lines();
        let rest = lines.find_map(|line| {
            line.strip_prefix("// ")?
                .strip_prefix(name)?
                .strip_prefix(':')
        });
        rest.unwrap_or_default().split_whitespace().collect()
    }

    /// The sections that come out differently without the pass.
    fn output(&self) -> String {
        let path = self.path.display();
        let [with, without] = [None, Some(self.pass())].map(|skipped| {
            self.run(skipped)
                .unwrap_or_else(|error| panic!("{path}: {error}"))
        });
        if with == without {
            return UNCHANGED.into();
        }
        let shown = self.directive("show");
        let [with, without] =
            [with, without].map(|all| Vec::from_iter(all.iter().map(|own| own.only(&shown))));
        let changed = with.iter().filter(|section| !without.contains(section));
        let text = String::from_iter(changed.map(Section::to_string));
        assert!(
            !text.is_empty(),
            "{path} shows nothing of what its pass changes"
        );
        text
    }

    fn run(&self, skipped: Option<&str>) -> Result<Vec<Section>, String> {
        let (signature, body) = ir::parse(&repeated(&self.input)?)?;
        let kernel = Kernel {
            signature,
            body,
            sites: Vec::new(),
            lines: Lines::default(),
            library: Arc::new(library_of_calls()),
        };
        let (mut body, mut language) = (Body::new(&kernel, Schedule::InOrder), None);
        body.variant = Variant::X86_64V3;
        let mut marks = Vec::new();
        for word in self.directive("for") {
            let named = Language::ALL.into_iter().find(|own| own.feature() == word);
            match (word, Variant::named(word)) {
                (_, Some(variant)) => body.variant = variant,
                ("edge", _) => body.is_hot = false,
                ("devices", _) => body.is_for_cpu = false,
                ("sub-groups" | "f64-division" | "soft-division" | "pocl", _) => marks.push(word),
                _ => language = Some(named.ok_or(format!("`{word}` is nothing to run for"))?),
            }
        }
        let Some(language) = language else {
            let tables = [
                ("KERNEL", KERNEL),
                ("INTERIOR", INTERIOR),
                ("BODY", BODY),
                ("VARIANT", VARIANT),
            ];
            return self.run_passes(&tables, &mut body, skipped);
        };
        let mut flavour = *Flavour::all(language, &kernel.body, kernel.signature.float)
            .last()
            .unwrap();
        flavour.has_sub_groups = language == Language::Ptx || marks.contains(&"sub-groups");
        flavour.division = match language {
            Language::Vulkan => Division::InSoftware,
            _ if marks.contains(&"soft-division") => Division::InSoftware,
            _ if marks.contains(&"f64-division") => Division::InF64,
            _ => Division::Native,
        };
        let entry = |flavour| Entry::new(&kernel, &kernel.body, body.is_hot, flavour);
        if marks.contains(&"pocl") {
            let mut usual = entry(flavour);
            DEVICE
                .run(&mut usual, &Switches::default())
                .map_err(|(_, error)| error)?;
            flavour = usual.fallback().unwrap_or(flavour);
        }
        self.run_passes(&[("DEVICE", DEVICE)], &mut entry(flavour), skipped)
    }

    fn run_passes<S: Subject + Sections>(
        &self,
        tables: &[(&str, Table<S>)],
        subject: &mut S,
        skipped: Option<&str>,
    ) -> Result<Vec<Section>, String> {
        let mut switches = Switches::parse(&std::env::var(PASSES_VARIABLE).unwrap_or_default())?;
        switches.verifies = true;
        let names = Some(self.directive("run")).filter(|names| !names.is_empty());
        for name in names.unwrap_or(vec![self.pass()]) {
            let rows = tables.iter().flat_map(|(own, table)| {
                let rows = (0..table.passes.len()).map(move |index| (table, index));
                rows.filter(move |(_, index)| [own, table.passes[*index].name].contains(&name))
            });
            let rows = Some(Vec::from_iter(rows)).filter(|rows| !rows.is_empty());
            for (table, index) in rows.ok_or(format!("no pass or table is called `{name}`"))? {
                let pass = &table.passes[index];
                if Some(pass.name) != skipped && pass.runs(subject, &switches) {
                    let blame = |when| move |error| format!("{when} `{}`, {error}", pass.name);
                    subject.verify(pass.needs).map_err(blame("before"))?;
                    (pass.run)(subject);
                    subject
                        .verify(table.form_after(index, subject))
                        .map_err(blame("after"))?;
                    subject.round_trip().map_err(blame("after"))?;
                }
            }
        }
        Ok(subject.sections())
    }
}

/// Writes the lines between `// repeat N` and `// end` N times. In them, `$this` counts from 0 and
/// `$next` from 1.
fn repeated(text: &str) -> Result<String, String> {
    let Some((before, rest)) = text.split_once("\n// repeat ") else {
        return Ok(text.into());
    };
    let (run, after) = rest.split_once("\n// end").ok_or("`repeat` has no `end`")?;
    let (count, lines) = run.split_once('\n').ok_or("`repeat` has no lines")?;
    let count: usize = count.parse().map_err(|_| "`repeat` needs a count")?;
    let copies = (0..count).map(|this| {
        let lines = lines.replace("$this", &this.to_string());
        lines.replace("$next", &(this + 1).to_string()) + "\n"
    });
    let (copies, after) = (String::from_iter(copies), repeated(after)?);
    Ok(format!("{before}\n{copies}{after}"))
}

/// Each function is only a call of `inlined_<name>`, which shows where its code would stand.
fn library_of_calls() -> ir::Library {
    use ir::{Builder, Leaf, Op, Type};
    let half = Type::int(16);
    let function = |(name, params, result): (&str, &[Type], Type)| {
        let mut b = Builder::default();
        let param = |(index, &ty)| b.push(Op::Leaf(Leaf::Carried(index)), ty, &[]);
        let args = Vec::from_iter(params.iter().enumerate().map(param));
        let result = b.push(Op::Call(format!("inlined_{name}").into()), result, &args);
        (name.to_owned(), b.finish(Some(result)))
    };
    ir::Library::from(
        [
            ("expf", &[Type::F32][..], Type::F32),
            ("soft_div", &[Type::F64; 2], Type::F64),
            ("soft_divf", &[Type::F32; 2], Type::F32),
            ("soft_sqrtf", &[Type::F32], Type::F32),
            ("soft_fmaf", &[Type::F32; 3], Type::F32),
            ("soft_from_half", &[half], Type::F32),
        ]
        .map(function),
    )
}
