//! The operations.

use precast_abi::offload::Input;

use super::Type;

/// Declares an enum whose variants have names, which are also LLVM's.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

named! {
    /// A lane-wise operation whose operands and result have one type. Integers wrap.
    Arith {
        Add = "add", Sub = "sub", Mul = "mul",
        UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr",
        And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem", FNeg = "fneg",
        UMin = "llvm.umin", UMax = "llvm.umax", SMin = "llvm.smin", SMax = "llvm.smax",
        UAddSat = "llvm.uadd.sat", USubSat = "llvm.usub.sat",
        SAddSat = "llvm.sadd.sat", SSubSat = "llvm.ssub.sat",
        Abs = "llvm.abs", CountOnes = "llvm.ctpop",
        LeadingZeros = "llvm.ctlz", TrailingZeros = "llvm.cttz",
        SwapBytes = "llvm.bswap", ReverseBits = "llvm.bitreverse",
        FunnelLeft = "llvm.fshl", FunnelRight = "llvm.fshr",
        Sqrt = "llvm.sqrt", FAbs = "llvm.fabs", CopySign = "llvm.copysign",
        Floor = "llvm.floor", Ceil = "llvm.ceil", FTrunc = "llvm.trunc",
        Round = "llvm.round", RoundEven = "llvm.rint",
        FMin = "llvm.minnum", FMax = "llvm.maxnum",
        FMinimum = "llvm.minimum", FMaximum = "llvm.maximum",
        FMinimumNum = "llvm.minimumnum", FMaximumNum = "llvm.maximumnum",
        Fma = "llvm.fma",
        // The float mode leaves these as they are.
        ExactAdd = "exact fadd", ExactSub = "exact fsub", ExactMul = "exact fmul", ExactDiv = "exact fdiv",
        // Fused if the processor can, unless the mode is strict.
        MulAdd = "llvm.fmuladd",
        // Within 4 ULP, for the fast mode.
        InverseSqrt = "inverse sqrt",
        // The products of the low halves and of the high halves of two `i32`, as signed, added up.
        DotPairs = "dot pairs",
        // Of a vector on x86-64, to 11 bits. It takes a denormal for zero.
        EstimateInverseSqrt = "estimate rsqrt",
    }
}

impl Arith {
    /// The same operation, out of the float mode's reach.
    pub fn exact(self) -> Self {
        match self {
            Self::FAdd => Self::ExactAdd,
            Self::FSub => Self::ExactSub,
            Self::FMul => Self::ExactMul,
            Self::FDiv => Self::ExactDiv,
            _ => self,
        }
    }

    /// Whether it takes many times as long as a float addition.
    pub fn is_slow_float(self) -> bool {
        matches!(
            self,
            Self::FDiv | Self::ExactDiv | Self::FRem | Self::Sqrt | Self::InverseSqrt
        )
    }

    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    pub fn is_signed_division(self) -> bool {
        matches!(self, Self::SDiv | Self::SRem)
    }

    /// For a minimum or maximum of integers, their order and whether it takes the lesser.
    pub fn as_extremum(self) -> Option<(Predicate, bool)> {
        match self {
            Self::UMin | Self::UMax => Some((Predicate::ULe, self == Self::UMin)),
            Self::SMin | Self::SMax => Some((Predicate::SLe, self == Self::SMin)),
            _ => None,
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }

    /// Whether this is an integer operation whose operands may be swapped.
    pub fn commutes(self) -> bool {
        use Arith::*;
        matches!(self, Add | Mul | And | Or | Xor | UMin | UMax | SMin | SMax)
    }
}

named! {
    /// A comparison. "Greater" is spelled by swapping the operands.
    Predicate {
        Eq = "icmp eq", Ne = "icmp ne",
        ULt = "icmp ult", ULe = "icmp ule", SLt = "icmp slt", SLe = "icmp sle",
        FEq = "fcmp oeq", FNe = "fcmp one", FLt = "fcmp olt", FLe = "fcmp ole",
        Ordered = "fcmp ord", Unordered = "fcmp uno",
        FEqOrNan = "fcmp ueq", FNeOrNan = "fcmp une", FLtOrNan = "fcmp ult", FLeOrNan = "fcmp ule",
    }
}

impl Predicate {
    /// The negation of an integer comparison, which takes the operands in the other order.
    pub fn negated_and_swapped(self) -> Option<Self> {
        Some(match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::ULt => Self::ULe,
            Self::ULe => Self::ULt,
            Self::SLt => Self::SLe,
            Self::SLe => Self::SLt,
            _ => return None,
        })
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::SLt | Self::SLe)
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::ULt | Self::SLt)
    }
}

