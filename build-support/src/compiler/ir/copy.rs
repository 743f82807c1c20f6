//! Copying a function, which is how passes change one.
//!
//! The source stays as it is, so its analyses hold throughout. The copy leaves out what is dead,
//! folds constant branches, drops parameters that only ever get one value, and joins blocks.

use super::{Block, Builder, Edge, Exit, Function, Leaf, Map, Op, Type, Value};

/// The state of a copy, as a pass sees it.
pub struct Copier<'a> {
    pub source: &'a Function,
    pub b: &'a mut Builder,
    copies: Map<Value, Option<Value>>,
    aliases: Map<Value, Option<Value>>,
    live: Map<Value, bool>,
    predecessors: Map<Block, usize>,
    blocks: Map<Block, Option<Block>>,
}

/// Copies `source` to the builder's position, and goes on where it returns no value.
///
/// `replace` sees each live instruction and leaf. It may add code and return what stands for the
/// value; if it returns `None`, the value is copied.
pub fn copy_into(
    source: &Function,
    b: &mut Builder,
    replace: impl FnMut(&mut Copier, Value) -> Option<Value>,
) {
    let after = b.f.new_block();
    copy(source, b, Some(after), replace);
    b.switch_to(after);
}

/// Copies a function that takes `args` as its [`Leaf::Carried`] and returns a `ty`, and gives that.
pub fn inline(source: &Function, b: &mut Builder, args: &[Value], ty: Type) -> Value {
    let after = b.f.new_block();
    let result = b.f.add_param(after, ty);
    copy(source, b, Some(after), |_, value| match source[value].op {
        Op::Leaf(Leaf::Carried(index)) => Some(args[index]),
        _ => None,
    });
    b.switch_to(after);
    result
}

/// A new function made as [`copy_into`] makes it, and then simplified.
pub fn rewrite(
    source: &Function,
    replace: impl FnMut(&mut Copier, Value) -> Option<Value>,
) -> Function {
    let f = duplicate(source, replace);
    // Most passes find nothing to do in most functions, and one copy is then enough.
    if is_same(&f, source) { f } else { simplify(&f) }
}

/// Copies `source` until it stops shrinking.
pub fn simplify(source: &Function) -> Function {
    let mut f = duplicate(source, |_, _| None);
    if is_same(&f, source) {
        return f;
    }
    loop {
        let next = duplicate(&f, |_, _| None);
        if size(&next) >= size(&f) {
            return next;
        }
        f = next;
    }
}

fn size(f: &Function) -> (Value, usize) {
    (f.next_value(), f.block_order().len())
}

fn is_same(copy: &Function, source: &Function) -> bool {
    size(copy) == size(source) && copy.values().all(|value| copy[value] == source[value])
}

fn duplicate(
    source: &Function,
    replace: impl FnMut(&mut Copier, Value) -> Option<Value>,
) -> Function {
    let mut b = Builder::with_slots_of(source);
    copy(source, &mut b, None, replace);
    b.f
}

fn copy(
    source: &Function,
    b: &mut Builder,
    after: Option<Block>,
    mut replace: impl FnMut(&mut Copier, Value) -> Option<Value>,
) {
    let order = source.block_order();
    let mut incoming: Map<Value, Vec<Value>> = Map::default();
    let mut predecessors: Map<Block, usize> = Map::default();
    for edge in order.iter().flat_map(|&block| source[block].exit.edges()) {
        predecessors[edge.target] += 1;
        for (&param, &arg) in source[edge.target].params.iter().zip(&edge.args) {
            incoming[param].push(arg);
        }
    }
    let aliases = find_aliases(source, &order, &incoming);
    let mut copier = Copier {
        live: find_live(source, &order, &incoming, &aliases),
        source,
        copies: Map::default(),
        aliases,
        predecessors,
        blocks: Map::default(),
        b,
    };
    let mut visit = |copier: &mut Copier, value: Value| {
        if copier.live[value] {
            copier.b.line = source.lines[value].or(copier.b.line);
            let copy = replace(copier, value).unwrap_or_else(|| copier.copy(value));
            copier.copies[value] = Some(copy);
        }
    };
    for value in source.values().filter(|&v| source[v].op.is_floating()) {
        visit(&mut copier, value);
    }
    copier.blocks[Function::ENTRY] = Some(copier.b.block());
    for block in order {
        let Some(copy) = copier.blocks[block] else {
            continue;
        };
        copier.b.switch_to(copy);
        for &value in &source[block].body {
            visit(&mut copier, value);
        }
        copier.exit(&source[block].exit, after);
    }
}

