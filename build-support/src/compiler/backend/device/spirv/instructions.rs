//! Writes single instructions.

use spirv::{Capability, Op as Spirv, Scope, StorageClass, Word};

use super::module::{Id, Section};
use super::{Environment, Writer};
use crate::compiler::ir::{Access, Arith, Atomic, Cast, Op, Predicate, SubGroupOp, Type, Value};

fn arithmetic(op: Arith, ty: Type) -> Option<Spirv> {
    Some(match op {
        Arith::And if ty.is_bool() => Spirv::LogicalAnd,
        Arith::Or if ty.is_bool() => Spirv::LogicalOr,
        Arith::Xor if ty.is_bool() => Spirv::LogicalNotEqual,
        Arith::And => Spirv::BitwiseAnd,
        Arith::Or => Spirv::BitwiseOr,
        Arith::Xor => Spirv::BitwiseXor,
        Arith::Add => Spirv::IAdd,
        Arith::Sub => Spirv::ISub,
        Arith::Mul => Spirv::IMul,
        Arith::UDiv => Spirv::UDiv,
        Arith::SDiv => Spirv::SDiv,
        Arith::URem => Spirv::UMod,
        Arith::SRem => Spirv::SRem,
        Arith::Shl => Spirv::ShiftLeftLogical,
        Arith::LShr => Spirv::ShiftRightLogical,
        Arith::AShr => Spirv::ShiftRightArithmetic,
        Arith::FAdd | Arith::ExactAdd => Spirv::FAdd,
        Arith::FSub | Arith::ExactSub => Spirv::FSub,
        Arith::FMul | Arith::ExactMul => Spirv::FMul,
        Arith::FDiv | Arith::ExactDiv => Spirv::FDiv,
        Arith::FNeg => Spirv::FNegate,
        _ => return None,
    })
}

fn comparison(predicate: Predicate, operands: Type) -> Spirv {
    match predicate {
        Predicate::Eq if operands.is_bool() => Spirv::LogicalEqual,
        Predicate::Ne if operands.is_bool() => Spirv::LogicalNotEqual,
        Predicate::Eq => Spirv::IEqual,
        Predicate::Ne => Spirv::INotEqual,
        Predicate::ULt => Spirv::ULessThan,
        Predicate::ULe => Spirv::ULessThanEqual,
        Predicate::SLt => Spirv::SLessThan,
        Predicate::SLe => Spirv::SLessThanEqual,
        Predicate::FEq => Spirv::FOrdEqual,
        Predicate::FNe => Spirv::FOrdNotEqual,
        Predicate::FLt => Spirv::FOrdLessThan,
        Predicate::FLe => Spirv::FOrdLessThanEqual,
        Predicate::Ordered => Spirv::Ordered,
        Predicate::Unordered => Spirv::Unordered,
        Predicate::FEqOrNan => Spirv::FUnordEqual,
        Predicate::FNeOrNan => Spirv::FUnordNotEqual,
        Predicate::FLtOrNan => Spirv::FUnordLessThan,
        Predicate::FLeOrNan => Spirv::FUnordLessThanEqual,
    }
}

fn atomic(op: Atomic) -> Spirv {
    match op {
        Atomic::Load => Spirv::AtomicLoad,
        Atomic::Store => Spirv::AtomicStore,
        Atomic::CompareExchange => Spirv::AtomicCompareExchange,
        Atomic::Swap => Spirv::AtomicExchange,
        Atomic::Add => Spirv::AtomicIAdd,
        Atomic::Sub => Spirv::AtomicISub,
        Atomic::And => Spirv::AtomicAnd,
        Atomic::Or => Spirv::AtomicOr,
        Atomic::Xor => Spirv::AtomicXor,
        Atomic::SMin => Spirv::AtomicSMin,
        Atomic::SMax => Spirv::AtomicSMax,
        Atomic::UMin => Spirv::AtomicUMin,
        Atomic::UMax => Spirv::AtomicUMax,
        Atomic::FAdd | Atomic::FSub | Atomic::FMin | Atomic::FMax => {
            unreachable!("floats are updated as bits")
        }
    }
}