named! {
    /// An operation that may overflow, read as signed or unsigned.
    Overflow {
        SAdd = "llvm.sadd.with.overflow", UAdd = "llvm.uadd.with.overflow",
        SSub = "llvm.ssub.with.overflow", USub = "llvm.usub.with.overflow",
        SMul = "llvm.smul.with.overflow", UMul = "llvm.umul.with.overflow",
    }
}

impl Overflow {
    /// The operation that gives the wrapped result.
    pub fn wrapping(self) -> Arith {
        match self {
            Self::SAdd | Self::UAdd => Arith::Add,
            Self::SSub | Self::USub => Arith::Sub,
            Self::SMul | Self::UMul => Arith::Mul,
        }
    }
}

named! {
    Cast {
        Trunc = "trunc", ZExt = "zext", SExt = "sext",
        FloatToUnsigned = "fptoui", FloatToSigned = "fptosi",
        UnsignedToFloat = "uitofp", SignedToFloat = "sitofp",
        FloatTrunc = "fptrunc", FloatExt = "fpext",
        PtrToInt = "ptrtoint", IntToPtr = "inttoptr", Bits = "bitcast",
        // Between `f32` and the bits of an `f16`.
        HalfToFloat = "fpext half", FloatToHalf = "fptrunc half",
    }
}

named! {
    /// A relaxed atomic operation. It returns the old value, unless it is a store.
    Atomic {
        Load = "load", Store = "store", CompareExchange = "cmpxchg", Swap = "xchg",
        Add = "add", Sub = "sub", And = "and", Or = "or", Xor = "xor",
        SMin = "min", SMax = "max", UMin = "umin", UMax = "umax",
        FAdd = "fadd", FSub = "fsub", FMin = "fmin", FMax = "fmax",
    }
}

/// An operation of neighbours by local linear id, which wait for it together. The collectives of a
/// group use sub-groups of their own width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubGroupOp {
    Barrier,
    /// `[vote]`: a bit for each live lane that votes.
    Ballot,
    /// `[value, lane]`: the value of that lane if it is live, or else the item's own.
    Shuffle,
}

/// A piece of memory that a kernel can address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// The argument at this index.
    Arg(usize),
    /// A constant, by its index among the crate's tables, or the kernel's once it is detached.
    Table(usize),
    /// One of the function's [`Slot`](super::Slot)s.
    Private(usize),
    /// What the runtime gives to SPIR-V and PTX beside the arguments.
    Provided(Input),
}

/// A value that is there from the start. Where it holds a bare number, that is an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    GlobalId(usize),
    LocalId(usize),
    GroupId(usize),
    LocalLinearId,
    /// The local linear id modulo this power of two.
    SubGroupLane(usize),
    /// The local linear id of the first item that was live at the last barrier.
    Leader,
    /// The operand at this index of the [`Op::Region`] that runs the function.
    Carried(usize),
    /// How many items a group has, padding included.
    GroupItems,
    /// See [`precast_abi::Query::HasSubGroups`].
    HasSubGroups,
    /// A word that the runtime gives to SPIR-V and PTX.
    Given(Input),
    /// The length of an array with an entry for each item of a group.
    ItemSlots,
    /// The item's position among those that run together.
    Lane,
    /// How many items of its row come before it along the axis, modulo [`precast_abi::REDUCTION_COLUMNS`].
    Column(usize),
    /// How many items run together.
    LaneCount,
    Start(usize),
    Extent(usize),
    GroupSize(usize),
    TileStart(usize),
    TileEnd(usize),
    Shape {
        param: usize,
        axis: usize,
    },
    /// Part of an argument that is passed by value.
    Field {
        param: usize,
        offset: usize,
    },
    Address(Memory),
}

impl Leaf {
    /// The most that [`Self::LaneCount`] can be. A mask of all lanes has to fit an integer.
    pub const MOST_LANES: usize = 64;

    /// A field, or what is carried, may have any.
    pub fn usual_type(self) -> Type {
        let is_address = matches!(self, Self::Address(_));
        if is_address { Type::PTR } else { Type::I64 }
    }

