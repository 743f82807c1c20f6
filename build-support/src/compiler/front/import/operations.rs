//! Instructions other than calls and memory accesses.

use super::{Imported, Importer, unsupported};
use crate::compiler::ir::{Arith, Builder, Cast, Predicate, Type, Value};
use crate::compiler::llvm::{LLVMIntPredicate, LLVMRealPredicate, Node, Opcode, TyKind};

fn arith_of(opcode: Opcode) -> Option<Arith> {
    use Opcode::*;
    Some(match opcode {
        LLVMAdd => Arith::Add,
        LLVMSub => Arith::Sub,
        LLVMMul => Arith::Mul,
        LLVMUDiv => Arith::UDiv,
        LLVMSDiv => Arith::SDiv,
        LLVMURem => Arith::URem,
        LLVMSRem => Arith::SRem,
        LLVMShl => Arith::Shl,
        LLVMLShr => Arith::LShr,
        LLVMAShr => Arith::AShr,
        LLVMAnd => Arith::And,
        LLVMOr => Arith::Or,
        LLVMXor => Arith::Xor,
        LLVMFAdd => Arith::FAdd,
        LLVMFSub => Arith::FSub,
        LLVMFMul => Arith::FMul,
        LLVMFDiv => Arith::FDiv,
        LLVMFRem => Arith::FRem,
        LLVMFNeg => Arith::FNeg,
        _ => return None,
    })
}

fn cast_of(opcode: Opcode) -> Option<Cast> {
    use Opcode::*;
    Some(match opcode {
        LLVMTrunc => Cast::Trunc,
        LLVMZExt => Cast::ZExt,
        LLVMSExt => Cast::SExt,
        LLVMFPToUI => Cast::FloatToUnsigned,
        LLVMFPToSI => Cast::FloatToSigned,
        LLVMUIToFP => Cast::UnsignedToFloat,
        LLVMSIToFP => Cast::SignedToFloat,
        LLVMFPTrunc => Cast::FloatTrunc,
        LLVMFPExt => Cast::FloatExt,
        LLVMPtrToInt | LLVMPtrToAddr => Cast::PtrToInt,
        LLVMIntToPtr => Cast::IntToPtr,
        _ => return None,
    })
}

/// The predicate of a comparison, and whether it takes the operands in the other order.
fn predicate_of(inst: Node) -> Option<(Predicate, bool)> {
    use LLVMIntPredicate::*;
    use LLVMRealPredicate::*;
    use Predicate::*;
    if inst.is(Opcode::LLVMICmp) {
        return Some(match inst.int_predicate()? {
            LLVMIntEQ => (Eq, false),
            LLVMIntNE => (Ne, false),
            LLVMIntULT => (ULt, false),
            LLVMIntULE => (ULe, false),
            LLVMIntUGT => (ULt, true),
            LLVMIntUGE => (ULe, true),
            LLVMIntSLT => (SLt, false),
            LLVMIntSLE => (SLe, false),
            LLVMIntSGT => (SLt, true),
            LLVMIntSGE => (SLe, true),
        });
    }
    Some(match inst.float_predicate()? {
        LLVMRealOEQ => (FEq, false),
        LLVMRealONE => (FNe, false),
        LLVMRealOLT => (FLt, false),
        LLVMRealOLE => (FLe, false),
        LLVMRealOGT => (FLt, true),
        LLVMRealOGE => (FLe, true),
        LLVMRealORD => (Ordered, false),
        LLVMRealUNO => (Unordered, false),
        LLVMRealUEQ => (FEqOrNan, false),
        LLVMRealUNE => (FNeOrNan, false),
        LLVMRealULT => (FLtOrNan, false),
        LLVMRealULE => (FLeOrNan, false),
        LLVMRealUGT => (FLtOrNan, true),
        LLVMRealUGE => (FLeOrNan, true),
        LLVMRealPredicateFalse | LLVMRealPredicateTrue => return None,
    })
}

