//! The calls that remain after inlining: Precast's own, LLVM's intrinsics and C's math library.

use precast_abi::Query;
use precast_abi::intrinsics::QUERY;

use super::super::flatten::as_query;
use super::super::{cooperation, math, panics};
use super::floats::{fraction_and_exponent, integer_power, is_of_class, saturate};
use super::{Imported, Importer, unsupported};
use crate::compiler::ir::{self, Arith, Builder, Cast, Leaf, Op, Overflow, Predicate, Type, Value};
use crate::compiler::llvm::{Node, TyKind};

/// Intrinsics that only inform the optimiser.
const HINTS: &[&str] = &[
    "llvm.aarch64.isb",
    "llvm.assume",
    "llvm.donothing",
    "llvm.experimental.noalias.scope.decl",
    "llvm.lifetime.end",
    "llvm.lifetime.start",
    "llvm.prefetch",
    "llvm.sideeffect",
    "llvm.x86.sse2.pause",
];

/// The name of an intrinsic without the types that it is overloaded on.
fn base_name(mut name: &str) -> &str {
    while let Some((rest, last)) = name.rsplit_once('.')
        && last.starts_with(['i', 'f', 'p', 'v'])
        && last[1..].starts_with(|c: char| c.is_ascii_digit())
    {
        name = rest;
    }
    name
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn call(&mut self, call: Node<'m>) -> Imported {
        let name = base_name(
            call.callee()
                .filter(|c| c.is_function())
                .map_or("", Node::name),
        );
        let args = call.call_args();
        if let Some(op) = Arith::from_name(name).filter(|_| name.starts_with("llvm.")) {
            // Since Rust 1.96, `min` and `max` are these.
            let op = match op {
                Arith::FMinimumNum if call.ignores_sign_of_zero() => Arith::FMin,
                Arith::FMaximumNum if call.ignores_sign_of_zero() => Arith::FMax,
                op => op,
            };
            // The others are flags that allow poison.
            let operands: Vec<_> = args
                .into_iter()
                .filter(|arg| arg.ty() == call.ty())
                .collect();
            return self.lanewise(call, &operands, |b, args, _| b.arith(op, args));
        }
        if let Some(overflow) = Overflow::from_name(name) {
            let mut both =
                self.lanewise(args[0], &args, |b, a, _| b.arith(overflow.wrapping(), a))?;
            let flag =
                |b: &mut Builder, a: &[Value], _| b.push(Op::Overflows(overflow), Type::BOOL, a);
            both.extend(self.lanewise(args[0], &args, flag)?);
            return Ok(both);
        }
        let nothing = |()| Vec::new();
        match name {
            _ if HINTS.contains(&name) => Ok(Vec::new()),
            "" if call.ty().kind() == TyKind::Void => Ok(Vec::new()),
            _ if cooperation::is_intrinsic(name) => self.cooperate(call, name),
            QUERY => Ok(vec![self.query(call)?]),
            panics::PANIC_SYMBOL => self.panic(call).map(nothing),
            "llvm.memcpy" | "llvm.memmove" => {
                self.copy_block(call, name == "llvm.memmove").map(nothing)
            }
            "llvm.memset" => self.fill_block(call).map(nothing),
            "llvm.threadlocal.address" => self.scalars(args[0]),
            "llvm.roundeven" | "llvm.nearbyint" => {
                self.lanewise(call, &args, |b, a, _| b.arith(Arith::RoundEven, a))
            }
            _ if math::MUL_ADD.contains(&name) => {
                self.lanewise(call, &args, |b, a, _| b.arith(Arith::MulAdd, a))
            }
            math::RARE_PATH => {
                let block = self.b.block();
                self.b.f[block].is_rare = true;
                Ok(Vec::new())
            }
            math::HALF_TO_FLOAT => {
                self.lanewise(call, &args, |b, a, ty| b.cast(Cast::HalfToFloat, a[0], ty))
            }
            math::FLOAT_TO_HALF => {
                self.lanewise(call, &args, |b, a, ty| b.cast(Cast::FloatToHalf, a[0], ty))
            }
            "llvm.ptrmask" => self.lanewise(call, &args, |b, a, _| {
                let bits = b.as_bits(a[0]);
                let kept = b.and(bits, a[1]);
                let change = b.sub(kept, bits);
                b.ptr_add(a[0], change)
            }),
            "llvm.ucmp" => {
                self.lanewise(call, &args, |b, a, ty| ordering(b, Predicate::ULt, a, ty))
            }
            "llvm.scmp" => {
                self.lanewise(call, &args, |b, a, ty| ordering(b, Predicate::SLt, a, ty))
            }
            "llvm.fptosi.sat" => self.lanewise(call, &args, |b, a, ty| saturate(b, a[0], ty, true)),
            "llvm.fptoui.sat" => {
                self.lanewise(call, &args, |b, a, ty| saturate(b, a[0], ty, false))
            }
            "llvm.is.fpclass" => self.lanewise(call, &args, |b, a, _| is_of_class(b, a[0], a[1])),
            "llvm.frexp" => {
                let x = self.scalar(args[0])?;
                Ok(fraction_and_exponent(&mut self.b, x).into())
            }
            _ if math::INTEGER_POWER.contains(&name) => {
                self.lanewise(call, &args, |b, a, _| integer_power(b, a[0], a[1]))
            }
            _ if name.starts_with("llvm.x86.") => self.x86_intrinsic(call, name),
            _ if name.starts_with(super::neon::PREFIX) => self.neon_intrinsic(call, name),
            _ => match name.strip_prefix("llvm.vector.reduce.") {
                Some(op) => self.reduce(call, op),
                None => self.math(call),
            },
        }
    }

    fn query(&mut self, call: Node) -> Imported<Value> {
        let (query, param, axis) = as_query(call).ok_or_else(|| unsupported(call))?;
        Ok(self.b.leaf(match query {
            Query::GlobalId => Leaf::GlobalId(axis),
            Query::LocalId => Leaf::LocalId(axis),
            Query::GroupId => Leaf::GroupId(axis),
            Query::Start => Leaf::Start(axis),
            Query::Extent => Leaf::Extent(axis),
            Query::GroupSize => Leaf::GroupSize(axis),
            Query::Shape => Leaf::Shape { param, axis },
            Query::LocalLinearId if self.signature().rank == 1 => Leaf::LocalId(0),
            Query::LocalLinearId => Leaf::LocalLinearId,
            Query::GroupItems => Leaf::GroupItems,
            Query::HasSubGroups => Leaf::HasSubGroups,
            Query::Lane => Leaf::SubGroupLane(param),
            Query::SubGroupWidth => return Ok(self.b.usize(self.signature().sub_group)),
        }))
    }

    fn panic(&mut self, call: Node<'m>) -> Imported<()> {
        let site = call.operand(0).bits().ok_or_else(|| unsupported(call))? as usize;
        let mut args = vec![self.b.bool(false)];
        for value in call.call_args().into_iter().skip(1) {
            args.push(self.scalar(value)?);
        }
        self.b.push(Op::Check { site }, Type::VOID, &args);
        Ok(())
    }

    /// Combines the lanes in order, after the start value if there is one.
    fn reduce(&mut self, call: Node<'m>, op: &str) -> Imported {
        let op = match op {
            "fmin" => Some(Arith::FMin),
            "fmax" => Some(Arith::FMax),
            _ => Arith::from_name(op).or_else(|| Arith::from_name(&format!("llvm.{op}"))),
        };
        let op = op.ok_or_else(|| unsupported(call))?;
        let mut lanes = Vec::new();
        for arg in call.call_args() {
            lanes.extend(self.scalars(arg)?);
        }
        Ok(Vec::from_iter(
            lanes.into_iter().reduce(|a, b| self.b.arith(op, &[a, b])),
        ))
    }

    fn math(&mut self, call: Node<'m>) -> Imported {
        let name = math::c_name(call).ok_or_else(|| unsupported(call))?;
        let is_fast = self
            .signature
            .is_some_and(|own| own.float == precast_abi::FloatMode::Fast);
        let is_for_devices = self.schedule == ir::Schedule::Concurrent;
        let may_be_estimated = is_fast && is_for_devices && ir::ESTIMATED.contains(&&*name);
        let code = self.library.get(&name).filter(|_| !may_be_estimated);
        self.lanewise(call, &call.call_args(), |b, args, ty| match code {
            Some(code) => {
                let result =
                    math::shortcut(&name, b, args).unwrap_or_else(|| ir::inline(code, b, args, ty));
                if is_for_devices {
                    math::keeping_denormals(&name, b, args[0], result)
                } else {
                    result
                }
            }
            None => b.push(Op::Call(name.as_str().into()), ty, args),
        })
    }
}

/// -1, 0 or 1.
fn ordering(b: &mut Builder, less: Predicate, args: &[Value], ty: Type) -> Value {
    let [above, below] = [[args[1], args[0]], [args[0], args[1]]].map(|[x, y]| {
        let holds = b.compare(less, x, y);
        b.zext(holds, ty)
    });
    b.sub(above, below)
}
