//! Makes a random kernel of a seed.
//!
//! Most of the language is tables of weighted [templates](template). Each seed scales the weights
//! in its own way, so that a kernel uses a few forms often: one irregular index is enough to keep
//! a whole body from being proved or vectorised.
//!
//! A kernel is free of races, and ends, by construction. Items write only cells of their own, every
//! loop has a small bound, and the [scope] knows which items agree on a value or a path.

mod accesses;
mod buffers;
mod collectives;
mod control;
mod floats;
mod groups;
mod idioms;
mod indices;
mod iterators;
mod nests;
mod parts;
mod placed;
mod reductions;
mod scope;
mod statements;
mod template;
mod values;
mod workloads;

use crate::kernel::{Floats, Kernel};
use crate::tree::Node;
use crate::types::Type;
use buffers::Buffers;
use fastrand::Rng;
use scope::{Level, Scope, Use};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Choices with their weights.
type Table<T> = [(u32, T)];

const NUMBERS: &Table<Type> = &[
    (22, Type::Unsigned(32)),
    (16, Type::Signed(32)),
    (20, Type::Float(32)),
    (7, Type::Float(64)),
    (7, Type::Unsigned(8)),
    (4, Type::Signed(8)),
    (4, Type::Unsigned(16)),
    (4, Type::Signed(16)),
    (5, Type::Unsigned(64)),
    (4, Type::Signed(64)),
    (2, Type::Usize),
    (1, Type::Isize),
    (1, Type::Unsigned(128)),
    (1, Type::Signed(128)),
];

/// How many statements a kernel has. Building takes time in proportion, so most have few.
const SIZES: &Table<usize> = &[
    (250, 1),
    (130, 2),
    (64, 3),
    (32, 4),
    (16, 6),
    (6, 10),
    (2, 20),
];

const RANKS: &Table<usize> = &[(48, 1), (32, 2), (11, 3), (4, 4), (2, 5), (3, 6)];

/// What a kernel is about. Some passes only take kernels that do little, which chance seldom makes.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Anything,
    /// It copies, with little arithmetic. Such kernels stream, transpose, and join their rows.
    Light,
    /// Its group has a fixed shape, and some of its lanes store the low bits of a value.
    Masked,
    /// It is little more than one or two [workloads].
    Workload,
    /// It is one of the [nests].
    Nest,
}

/// The nodes that the checked device may run in one launch.
const MOST_WORK: usize = 400_000;

struct Generator {
    rng: Rng,
    /// It decides how the weights are scaled.
    taste: u64,
    theme: Theme,
    /// Whether most of its buffers have their axes in the opposite order.
    column_major: bool,
    kernel: Kernel,
    buffers: Buffers,
    scope: Scope,
    /// The type of most values, and of `sum`, into which all go that would be unused otherwise.
    usual: Type,
    /// Whether it may have barriers and collectives.
    cooperates: bool,
    /// Whether it cuts parts of views, and is launched on parts of buffers.
    cuts: bool,
    reduces: bool,
    names: usize,
    statements_left: usize,
    /// Loads cost the most to build, above all at irregular indices, so both are rationed.
    loads_left: usize,
    odd_indices_left: usize,
    /// About how many nodes an item runs.
    work: usize,
}

pub fn generate(seed: u64) -> Kernel {
    let mut rng = Rng::with_seed(seed);
    let (theme, cooperates) = match rng.u8(..100) {
        0..16 => (Theme::Light, false),
        16..26 => (Theme::Masked, rng.u8(..8) > 0),
        26..50 => (Theme::Workload, rng.u8(..8) == 0),
        50..64 => (Theme::Nest, false),
        _ => (Theme::Anything, rng.u8(..5) == 0),
    };
    let kernel = Kernel {
        seed,
        rank: 0,
        group: None,
        sub_group: None,
        floats: Floats::Strict,
        rounds_up: cooperates && rng.u8(..5) == 0,
        buffers: Vec::new(),
        body: Node::block([]),
        starts_anywhere: rng.u8(..8) == 0,
        may_diverge: cooperates && theme == Theme::Anything && rng.u8(..5) == 0,
        most_items: 0,
        launch: None,
    };
    let generator = Generator {
        taste: rng.u64(..),
        column_major: rng.u8(..12) == 0,
        rng,
        theme,
        kernel,
        buffers: Buffers::default(),
        scope: Scope::default(),
        usual: Type::Usize,
        cooperates,
        cuts: seed % 7 < 2,
        reduces: seed % 10 >= 7,
        names: 0,
        statements_left: 0,
        loads_left: 0,
        odd_indices_left: 0,
        work: 0,
    };
    generator.finish()
}

/// Takes one of a ration, if any is left.
fn spend(left: &mut usize) -> bool {
    left.checked_sub(1).map(|rest| *left = rest).is_some()
}

