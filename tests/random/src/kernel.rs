//! A generated kernel, and its source.

use crate::tree::Node;
use crate::types::{Element, Type};

/// The names of the global ids. A range of lower rank has the last ones.
const IDS: [&str; 6] = ["f", "g", "h", "k", "j", "i"];

/// The harness gives each its value.
const SCALARS: [&str; 4] = ["a", "b", "n", "s"];

/// The fields that the harness's `Case` has too mean what they do there.
#[derive(Clone)]
pub struct Kernel {
    pub seed: u64,
    pub rank: usize,
    pub group: Option<Vec<usize>>,
    pub sub_group: Option<usize>,
    pub floats: Floats,
    /// Whether its range is rounded up to whole groups. If not, it allows partial ones.
    pub rounds_up: bool,
    pub buffers: Vec<(Passing, Buffer)>,
    pub body: Node,
    pub starts_anywhere: bool,
    pub may_diverge: bool,
    pub most_items: usize,
    /// As source.
    pub launch: Option<String>,
}

/// The last two have the name of a mode that may change how floats round.
#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    Strict,
    /// No operation has to round, so every order gives the bits of the checked device.
    Exact(&'static str),
    /// Any result may differ.
    Inexact(&'static str),
}

#[derive(Clone)]
pub struct Buffer {
    pub name: String,
    pub form: Form,
    pub element: Element,
    pub rank: usize,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    /// An array that is passed by value.
    Value,
    Slice,
    View,
    ViewMut,
    /// A `ViewMut` that starts as zeros.
    Zeros,
    /// With its shape, unless the launch gives that.
    Local(Option<Vec<usize>>),
    /// The one element that takes a reduction's result.
    Total(Reduction),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reduction {
    Sum,
    /// Its bits depend on the order, so it can't be compared with the checked device's.
    RoundedSum,
    Min,
    Max,
    /// Of arrays, with an operator of the kernel's own.
    SumOfEach,
}

/// What happens to a buffer on its way to the body.
#[derive(Clone, Default)]
pub struct Passing {
    /// If there is one, the launcher takes a part of a device's buffer that starts at this element.
    pub offset: Option<usize>,
    /// A statement that replaces the parameter with a part of it.
    pub cut: Option<String>,
}

impl Buffer {
    /// The length of an axis, as source.
    pub fn length(&self, axis: usize) -> String {
        match self.rank {
            1 => format!("{}.len()", self.name),
            _ => format!("{}.shape()[{axis}]", self.name),
        }
    }

    /// The items that its type needs.
    fn definitions(&self) -> String {
        let Self { name, element, .. } = self;
        match self.form {
            Form::Total(Reduction::SumOfEach) => format!(
                "struct Each_{name};\n\nimpl precast::Operator<{element}> for Each_{name} {{\n    \
                 const NEUTRAL: {element} = [0; _];\n    \
                 fn apply(x: {element}, y: {element}) -> {element} {{ std::array::from_fn(|k| x[k] + y[k]) }}\n}}\n\n"
            ),
            _ => element.definition(),
        }
    }

    fn parameter(&self) -> String {
        let Self {
            name,
            element,
            rank,
            ..
        } = self;
        let mutable = format!("mut {name}: ViewMut<{element}, {rank}>");
        match &self.form {
            Form::Value => format!("{name}: {element}"),
            Form::Slice => format!("{name}: &[{element}]"),
            Form::View => format!("{name}: View<{element}, {rank}>"),
            Form::ViewMut | Form::Zeros => mutable,
            Form::Total(Reduction::Sum | Reduction::RoundedSum) => {
                format!("mut {name}: Sum<{element}>")
            }
            Form::Total(Reduction::Min) => format!("mut {name}: Min<{element}>"),
            Form::Total(Reduction::Max) => format!("mut {name}: Max<{element}>"),
            Form::Total(Reduction::SumOfEach) => {
                format!("mut {name}: Reduce<{element}, Each_{name}>")
            }
            Form::Local(None) => format!("#[local] {mutable}"),
            Form::Local(Some(shape)) => format!(
                "#[local({})] {mutable}",
                list(shape.iter().map(usize::to_string))
            ),
        }
    }

    /// What the launcher takes, and what the harness is told, unless that is nothing.
    fn argument(&self, passing: &Passing) -> Option<(String, Option<String>)> {
        let Self {
            name,
            element,
            rank,
            ..
        } = self;
        let (method, role) = match self.form {
            Form::Slice | Form::View => (format!("view::<{element}, {rank}>"), "Data"),
            Form::ViewMut => (format!("view_mut::<{element}, {rank}>"), "Data"),
            Form::Zeros => (format!("view_mut::<{element}, {rank}>"), "Zeros"),
            Form::Total(Reduction::RoundedSum) => (format!("total::<{element}>"), "Rounded"),
            Form::Total(_) => (format!("total::<{element}>"), "Data"),
            Form::Local(None) => (format!("shape::<{rank}>"), "Local"),
            Form::Local(Some(_)) => return None,
            Form::Value => {
                return Some(("std::array::from_fn(|x| (x * 37 % 101) as _)".into(), None));
            }
        };
        let fields = list(element.fields().into_iter().map(|(ty, _)| match ty {
            Type::Float(bits) => format!("Field::F{bits}"),
            _ => format!("Field::Int({})", ty.bits() / 8),
        }));
        let argument = passing
            .offset
            .map_or(format!("args.{method}({name:?})"), |offset| {
                let shape = format!("args.shape::<{rank}>({name:?})");
                let part = match self.form {
                    Form::Slice | Form::View => format!("part().reshape({shape})?"),
                    Form::Total(_) => "part_mut()".into(),
                    _ => format!("part_mut().reshape_mut({shape})?"),
                };
                format!("args.resident::<{element}>(device, {name:?}, {offset}).{part}")
            });
        Some((
            argument,
            Some(format!(
                "Buffer {{ name: {name:?}, role: Role::{role}, rank: {rank}, fields: vec![{fields}] }}"
            )),
        ))
    }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Kernel {
    pub fn ids(&self) -> &'static [&'static str] {
        &IDS[IDS.len() - self.rank..]
    }

    /// A module with the kernel, and a function `case` that describes it to the harness.
    pub fn source(&self) -> String {
        let Self {
            rank,
            seed,
            starts_anywhere,
            may_diverge,
            most_items,
            ..
        } = self;
        let used = || {
            self.buffers
                .iter()
                .filter(|(_, buffer)| self.body.mentions(&buffer.name))
        };
        let buffers = || used().map(|(_, buffer)| buffer);
        let mut body = self.body.clone();
        let ids = format!("let [{}] = it.global_id();", self.ids().join(", "));
        let start = [ids]
            .into_iter()
            .chain(used().filter_map(|(passing, _)| passing.cut.clone()));
        body.children
            .splice(..0, start.map(|text| Node::statement(text, [])));
        let scalars = || SCALARS.iter().filter(|name| body.mentions(name));
        let definitions = String::from_iter(buffers().map(Buffer::definitions));
        let has_local = buffers().any(|buffer| matches!(buffer.form, Form::Local(_)));
        let float = match self.floats {
            Floats::Strict => None,
            Floats::Exact(mode) | Floats::Inexact(mode) => Some(format!("float = {mode:?}")),
        };
        let is_inexact = matches!(self.floats, Floats::Inexact(_));
        let options = list(
            (self.group.iter().map(|group| format!("group = {group:?}")))
                .chain(self.sub_group.map(|width| format!("sub_group = {width}")))
                .chain(float)
                .chain((has_local && !self.rounds_up).then(|| "partial_groups".into())),
        );
        let parameters = list(
            [format!("it: Item<{rank}>")]
                .into_iter()
                .chain(scalars().map(|name| format!("{name}: usize")))
                .chain(buffers().map(Buffer::parameter)),
        );
        let body = body.source();

        let passed = || used().filter_map(|(passing, buffer)| buffer.argument(passing));
        let rounding = if self.rounds_up { ".round_up()" } else { "" };
        let arguments = list(
            [format!("args.range::<{rank}>(){rounding}")]
                .into_iter()
                .chain(scalars().map(|name| format!("args.{name}")))
                .chain(passed().map(|(argument, _)| argument)),
        );
        let described = String::from_iter(
            passed().filter_map(|(_, buffer)| Some(format!("            {},\n", buffer?))),
        );
        let optional = |source: Option<String>| {
            source.map_or("None".into(), |source| format!("Some({source})"))
        };
        let group = optional(self.group.as_ref().map(|group| format!("vec!{group:?}")));
        let launch = optional(self.launch.clone());
        // The name tells the compiler which optional passes to leave out, and stays in a regression test.
        let name = match seed % 3 {
            0 => format!("with_some_passes_{seed}"),
            _ => "random".into(),
        };
        format!(
            "use precast::prelude::*;

{definitions}#[kernel({options})]
fn {name}({parameters}) {body}

#[cfg(not(precast_device))]
pub fn case() -> harness::Case {{
    use harness::{{Buffer, Case, Field, Launch, Role}};
    Case {{
        run: |device, args| {name}(device, {arguments}),
        buffers: vec![
{described}        ],
        rank: {rank},
        group: {group},
        starts_anywhere: {starts_anywhere},
        may_diverge: {may_diverge},
        is_inexact: {is_inexact},
        most_items: {most_items},
        seed: {seed},
        launch: {launch},
    }}
}}
"
        )
    }
}