impl<'m> Importer<'_, 'm> {
    /// Applies `op` to each lane of the result. An operand with one lane serves them all.
    pub(super) fn lanewise(
        &mut self,
        result: Node<'m>,
        operands: &[Node<'m>],
        mut op: impl FnMut(&mut Builder, &[Value], Type) -> Value,
    ) -> Imported {
        let operands = operands.iter().map(|&operand| self.scalars(operand));
        let operands: Vec<Vec<Value>> = operands.collect::<Imported<_>>()?;
        let mut lanes = Vec::new();
        for (lane, ty) in self.types(result)?.into_iter().enumerate() {
            let args: Vec<_> = operands.iter().map(|all| all[lane % all.len()]).collect();
            lanes.push(op(&mut self.b, &args, ty));
        }
        Ok(lanes)
    }

    /// Imports an instruction or a constant expression.
    pub(super) fn operation(&mut self, inst: Node<'m>) -> Imported {
        use Opcode::*;
        let opcode = inst.opcode().ok_or_else(|| unsupported(inst))?;
        let operands = inst.operands();
        if let Some(op) = arith_of(opcode) {
            // Addition and subtraction keep strides and intervals; these spellings of them don't.
            let op = if inst.is_disjoint_or() {
                Arith::Add
            } else {
                op
            };
            let op = if self.signature.is_none() {
                op.exact()
            } else {
                op
            };
            return self.lanewise(inst, &operands, |b, args, ty| match (op, args) {
                (Arith::Xor, &[x, ones])
                    if !ty.is_bool() && b.f.constant(ones) == Some(ty.ones()) =>
                {
                    b.sub(ones, x)
                }
                _ => b.arith(op, args),
            });
        }
        if let Some(cast) = cast_of(opcode) {
            return self.lanewise(inst, &operands, |b, args, ty| b.cast(cast, args[0], ty));
        }
        match opcode {
            LLVMICmp | LLVMFCmp => {
                let (predicate, swapped) = predicate_of(inst).ok_or_else(|| unsupported(inst))?;
                if matches!(predicate, Predicate::Eq | Predicate::Ne)
                    && let Some((condition, truth)) =
                        super::null_tests::deciding_condition(operands[0], operands[1])
                {
                    let condition = self.scalar(condition)?;
                    return Ok(vec![
                        self.b.is(condition, truth == (predicate == Predicate::Eq)),
                    ]);
                }
                self.lanewise(inst, &operands, |b, args, _| {
                    b.compare(
                        predicate,
                        args[usize::from(swapped)],
                        args[usize::from(!swapped)],
                    )
                })
            }
            LLVMSelect => self.lanewise(inst, &operands, |b, a, _| b.select(a[0], a[1], a[2])),
            LLVMFreeze => self.scalars(operands[0]),
            LLVMBitCast => {
                let (from, to) = (self.scalars(operands[0])?, self.types(inst)?);
                Ok(self.b.regroup(&from, &to))
            }
            LLVMExtractValue => {
                let part = self.scalars_at_path(inst)?;
                Ok(self.scalars(operands[0])?[part].to_vec())
            }
            LLVMInsertValue => {
                let mut whole = self.scalars(operands[0])?;
                whole.splice(self.scalars_at_path(inst)?, self.scalars(operands[1])?);
                Ok(whole)
            }
            LLVMExtractElement => {
                let (lanes, index) = (self.scalars(operands[0])?, self.scalar(operands[1])?);
                let lanes = lanes.into_iter().zip(0..);
                let picked =
                    lanes.reduce(|(other, _), (lane, at)| (self.pick(index, at, lane, other), at));
                Ok(picked.into_iter().map(|(lane, _)| lane).collect())
            }
            LLVMInsertElement => {
                let lanes = self.scalars(operands[0])?.into_iter().zip(0..);
                let (new, index) = (self.scalar(operands[1])?, self.scalar(operands[2])?);
                Ok(lanes
                    .map(|(old, at)| self.pick(index, at, new, old))
                    .collect())
            }
            LLVMShuffleVector => {
                let both = [self.scalars(operands[0])?, self.scalars(operands[1])?].concat();
                let lanes = inst.shuffle_lanes().into_iter();
                Ok(lanes.map(|lane| both[lane.unwrap_or(0)]).collect())
            }
            LLVMGetElementPtr => Ok(vec![self.element_address(inst)?]),
            LLVMAlloca => Ok(vec![self.private_slot(inst)?]),
            _ if inst.is_atomic() => self.atomic(inst),
            LLVMLoad => self.load(inst),
            LLVMStore => self.store(inst).map(|()| Vec::new()),
            LLVMCall => self.call(inst),
            _ => Err(unsupported(inst)),
        }
    }

    /// `if index == at { chosen } else { other }`.
    fn pick(&mut self, index: Value, at: i128, chosen: Value, other: Value) -> Value {
        let is_here = self.b.eq(index, at);
        self.b.select(is_here, chosen, other)
    }

    /// Which scalars of its first operand an `extractvalue` or `insertvalue` names.
    fn scalars_at_path(&self, inst: Node) -> Imported<std::ops::Range<usize>> {
        let (mut ty, mut start) = (inst.operand(0).ty(), 0);
        for &index in inst.path() {
            for before in 0..index as usize {
                start += self.layout(ty.part(before))?.len();
            }
            ty = ty.part(index as usize);
        }
        Ok(start..start + self.layout(ty)?.len())
    }

    fn element_address(&mut self, inst: Node<'m>) -> Imported<Value> {
        let operands = inst.operands();
        let (mut address, mut ty) = (self.scalar(operands[0])?, inst.indexed_type());
        for (depth, &index) in operands[1..].iter().enumerate() {
            if depth > 0 && matches!(ty.kind(), TyKind::Struct(_)) {
                let field = index.bits().ok_or_else(|| unsupported(inst))?;
                let (field, offset) = self.program.part_of(ty, field as usize);
                (address, ty) = (self.b.ptr_offset(address, offset as i128), field);
                continue;
            }
            if depth > 0 {
                ty = ty.part(0);
            }
            let index = self.scalar(index)?;
            let index = self.b.resize(Cast::SExt, index, Type::I64);
            let bytes = self.b.mul(index, self.program.size_of(ty) as i128);
            address = self.b.ptr_add(address, bytes);
        }
        Ok(address)
    }
}