impl Generator {
    fn finish(mut self) -> Kernel {
        self.kernel.rank = self.weighted(RANKS);
        if self.theme == Theme::Light && self.kernel.rank == 1 && self.chance(75) {
            self.kernel.rank = 2;
        }
        self.choose_floats();
        self.usual = self.type_from(Self::weighted);
        self.choose_groups();
        self.choose_buffers();
        if self.reduces {
            self.choose_reductions();
        }

        let first = self.load(self.want(self.usual));
        let first = self.converted(first, self.usual);
        let mut body = Vec::from_iter(self.chance(10).then(|| self.entry_guard()));
        body.push(Node::statement("let mut sum = $;", [first]));
        self.declare_as("sum", self.usual, Level::Item, Use::Mutable);
        if self.reduces && self.theme != Theme::Nest && self.chance(30) {
            body.extend(self.combine());
        }
        let mut rest = match self.theme {
            Theme::Anything => self.any_statements(),
            Theme::Light | Theme::Masked => self.few_statements(),
            Theme::Workload => self.workloads(),
            Theme::Nest => match self.nest() {
                (nest, true) => vec![nest, self.store_sum()],
                (nest, false) => {
                    body.clear();
                    vec![nest]
                }
            },
        };
        if self.reduces {
            // Many kernels write nothing else.
            if self.theme != Theme::Nest && self.chance(35) {
                rest.pop();
            }
            rest.extend(match body.is_empty() {
                true => self.combine_everywhere("i", Type::Usize),
                false => self.combine_everywhere("sum", self.usual),
            });
        }
        body.extend(rest);
        let buffers = std::mem::take(&mut self.buffers).all().into_iter();
        let parameter = |mut buffer| (self.choose_passing(&mut buffer), buffer);
        Kernel {
            body: Node::block(body),
            buffers: buffers.map(parameter).collect(),
            most_items: (MOST_WORK / self.work).clamp(150, 6000),
            ..self.kernel
        }
    }

    fn any_statements(&mut self) -> Vec<Node> {
        let size = self.weighted(SIZES);
        self.statements_left = size + usize::from(self.cooperates);
        self.loads_left = self.rng.usize(1..=size + 1);
        self.odd_indices_left = self.rng.usize(..=size).max(usize::from(!self.cooperates));
        let mut body = self.statements(usize::MAX);
        self.loads_left = 0;
        // Arithmetic alone is cheap to build.
        if self.chance(50) {
            body.extend(self.assign());
        }
        body.push(self.store_sum());
        body
    }

    fn few_statements(&mut self) -> Vec<Node> {
        let mut body = Vec::new();
        self.loads_left = self.rng.usize(..3);
        while self.cooperates && body.is_empty() {
            body.extend(self.cooperate());
        }
        body.extend(self.use_variables(1));
        if self.chance(30) {
            body.extend(self.assign());
        }
        if self.theme == Theme::Light && self.chance(10) {
            body.extend(self.copy_element());
        }
        for _ in 0..self.one_of(&[1, 1, 1, 2]) {
            body.extend(self.store_by_ids());
        }
        body
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn any_of<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        self.rng.choice(Vec::from_iter(choices))
    }

    fn weighted<T: Clone>(&mut self, table: &Table<T>) -> T {
        let mut rest = self
            .rng
            .u32(..table.iter().map(|(weight, _)| weight).sum::<u32>());
        let found = table.iter().find(|(weight, _)| {
            let is_hit = rest < *weight;
            rest = rest.wrapping_sub(*weight);
            is_hit
        });
        found.expect("the weights add up").1.clone()
    }

    /// Like [`Self::weighted`], with the weights scaled to this kernel's taste.
    fn favourite<T: Clone>(&mut self, table: &Table<T>) -> T {
        let scaled = table.iter().enumerate().map(|(index, (weight, choice))| {
            let mut hasher = DefaultHasher::new();
            (self.taste, table.len(), index).hash(&mut hasher);
            let factor = [1, 1, 6, 24][hasher.finish() as usize % 4];
            (weight * factor, choice.clone())
        });
        self.weighted(&Vec::from_iter(scaled))
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn number(&mut self) -> Type {
        if self.chance(70) {
            self.usual
        } else {
            self.type_from(Self::favourite)
        }
    }

    fn type_from(&mut self, choose: fn(&mut Self, &Table<Type>) -> Type) -> Type {
        loop {
            let ty = choose(self, NUMBERS);
            if !(ty.is_float() && self.is_exact()) {
                return ty;
            }
        }
    }

    fn number_that(&mut self, fits: impl Fn(Type) -> bool) -> Type {
        loop {
            let ty = self.number();
            if fits(ty) {
                return ty;
            }
        }
    }
}