    /// Whether all items of a launch see one value.
    pub fn is_launch_uniform(self) -> bool {
        use Leaf::*;
        match self {
            Start(_) | Extent(_) | GroupSize(_) | TileStart(_) | TileEnd(_) | ItemSlots => true,
            GroupItems | Shape { .. } | Field { .. } => true,
            Address(memory) => matches!(memory, Memory::Arg(_) | Memory::Provided(_)),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// These bits in every lane.
    Const(u128),
    Leaf(Leaf),
    /// A parameter of a block.
    Param,
    Arith(Arith),
    Compare(Predicate),
    Overflows(Overflow),
    Cast(Cast),
    /// `[condition, if true, if false]`.
    Select,
    /// `[pointer, bytes]`.
    PtrAdd,
    /// A pure scalar function of the host, or one that a device may [estimate](super::ESTIMATED).
    Call(Box<str>),
    /// `[pointer]` or `[pointer, mask]`. A vector of pointers makes it a gather.
    /// Lanes that the mask leaves out are zero.
    Load {
        align: usize,
    },
    /// `[pointer, value]` or `[pointer, value, mask]`. A vector of pointers makes it a scatter.
    Store {
        align: usize,
    },
    /// `[condition, values..]`: panics at this site unless the condition holds.
    Check {
        site: usize,
    },
    /// `[condition]`: unless it holds, the items start again in the function's fallback.
    Guard,
    /// `[pointer, vector]`: an aligned store that bypasses the caches.
    Stream,
    /// Orders the streaming stores before it with all that follow.
    EndStreaming,
    /// `[pointer, operands..]`.
    Atomic(Atomic),
    Fence,
    /// Becomes no code, but keeps LLVM from removing its block.
    SideEffect,
    /// Becomes no code, but LLVM's scheduler moves nothing across it. Only for x86-64.
    SchedulingBarrier,
    /// `[message, length]`.
    Print,
    /// `[pointer, length]`: fills memory with zeros.
    Zero,
    /// Waits for the group. Barriers with one site are the same barrier.
    Barrier {
        site: usize,
    },
    /// `[pointer]`: a barrier that leaves the answer of [`precast_abi::intrinsics::CENSUS`] there.
    Census {
        site: usize,
    },
    /// A barrier that tells how many items have not yet returned. Only for PTX.
    Headcount,
    SubGroup {
        op: SubGroupOp,
        width: usize,
        site: usize,
    },
    /// Runs a part of a kernel for all items of a group, with values that they share.
    Region(usize),
    /// The operand, in which uninitialised bits have become arbitrary but fixed.
    Freeze,
    /// `[condition]`: the same for all items that run together, and true only if each of theirs is.
    Unanimous,
    /// `[priority, favourite]`: of the items that run together, the lane of one with the greatest, as unsigned.
    /// That is the favourite, a lane that all agree on, if it can be.
    Elect,
    /// `[value, lane]`: the value of that one of the items that run together.
    Broadcast,
    /// `[condition]`: for how many of the items that run together it holds.
    Count,
    /// `[start, value]`: combines the start with the values of the items that run together, or with the lanes
    /// of a vector. Only [`Arith::ExactAdd`] keeps their order.
    Reduce(Arith),
    /// One scalar in every lane.
    Splat,
    /// A vector of the operands.
    Vector,
    /// `[vector, lane]`.
    Extract,
    /// `[table, lanes]`: those lanes of a whole register of `i32`, modulo its length. Only for AVX2 and AVX-512.
    Permute,
    /// The given lanes of two vectors laid end to end.
    Shuffle(Box<[usize]>),
}

impl Op {
    /// Whether the value belongs to no block.
    pub fn is_floating(&self) -> bool {
        matches!(self, Self::Const(_) | Self::Leaf(_))
    }

    pub fn has_effect(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Store { .. } | Check { .. } | Guard | Fence | Zero | Region(_)
        ) || matches!(self, Stream | EndStreaming | SideEffect | SchedulingBarrier)
            || self.is_serial()
            || self.waits()
    }

    pub fn does_more_than_store(&self) -> bool {
        self.has_effect() && !matches!(self, Op::Store { .. })
    }

    /// Whether lanes have to do it one after another.
    pub fn is_serial(&self) -> bool {
        matches!(self, Self::Atomic(_) | Self::Print)
    }

    /// Whether it involves other items.
    pub fn waits(&self) -> bool {
        self.waits_for_group() || matches!(self, Self::SubGroup { .. })
    }

    pub fn waits_for_group(&self) -> bool {
        matches!(
            self,
            Self::Barrier { .. } | Self::Census { .. } | Self::Headcount
        )
    }

    /// Whether the result depends on which items run together, and is the same for all of them.
    pub fn is_across_lanes(&self) -> bool {
        matches!(
            self,
            Self::Unanimous | Self::Elect | Self::Broadcast | Self::Count | Self::Reduce(_)
        )
    }

    pub fn is_check(&self) -> bool {
        matches!(self, Self::Check { .. })
    }

    /// Where in the source it waits.
    pub fn site(&self) -> usize {
        match *self {
            Self::Barrier { site } | Self::Census { site } | Self::SubGroup { site, .. } => site,
            _ => unreachable!("{self} does not wait"),
        }
    }

    pub fn sub_group_width(&self) -> Option<usize> {
        match *self {
            Self::SubGroup { width, .. } => Some(width),
            _ => None,
        }
    }

    /// Whether the result depends on the operands alone.
    pub fn is_pure(&self) -> bool {
        !self.has_effect() && !matches!(self, Self::Load { .. } | Self::Param)
    }
}