impl Writer<'_> {
    pub(super) fn instruction<E: Environment>(&mut self, environment: &mut E, value: Value) {
        let (inst, ty) = (&self.f[value], self.f.ty(value));
        if let Some(access) = self.f.access(value) {
            return self.access(environment, access);
        }
        if matches!(inst.op, Op::PtrAdd | Op::Freeze) || environment.special(self, value) {
            return;
        }
        let mut args: Vec<Id> = inst.args.iter().map(|&arg| self.id(arg)).collect();
        let from = inst.args.first().map_or(ty, |&arg| self.f.ty(arg));
        match inst.op {
            Op::Arith(op) => {
                // An oversized shift gives some value in our IR, but none here.
                if op.is_shift()
                    && self
                        .f
                        .constant(inst.args[1])
                        .is_none_or(|by| by >= ty.bits().into())
                {
                    let most = self.module.constant(ty, (ty.bits() - 1).into());
                    args[1] = self.temporary(Spirv::BitwiseAnd, ty, &[args[1], most]);
                }
                match arithmetic(op, ty) {
                    Some(op) => self.define(value, op, &args),
                    None => self.call(value, E::library_function(op), &args),
                }
            }
            Op::Compare(predicate) => self.define(value, comparison(predicate, from), &args),
            Op::Cast(cast) => self.cast(value, cast, from, args[0]),
            Op::Select => self.define(value, Spirv::Select, &args),
            Op::Fence => self.synchronise(environment, E::DEVICE, false),
            Op::Barrier { .. } => self.synchronise(environment, Scope::Workgroup, true),
            Op::SubGroup {
                op: SubGroupOp::Barrier,
                ..
            } => {
                let waits = !self.entry.flavour.fences_sub_groups;
                self.synchronise(environment, Scope::Subgroup, waits);
            }
            Op::SubGroup {
                op: SubGroupOp::Shuffle,
                ..
            } => self.shuffle(value, args[0], args[1]),
            Op::SubGroup {
                op: SubGroupOp::Ballot,
                ..
            } => self.ballot(value, args[0]),
            ref op => unreachable!("{op:?} is lowered"),
        }
    }

    pub(super) fn call(&mut self, value: Value, function: Word, args: &[Id]) {
        self.define(
            value,
            Spirv::ExtInst,
            &[&[self.library, function], args].concat(),
        );
    }

    fn access<E: Environment>(&mut self, environment: &mut E, access: Access) {
        let (value, inst) = (access.value, &self.f[access.value]);
        let (pointer, class, held) = environment.pointer(self, access);
        let mut operands = vec![pointer];
        if let Op::Atomic(op) = inst.op {
            if held.bits() == 64 {
                self.module.require(Capability::Int64Atomics);
            }
            let scope = if class == StorageClass::Workgroup {
                Scope::Workgroup
            } else {
                E::DEVICE
            };
            let relaxed = self.word(spirv::MemorySemantics::RELAXED.bits());
            operands.extend([self.word(scope as Word), relaxed]);
            operands.extend((op == Atomic::CompareExchange).then_some(relaxed));
            // A comparison's new value comes before the expected one.
            operands.extend(inst.args[1..].iter().rev().map(|&arg| self.id(arg)));
            return self.define(value, atomic(op), &operands);
        }
        let converts = held != access.ty;
        if let Some(data) = access.data {
            let data = self.id(data);
            operands.push(if converts {
                self.temporary(Spirv::Bitcast, held, &[data])
            } else {
                data
            });
        }
        operands.extend(environment.manner(self, access));
        if access.writes() {
            self.push(Spirv::Store, &operands);
        } else if converts {
            let loaded = self.temporary(Spirv::Load, held, &operands);
            self.define(value, Spirv::Bitcast, &[loaded]);
        } else {
            self.define(value, Spirv::Load, &operands);
        }
    }

    fn cast(&mut self, value: Value, cast: Cast, from: Type, operand: Id) {
        let to = self.f.ty(value);
        let op = match cast {
            Cast::ZExt | Cast::SExt if from.is_bool() => {
                let set = if cast == Cast::ZExt { 1 } else { to.ones() };
                let [set, clear] = [set, 0].map(|bits| self.module.constant(to, bits));
                return self.define(value, Spirv::Select, &[operand, set, clear]);
            }
            Cast::Trunc if to.is_bool() => {
                let one = self.module.constant(from, 1);
                let lowest = self.temporary(Spirv::BitwiseAnd, from, &[operand, one]);
                return self.define(value, Spirv::IEqual, &[lowest, one]);
            }
            Cast::Trunc | Cast::ZExt => Spirv::UConvert,
            Cast::SExt => Spirv::SConvert,
            Cast::FloatToUnsigned => Spirv::ConvertFToU,
            Cast::FloatToSigned => Spirv::ConvertFToS,
            Cast::UnsignedToFloat => Spirv::ConvertUToF,
            Cast::SignedToFloat => Spirv::ConvertSToF,
            Cast::FloatTrunc | Cast::FloatExt => Spirv::FConvert,
            Cast::Bits => Spirv::Bitcast,
            _ => unreachable!("{cast:?} is lowered"),
        };
        self.define(value, op, &[operand]);
    }

    /// A barrier if it `waits`, and else a fence.
    fn synchronise(&mut self, environment: &impl Environment, scope: Scope, waits: bool) {
        let semantics = self.word(environment.ordering(scope).bits());
        let scope = self.word(scope as Word);
        match waits {
            true => self.push(Spirv::ControlBarrier, &[scope, scope, semantics]),
            false => self.push(Spirv::MemoryBarrier, &[scope, semantics]),
        }
    }

    fn shuffle(&mut self, value: Value, word: Id, mut lane: Id) {
        self.module.require(Capability::GroupNonUniformShuffle);
        if let Some(first) = self.first_lane {
            lane = self.temporary(Spirv::IAdd, Type::I32, &[first, lane]);
        }
        let scope = self.word(Scope::Subgroup as Word);
        self.define(value, Spirv::GroupNonUniformShuffle, &[scope, word, lane]);
    }

    /// The bits past the sub-group's own may be anything.
    fn ballot(&mut self, value: Value, vote: Id) {
        self.module.require(Capability::GroupNonUniformBallot);
        let (scope, word) = (
            self.word(Scope::Subgroup as Word),
            self.module.ty(Type::I32),
        );
        let words = self.module.compound(Spirv::TypeVector, &[word, 4]);
        let votes = self.module.define(
            Section::Code,
            Spirv::GroupNonUniformBallot,
            words,
            &[scope, vote],
        );
        let [low, high] = [0, 1].map(|index| {
            let half = self.temporary(Spirv::CompositeExtract, Type::I32, &[votes, index]);
            self.temporary(Spirv::UConvert, Type::I64, &[half])
        });
        let shift = self.module.constant(Type::I64, 32);
        let high = self.temporary(Spirv::ShiftLeftLogical, Type::I64, &[high, shift]);
        let Some(first) = self.first_lane else {
            return self.define(value, Spirv::BitwiseOr, &[low, high]);
        };
        let all = self.temporary(Spirv::BitwiseOr, Type::I64, &[low, high]);
        self.define(value, Spirv::ShiftRightLogical, &[all, first]);
    }
}
