//! All that passes can change, as named pieces of text.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};

use crate::compiler::analysis::Form;
use crate::compiler::backend::device::Entry;
use crate::compiler::ir::{Function, Lines};
use crate::compiler::loops::Outcome;
use crate::compiler::pipeline::{Body, Subject};

#[derive(PartialEq)]
pub struct Section {
    name: String,
    text: String,
}

pub trait Sections {
    fn sections(&self) -> Vec<Section>;
}

impl Section {
    fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: renumbered(text),
        }
    }

    /// All of it if one of the `words` is its name or there are none, and else the lines that hold one.
    pub fn only(&self, words: &[&str]) -> Self {
        let is_whole = words.is_empty() || words.contains(&&*self.name);
        let lines = self.text.split_inclusive('\n');
        let kept = lines.filter(|line| is_whole || words.iter().any(|word| line.contains(word)));
        Self::new(&self.name, &String::from_iter(kept))
    }
}

impl Display for Section {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "// {}\n{}", self.name, self.text)
    }
}

/// Counts values and blocks from 0, as they appear.
fn renumbered(text: &str) -> String {
    let mut numbers: [HashMap<&str, usize>; 2] = Default::default();
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_');
    String::from_iter(words.map(|piece| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let is_of_kind = |kind| {
            word.strip_prefix(kind)
                .is_some_and(|rest| rest.parse::<u32>().is_ok())
        };
        let Some(kind) = ['v', 'b'].into_iter().position(is_of_kind) else {
            return piece.to_owned();
        };
        let next = numbers[kind].len();
        format!(
            "{}{}{}",
            &word[..1],
            numbers[kind].entry(word).or_insert(next),
            &piece[word.len()..]
        )
    }))
}

/// The text of `f` with only the slots that it uses, and their indices where those before are left out.
fn without_idle_slots(f: &Function) -> String {
    let text = f.to_string();
    let lines = Vec::from_iter(text.lines());
    let used = BTreeSet::from_iter(f.used_slots().map(|(index, _)| index));
    let slots = (0..).zip(used).map(|(position, index)| match lines[index] {
        line if position == index => format!("{line}\n"),
        line => format!("{line}  // private({index})\n"),
    });
    let blocks = lines[f.slots.len()..].iter();
    String::from_iter(slots.chain(blocks.map(|line| format!("{line}\n"))))
}

fn common(subject: &impl Subject, facts: Vec<String>) -> Vec<Section> {
    let functions = subject.functions(Form::Scalar).into_iter();
    let functions = functions.map(|(name, f, _)| Section::new(&name, &without_idle_slots(f)));
    let signature = Section::new("signature", &subject.signature().to_string());
    let facts = Section::new(
        "facts",
        &String::from_iter(facts.into_iter().map(|fact| fact + "\n")),
    );
    [signature]
        .into_iter()
        .chain(functions)
        .chain([facts])
        .collect()
}

impl Sections for Body {
    fn sections(&self) -> Vec<Section> {
        let mut facts = Vec::new();
        for (index, region) in self.group.regions.iter().enumerate() {
            for clip in &region.clips {
                let ids = if clip.is_single { "at" } else { "below" };
                facts.push(format!(
                    "region{index} runs {ids} its limit on the axis {:?}",
                    clip.axis
                ));
            }
            facts.extend(region.is_linear.then(|| format!("region{index} is linear")));
        }
        let gaps = self.group.gaps.iter();
        facts.extend(gaps.map(|(param, gaps)| format!("param {param} needs zeros in {gaps:?}")));
        if let Some(Outcome { plan, remarks, .. }) = &self.outcome {
            facts.extend(plan.stages.iter().map(|stage| format!("{stage:?}")));
            facts.extend(plan.scalar_reason.clone());
            facts.extend(plan.goes_down.then(|| "goes down bands of rows".into()));
            facts.extend(plan.aligned_store.map(|_| "aligns a store".into()));
            let remarks = remarks
                .iter()
                .flat_map(|own| own.report(&Lines::default()).remarks);
            facts.extend(remarks.map(|remark| format!("{} {:?}", remark.count, remark.kind)));
        }
        common(self, facts)
    }
}

impl Sections for Entry {
    fn sections(&self) -> Vec<Section> {
        let mut facts = vec![format!("meeting {:?}", self.meeting)];
        facts.extend(
            self.zeroed
                .iter()
                .map(|param| format!("param {param} needs zeros")),
        );
        facts.extend(
            (self.overwritten != 0).then(|| format!("overwritten {:#b}", self.overwritten)),
        );
        facts.extend(self.row_items.map(|items| format!("rows of {items}")));
        facts.extend(
            self.inputs
                .all
                .iter()
                .map(|input| format!("input {input:?}")),
        );
        common(self, facts)
    }
}
