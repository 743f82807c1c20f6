//! Reads what [`print`](super::print) writes, for tests.
//!
//! People may also give values and blocks any names, leave out a signature's usual fields, and
//! write comments after `//`. Nothing is folded or verified.

mod terms;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::HashMap;

use precast_abi::layouts::Layout;
use precast_abi::{FloatMode, ParamKind};

use super::{
    Block, Edge, Exit, Function, Inst, Line, Map, Op, Owner, Param, Signature, Slot, Type, Value,
};
use tokens::Tokens;

type Parsed<T> = Result<T, String>;

/// An error names its line.
pub fn parse(text: &str) -> Parsed<(Signature, Function)> {
    let mut parser = Parser {
        signature: Signature {
            symbol: "kernel".into(),
            name: "kernel".into(),
            rank: 1,
            group: None,
            axes: vec![0],
            sub_group: precast_abi::intrinsics::COLLECTIVE_WIDTH,
            float: FloatMode::Strict,
            params: Vec::new(),
            tables: Vec::new(),
        },
        f: Function::default(),
        values: HashMap::new(),
        blocks: HashMap::new(),
        undefined: Vec::new(),
        current: None,
    };
    for (number, line) in (1..).zip(text.lines()) {
        let code = line.split("//").next().unwrap_or_default();
        let parsed = parser.line(&mut Tokens::new(code));
        parsed.map_err(|error| format!("line {number}: {error}, in `{}`", code.trim()))?;
    }
    match parser.undefined.first() {
        Some(name) => Err(format!("no block is called `{name}`")),
        None if parser.current.is_some() => Err("the last block has no exit".into()),
        None => Ok((parser.signature, parser.f)),
    }
}

/// Whether the text of a function says all that there is to it, up to the numbers of its values.
pub fn round_trip(signature: &Signature, f: &Function) -> Parsed<()> {
    let (mut other, g) = parse(&format!("{signature}{f}"))?;
    (other.name, other.symbol) = (signature.name.clone(), signature.symbol.clone());
    let [ours, theirs] = [f, &g].map(Function::block_order);
    let mut blocks: Map<Block, Option<Block>> = Map::default();
    let mut values: Map<Value, Option<Value>> = Map::default();
    let definitions = |f: &Function, block: Block| [&f[block].params[..], &f[block].body].concat();
    for (&a, &b) in ours.iter().zip(&theirs) {
        blocks[a] = Some(b);
        for (x, y) in definitions(f, a).into_iter().zip(definitions(&g, b)) {
            values[x] = Some(y);
        }
    }
    let same_use = |x: Value, y: Value| values[x].map_or(f[x] == g[y], |copy| copy == y);
    let same_uses = |x: &[Value], y: &[Value]| {
        x.len() == y.len() && x.iter().zip(y).all(|(&x, &y)| same_use(x, y))
    };
    let same_value = |&x: &Value| {
        values[x].is_some_and(|y| {
            (&f[x].op, f.ty(x), f.lines[x]) == (&g[y].op, g.ty(y), g.lines[y])
                && same_uses(&f[x].args, &g[y].args)
        })
    };
    let same_block = |(&a, &b): (&Block, &Block)| {
        let (x, y) = (&f[a], &g[b]);
        let targets = x.exit.edges().iter().map(|edge| blocks[edge.target]);
        (x.is_rare, x.params.len(), x.body.len()) == (y.is_rare, y.params.len(), y.body.len())
            && definitions(f, a).iter().all(same_value)
            && std::mem::discriminant(&x.exit) == std::mem::discriminant(&y.exit)
            && same_uses(
                &Vec::from_iter(x.exit.uses()),
                &Vec::from_iter(y.exit.uses()),
            )
            && targets.eq(y.exit.edges().iter().map(|edge| Some(edge.target)))
    };
    let is_same = (signature, &f.slots, ours.len()) == (&other, &g.slots, theirs.len())
        && ours.iter().zip(&theirs).all(same_block);
    is_same
        .then_some(())
        .ok_or("its text loses something".into())
}

struct Parser<'a> {
    signature: Signature,
    f: Function,
    values: HashMap<&'a str, Value>,
    blocks: HashMap<&'a str, Block>,
    /// The blocks that only edges have named so far.
    undefined: Vec<&'a str>,
    /// The block that has no exit yet.
    current: Option<Block>,
}

impl<'a> Parser<'a> {
    fn line(&mut self, tokens: &mut Tokens<'a>) -> Parsed<()> {
        match self.current {
            _ if tokens.peek(0).is_empty() => {}
            Some(block) => self.statement(block, tokens)?,

            None if tokens.take("kernel") => self.kernel(tokens)?,
            None if tokens.take("param") => self.signature.params.push(param(tokens)?),
            None if tokens.take("slot") => self.f.slots.push(slot(tokens)?),
            None => self.label(tokens)?,
        }
        tokens.expect("")
    }

    fn kernel(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let signature = &mut self.signature;
        signature.rank = tokens.field("rank")?.unwrap_or(1);
        signature.group = tokens.list("group")?;
        signature.axes = tokens
            .list("axes")?
            .unwrap_or_else(|| (0..signature.rank).collect());
        signature.tables = tokens.list("tables")?.unwrap_or_default();
        signature.sub_group = tokens.field("sub_group")?.unwrap_or(signature.sub_group);
        if tokens.take("float") {
            signature.float = tokens.one_of(FloatMode::ALL)?;
        }
        Ok(())
    }

    /// The first block is the entry.
    fn block(&mut self, name: &'a str) -> Block {
        let is_first = self.blocks.is_empty();
        *self.blocks.entry(name).or_insert_with(|| {
            self.undefined.push(name);
            if is_first {
                Function::ENTRY
            } else {
                self.f.new_block()
            }
        })
    }

