//! Writes the address of `x[i + 1]` as that of `x[i]` and a constant.
//!
//! The two then read as fields of one record, which a lane fetches at once. Interpolation in a
//! table or an image is the usual case.

use crate::compiler::ir::{self, Arith, Function, Op, Type};

pub fn share_bases(f: &Function) -> Function {
    ir::rewrite(f, |copy, value| {
        let (Op::PtrAdd, &[start, bytes]) = (&f[value].op, &f[value].args[..]) else {
            return None;
        };
        let [sum, size] = f
            .as_binary(bytes, Arith::Mul)
            .filter(|_| f.ty(bytes) == Type::I64)?;
        let [index, offset] = f.as_binary(sum, Arith::Add)?;
        let further = f.signed_constant(offset)? * f.signed_constant(size)?;
        let (start, index, size) = (copy.get(start), copy.get(index), copy.get(size));
        let bytes = copy.b.mul(index, size);
        let base = copy.b.ptr_add(start, bytes);
        Some(copy.b.ptr_offset(base, further))
    })
}
