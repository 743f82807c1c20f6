//! Copying a function so that each value becomes any number of values, of any types.

use super::{Block, Builder, Edge, Exit, Function, Map, Type, Value, simplify};

pub trait Retype {
    /// The types of what stands for a parameter.
    fn types(&self, param: Value) -> Vec<Type>;

    /// What stands for an instruction, constant or leaf, given what stands for each operand.
    fn value(&self, b: &mut Builder, value: Value, args: &[&[Value]]) -> Vec<Value>;

    /// What an edge passes to `param` for `arg`, for which `parts` stand.
    fn pass(&self, _b: &mut Builder, _arg: Value, parts: &[Value], _param: Value) -> Vec<Value> {
        parts.to_vec()
    }
}

/// `source` returns nothing, and one value stands for each condition.
pub fn retype(source: &Function, rules: &impl Retype) -> Function {
    let mut b = Builder::with_slots_of(source);
    let mut parts: Map<Value, Vec<Value>> = Map::default();
    let mut blocks: Map<Block, Option<Block>> = Map::default();
    let order = source.block_order();
    blocks[Function::ENTRY] = Some(Function::ENTRY);
    for &block in &order[1..] {
        let copy = b.f.new_block();
        (blocks[block], b.f[copy].is_rare) = (Some(copy), source[block].is_rare);
        for &param in &source[block].params {
            let types = rules.types(param).into_iter();
            parts[param] = types.map(|ty| b.f.add_param(copy, ty)).collect();
        }
    }
    let copy_of = |block: Block| blocks[block].expect("an edge leads to a reachable block");
    for value in source
        .values()
        .filter(|&value| source[value].op.is_floating())
    {
        parts[value] = rules.value(&mut b, value, &[]);
    }
    for block in order {
        b.switch_to(copy_of(block));
        for &value in &source[block].body {
            let args: Vec<_> = source[value]
                .args
                .iter()
                .map(|&arg| &parts[arg][..])
                .collect();
            b.line = source.lines[value];
            parts[value] = rules.value(&mut b, value, &args);
        }
        let mut edge = |edge: &Edge| {
            let passed = edge.args.iter().zip(&source[edge.target].params);
            let args =
                passed.flat_map(|(&arg, &param)| rules.pass(&mut b, arg, &parts[arg], param));
            Edge {
                target: copy_of(edge.target),
                args: args.collect(),
            }
        };
        let exit = match &source[block].exit {
            Exit::Jump(only) => Exit::Jump(edge(only)),
            Exit::Branch(on, edges) => Exit::Branch(parts[*on][0], edges.each_ref().map(edge)),
            end => end.clone(),
        };
        b.exit(exit);
    }
    simplify(&b.f)
}