fn resolve(aliases: &Map<Value, Option<Value>>, mut value: Value) -> Value {
    while let Some(alias) = aliases[value] {
        value = alias;
    }
    value
}

/// For each parameter that gets only itself and one other value, that value.
fn find_aliases(
    f: &Function,
    order: &[Block],
    incoming: &Map<Value, Vec<Value>>,
) -> Map<Value, Option<Value>> {
    let mut aliases: Map<Value, Option<Value>> = Map::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &param in order.iter().flat_map(|&block| &f[block].params) {
            let args = incoming[param].iter().map(|&arg| resolve(&aliases, arg));
            let mut others = args.filter(|&arg| arg != param);
            if aliases[param].is_none()
                && let Some(only) = others.next()
                && others.all(|arg| arg == only)
            {
                aliases[param] = Some(only);
                changed = true;
            }
        }
    }
    aliases
}

fn find_live(
    f: &Function,
    order: &[Block],
    incoming: &Map<Value, Vec<Value>>,
    aliases: &Map<Value, Option<Value>>,
) -> Map<Value, bool> {
    let mut work = Vec::new();
    for &block in order {
        work.extend(f[block].body.iter().filter(|&&v| f[v].op.has_effect()));
        work.extend(f[block].exit.operands());
    }
    let mut live: Map<Value, bool> = Map::default();
    while let Some(value) = work.pop() {
        let value = resolve(aliases, value);
        if !std::mem::replace(&mut live[value], true) {
            work.extend(match f[value].op {
                Op::Param => &incoming[value],
                _ => &f[value].args,
            });
        }
    }
    live
}

impl Copier<'_> {
    /// What stands for a value that was copied before.
    pub fn get(&self, value: Value) -> Value {
        self.copies[resolve(&self.aliases, value)].expect("a definition comes before its uses")
    }

    /// What stands for each operand of `value`.
    pub fn args(&self, value: Value) -> Vec<Value> {
        let args = self.source[value].args.iter();
        args.map(|&arg| self.get(arg)).collect()
    }

    fn copy(&mut self, value: Value) -> Value {
        let (inst, args) = (&self.source[value], self.args(value));
        self.b.push(inst.op.clone(), inst.ty, &args)
    }

    fn exit(&mut self, exit: &Exit, after: Option<Block>) {
        match (exit, after) {
            (Exit::Jump(edge), _) => self.jump(edge),
            (Exit::Branch(condition, [taken, other]), _) => {
                let condition = self.get(*condition);
                if let Some(truth) = self.b.f.constant(condition) {
                    return self.jump(if truth == 1 { taken } else { other });
                }
                let (taken, other) = (self.edge(taken), self.edge(other));
                match self.b.f.as_not(condition) {
                    Some(negated) => self.b.branch(negated, other, taken),
                    None => self.b.branch(condition, taken, other),
                }
            }
            (Exit::Return(result), Some(after))
                if result.iter().len() == self.b.f[after].params.len() =>
            {
                let result = Vec::from_iter(result.map(|value| self.get(value)));
                self.b.jump(after, &result);
            }
            _ => {
                let mut exit = exit.clone();
                exit.map_uses(|value| self.get(value));
                self.b.exit(exit);
            }
        }
    }

    fn jump(&mut self, edge: &Edge) {
        if self.predecessors[edge.target] == 1 {
            // Its parameters are all aliases.
            self.blocks[edge.target] = Some(self.b.block());
        } else {
            let edge = self.edge(edge);
            self.b.exit(Exit::Jump(edge));
        }
    }

    fn edge(&mut self, edge: &Edge) -> Edge {
        let params = self.source[edge.target].params.iter().copied();
        let passed = params
            .zip(&edge.args)
            .filter(|&(param, _)| self.live[param]);
        let (params, args): (Vec<_>, Vec<_>) = passed.map(|(p, &a)| (p, self.get(a))).unzip();
        let target = *self.blocks[edge.target].get_or_insert_with(|| {
            let (block, copies) = self.b.block_like(&args);
            self.b.f[block].is_rare = self.source[edge.target].is_rare;
            for (param, copy) in params.into_iter().zip(copies) {
                self.copies[param] = Some(copy);
            }
            block
        });
        Edge { target, args }
    }
}
