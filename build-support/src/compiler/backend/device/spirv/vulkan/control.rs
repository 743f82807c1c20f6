//! Writes the [nested](structure) blocks. Their parameters are variables, which drivers keep in registers.

use std::collections::HashMap;

use spirv::{Op as Spirv, StorageClass, Word};

use super::guards::Never;
use super::{Id, Vulkan, Writer};
use crate::compiler::backend::device::structure::{self, Goal, Node, goes_on};
use crate::compiler::ir::{Function, Map, Type, Value};

/// No hint on how to compile a branch or a loop.
const NO_CONTROL: Word = 0;

struct Scope {
    goal: Goal,
    merge: Id,
    /// Whether a break leaves it for a scope further out. SPIR-V's can only leave one.
    is_crossed: bool,
}

struct Body<'w, 'a> {
    w: &'w mut Writer<'a>,
    environment: &'w mut Vulkan,
    never: Never,
    variables: Map<Value, Option<Id>>,
    scopes: Vec<Scope>,
    /// The variable that tells where the last break wants to go, and the goals' numbers.
    wanted: Id,
    numbers: HashMap<Goal, Word>,
}

/// The function is loop-closed.
pub fn write_body(w: &mut Writer, environment: &mut Vulkan) {
    let (nodes, word) = (structure::structure(w.f), w.module.ty(Type::I32));
    let mut body = Body {
        wanted: w.module.variable(StorageClass::Function, word),
        never: Never::new(w),
        w,
        environment,
        variables: Map::default(),
        scopes: Vec::new(),
        numbers: HashMap::new(),
    };
    body.nodes(&nodes);
    if goes_on(&nodes) {
        w.push(Spirv::Return, &[]);
    }
}

impl Body<'_, '_> {
    fn nodes(&mut self, nodes: &[Node]) {
        let f = self.w.f;
        for node in nodes {
            match *node {
                Node::Code(block) => {
                    for &param in &f[block].params {
                        let variable = self.variable(param);
                        self.w.define(param, Spirv::Load, &[variable]);
                    }
                    for &value in &f[block].body {
                        match block {
                            Function::ENTRY => self.w.instruction(self.environment, value),
                            _ => self.never.guard(self.w, self.environment, value),
                        }
                    }
                }
                Node::Pass(from) => {
                    for (param, arg) in f.passed(from.edge(f)) {
                        let operands = [self.variable(param), self.w.id(arg)];
                        self.w.push(Spirv::Store, &operands);
                    }
                }
                Node::If(condition, ref arms) => self.branch(condition, arms),
                Node::Scope {
                    repeats,
                    goal,
                    ref body,
                } => self.scope(repeats, goal, body),
                Node::Break(goal) => self.leave_for(goal),
                Node::Return => self.w.push(Spirv::Return, &[]),
            }
        }
    }

    fn variable(&mut self, param: Value) -> Id {
        *self.variables[param].get_or_insert_with(|| {
            let ty = self.w.module.ty(self.w.f.ty(param));
            self.w.module.variable(StorageClass::Function, ty)
        })
    }

    fn number(&mut self, goal: Goal) -> Id {
        let next = self.numbers.len() as Word;
        self.w.word(*self.numbers.entry(goal).or_insert(next))
    }

    fn labels<const N: usize>(&mut self) -> [Id; N] {
        [(); N].map(|()| self.w.module.new_id())
    }

    /// Ends a block with a jump, and starts another.
    fn jump(&mut self, target: Id, next: Id) {
        self.w.push(Spirv::Branch, &[target]);
        self.w.push(Spirv::Label, &[next]);
    }

    fn branch(&mut self, condition: Value, arms: &[Vec<Node>; 2]) {
        if arms.iter().all(Vec::is_empty) {
            return;
        }
        let ([merge, first, second], condition) = (self.labels(), self.w.id(condition));
        let label = |own, arm: &[Node]| if arm.is_empty() { merge } else { own };
        let labels = [label(first, &arms[0]), label(second, &arms[1])];
        self.w.push(Spirv::SelectionMerge, &[merge, NO_CONTROL]);
        self.w
            .push(Spirv::BranchConditional, &[condition, labels[0], labels[1]]);
        for (label, arm) in labels
            .into_iter()
            .zip(arms)
            .filter(|&(label, _)| label != merge)
        {
            self.w.push(Spirv::Label, &[label]);
            self.nodes(arm);
            if goes_on(arm) {
                self.w.push(Spirv::Branch, &[merge]);
            }
        }
        self.w.push(Spirv::Label, &[merge]);
    }

    /// Code that runs once is a loop that ends in a break.
    fn scope(&mut self, repeats: bool, goal: Goal, body: &[Node]) {
        let [header, first, latch, merge] = self.labels();
        self.jump(header, header);
        self.w.push(Spirv::LoopMerge, &[merge, latch, NO_CONTROL]);
        self.jump(first, first);
        self.scopes.push(Scope {
            goal,
            merge,
            is_crossed: false,
        });
        self.nodes(body);
        match goes_on(body) {
            true if repeats => self.w.push(Spirv::Branch, &[latch]),
            true => self.leave_for(goal),
            false => {}
        }
        self.w.push(Spirv::Label, &[latch]);
        self.jump(header, merge);
        if let Some(Scope {
            is_crossed: true, ..
        }) = self.scopes.pop()
        {
            let ([leave, stay], outer) = (self.labels(), self.innermost());
            let operands = [
                self.w.temporary(Spirv::Load, Type::I32, &[self.wanted]),
                self.number(goal),
            ];
            let has_arrived = self.w.temporary(Spirv::IEqual, Type::BOOL, &operands);
            self.w.push(Spirv::SelectionMerge, &[stay, NO_CONTROL]);
            self.w
                .push(Spirv::BranchConditional, &[has_arrived, stay, leave]);
            self.w.push(Spirv::Label, &[leave]);
            self.jump(outer, stay);
        }
    }

    fn leave_for(&mut self, goal: Goal) {
        let inner = self
            .scopes
            .iter_mut()
            .rev()
            .take_while(|scope| scope.goal != goal);
        inner.for_each(|scope| scope.is_crossed = true);
        let (operands, merge) = ([self.wanted, self.number(goal)], self.innermost());
        self.w.push(Spirv::Store, &operands);
        self.w.push(Spirv::Branch, &[merge]);
    }

    fn innermost(&self) -> Id {
        self.scopes.last().expect("a break has a scope").merge
    }
}
