//! The text form of a function, for dumps.

use std::fmt::{self, Display, Formatter};

use super::map::Key;
use super::{Block, Edge, Exit, Function, Op, Scalar, Type, Value};

impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "v{}", self.index())
    }
}

impl Display for Block {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "b{}", self.index())
    }
}

/// Types are spelled as in LLVM.
impl Display for Type {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.scalar {
            _ if self.is_vector() => write!(out, "<{} x {}>", self.lanes, self.element()),
            Scalar::Void => out.write_str("void"),
            Scalar::Int(bits) => write!(out, "i{bits}"),
            Scalar::F32 => out.write_str("float"),
            Scalar::F64 => out.write_str("double"),
            Scalar::Ptr => out.write_str("ptr"),
        }
    }
}

impl Function {
    fn show(&self, values: &[Value]) -> String {
        let show = |&value: &Value| match self[value].op {
            Op::Const(bits) if self.ty(value).is_float() => format!("{bits:#x}"),
            Op::Const(bits) => self.ty(value).signed(bits).to_string(),
            Op::Leaf(leaf) => format!("{leaf:?}"),
            _ => value.to_string(),
        };
        values.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    fn show_edge(&self, edge: &Edge) -> String {
        format!("{}({})", edge.target, self.show(&edge.args))
    }
}

/// The alternate form ends each instruction with the numbers of its file and line.
impl Display for Function {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, slot) in self.slots.iter().enumerate() {
            writeln!(out, "private {index}: {slot:?}")?;
        }
        for block in self.block_order() {
            let params = self[block].params.iter();
            let params: Vec<_> = params.map(|&p| format!("{p}: {}", self.ty(p))).collect();
            writeln!(out, "{block}({}):", params.join(", "))?;
            for &value in &self[block].body {
                let inst = &self[value];
                let op = match &inst.op {
                    Op::Arith(op) => op.name().into(),
                    Op::Compare(predicate) => predicate.name().into(),
                    Op::Cast(cast) => cast.name().into(),
                    other => format!("{other:?}"),
                };
                let args = self.show(&inst.args);
                match inst.ty {
                    Type::VOID => write!(out, "    {op} {args}")?,
                    ty => write!(out, "    {value}: {ty} = {op} {args}")?,
                }
                match self.lines[value].filter(|_| out.alternate()) {
                    Some(line) => writeln!(out, "  ; {}:{}", line.file, line.number)?,
                    None => writeln!(out)?,
                }
            }
            let exit = &self[block].exit;
            let kind = match exit {
                Exit::Jump(_) => "jump",
                Exit::Branch(..) => "branch",
                Exit::Return(_) => "return",
                Exit::Fault(_) => "fault",
                Exit::Unreachable => "unreachable",
            };
            let edges: Vec<_> = exit.edges().iter().map(|e| self.show_edge(e)).collect();
            let operands = self.show(exit.operands());
            writeln!(out, "    {kind} {operands} {}", edges.join(", "))?;
        }
        Ok(())
    }
}
