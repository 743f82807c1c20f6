//! Which values go into addresses.

use crate::compiler::ir::{Arith, Cast, Function, Map, Op, Value};

/// Marks the offsets of pointers, and the terms and factors that they are sums and products of.
pub fn address_parts(f: &Function) -> Map<Value, bool> {
    let offsets = f.instructions().filter(|&value| f[value].op == Op::PtrAdd);
    let mut work: Vec<Value> = offsets.map(|value| f[value].args[1]).collect();
    let mut parts: Map<Value, bool> = Map::default();
    while let Some(value) = work.pop() {
        let is_linear = matches!(
            f[value].op,
            Op::Arith(Arith::Add | Arith::Sub | Arith::Mul | Arith::Shl)
                | Op::Cast(Cast::Trunc | Cast::ZExt | Cast::SExt)
        );
        if !std::mem::replace(&mut parts[value], true) && is_linear {
            work.extend(&f[value].args);
        }
    }
    parts
}