    fn label(&mut self, tokens: &mut Tokens<'a>) -> Parsed<()> {
        let is_rare = tokens.take("rare");
        let name = tokens.word()?;
        let block = self.block(name);
        let position = self.undefined.iter().position(|&other| other == name);
        self.undefined
            .remove(position.ok_or(format!("`{name}` is defined twice"))?);
        (self.f[block].is_rare, self.current) = (is_rare, Some(block));
        tokens.in_brackets(["(", ")"], |tokens| {
            let (name, ty) = typed_name(tokens)?;
            let param = self.f.add_param(block, ty);
            self.define(name, param)
        })?;
        tokens.expect(":")
    }

    fn define(&mut self, name: &'a str, value: Value) -> Parsed<()> {
        match self.values.insert(name, value) {
            Some(_) => Err(format!("`{name}` is defined twice")),
            None => Ok(()),
        }
    }

    fn statement(&mut self, block: Block, tokens: &mut Tokens<'a>) -> Parsed<()> {
        let has_result = tokens.peek(1) == ":";
        if !has_result && let Some(exit) = self.exit(tokens) {
            (self.f[block].exit, self.current) = (exit?, None);
            return Ok(());
        }
        let result = has_result.then(|| typed_name(tokens)).transpose()?;
        result.map(|_| tokens.expect("=")).transpose()?;
        let (op, ty) = (terms::op(tokens)?, result.map_or(Type::VOID, |(_, ty)| ty));
        let args = self.operands(tokens)?;
        let value = self.f.new_value(Inst { op, ty, args });
        self.f[block].body.push(value);
        if tokens.take(";") {
            let (file, _, number) = (tokens.number()?, tokens.expect(":")?, tokens.number()?);
            self.f.lines[value] = Some(Line { file, number });
        }
        result.map_or(Ok(()), |(name, _)| self.define(name, value))
    }

    fn exit(&mut self, tokens: &mut Tokens<'a>) -> Option<Parsed<Exit>> {
        let kinds = ["jump", "branch", "return", "fault", "unreachable"];
        let kind = kinds.into_iter().find(|kind| tokens.take(kind))?;
        let mut rest = || match kind {
            "jump" => Ok(Exit::Jump(self.edge(tokens)?)),
            "branch" => {
                let condition = self.operand(tokens)?;
                let [taken, other] = [(); 2].map(|()| tokens.expect(",").and(self.edge(tokens)));
                Ok(Exit::Branch(condition, [taken?, other?]))
            }
            "return" => Ok(Exit::Return(self.operands(tokens)?.pop())),
            "fault" => Ok(Exit::Fault(self.operands(tokens)?)),
            _ => Ok(Exit::Unreachable),
        };
        Some(rest())
    }

    fn edge(&mut self, tokens: &mut Tokens<'a>) -> Parsed<Edge> {
        let target = self.block(tokens.word()?);
        let args = tokens.in_brackets(["(", ")"], |tokens| self.operand(tokens))?;
        Ok(Edge { target, args })
    }

    fn operands(&mut self, tokens: &mut Tokens<'a>) -> Parsed<Vec<Value>> {
        match tokens.peek(0) {
            "" | ";" => Ok(Vec::new()),
            _ => tokens.separated(|tokens| self.operand(tokens)),
        }
    }

    fn operand(&mut self, tokens: &mut Tokens<'a>) -> Parsed<Value> {
        let word = tokens.peek(0);
        if let Some(&value) = self.values.get(word).filter(|_| tokens.peek(1) != "(") {
            return tokens.word().map(|_| value);
        }
        let own_type = |tokens: &mut Tokens, usual| match tokens.take(":") {
            true => terms::ty(tokens),
            false => Ok(usual),
        };
        let is_truth = ["true", "false"].contains(&word);
        if !is_truth && !word.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
            let leaf = terms::leaf(tokens)?;
            let ty = own_type(tokens, leaf.usual_type())?;
            return Ok(self.f.floating(Op::Leaf(leaf), ty));
        }
        tokens.word()?;
        let ty = own_type(tokens, if is_truth { Type::BOOL } else { Type::I64 })?;
        let bits = terms::literal(word, ty).ok_or(format!("`{word}` is no {ty}"))?;
        Ok(self.f.floating(Op::Const(bits & ty.ones()), ty))
    }
}

fn typed_name<'a>(tokens: &mut Tokens<'a>) -> Parsed<(&'a str, Type)> {
    let name = tokens.word()?;
    tokens.expect(":")?;
    Ok((name, terms::ty(tokens)?))
}

/// The usual parameter is a slice of 32-bit numbers.
fn param(tokens: &mut Tokens) -> Parsed<Param> {
    let kind = tokens.one_of(ParamKind::ALL)?;
    let size = tokens.field("size")?.unwrap_or(4);
    let align = tokens.field("align")?.unwrap_or(size);
    let usual_rank = usize::from(kind != ParamKind::Value);
    Ok(Param {
        kind,
        layout: Layout { size, align },
        rank: tokens.field("rank")?.unwrap_or(usual_rank),
        shape: tokens.list("shape")?,
    })
}

fn slot(tokens: &mut Tokens) -> Parsed<Slot> {
    Ok(Slot {
        owner: tokens.one_of([
            Owner::Lane,
            Owner::Vector,
            Owner::Item,
            Owner::Group,
            Owner::Tile,
        ])?,
        size: tokens.field("size")?.ok_or("a slot needs a size")?,
        align: tokens.field("align")?.ok_or("a slot needs an alignment")?,
        interleaved: tokens.take("interleaved"),
    })
}
