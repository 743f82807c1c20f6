//! A scalar function, with all that planning and vectorising need to know of it.

use super::access_groups::{self, AccessGroup};
use super::stride_check::Origins;
use super::{Target, frequency};
use crate::compiler::analysis::{
    CACHE_LINE, Cfg, Divergence, PointsTo, Shape, Spread, address_parts,
};
use crate::compiler::ir::{Access, Block, Cast, Function, Map, Memory, Op, Signature, Type, Value};

/// What the vectoriser may do. The [pipeline](crate::compiler::pipeline) turns each on.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Without it, only the lanes of a sub-group make vectors.
    pub vectorises: bool,
    pub interleaves: bool,
    pub groups_accesses: bool,
    pub shuffles_accesses: bool,
    pub checks_strides: bool,
    pub follows_segments: bool,
    pub splits_choices: bool,
    pub loads_windows: bool,
    pub loads_idle_lanes: bool,
    pub joins_stores: bool,
    pub permutes_tables: bool,
    pub tiles_transposes: bool,
    pub halves_stencils: bool,
    pub overlaps_tails: bool,
    pub pairs_tails: bool,
    pub aligns_rows: bool,
    pub streams_stores: bool,
    pub schedules_chains: bool,
    /// The interleave count that is to be used whatever it costs, or 0 for scalar code.
    pub forced_parts: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub signature: &'a Signature,
    pub target: Target,
    pub options: Options,
    /// A body that is not hot gets less code.
    pub is_hot: bool,
    /// A power of two. More would be longer than a row.
    pub most_lanes: usize,
    /// Whether a loop of unknown length is taken to walk through a whole row.
    pub has_long_loops: bool,
}

pub struct Body<'a> {
    /// In loop-closed form.
    pub f: &'a Function,
    pub cx: Context<'a>,
    pub(super) cfg: Cfg,
    pub(super) divergence: Divergence,
    pub(super) points_to: PointsTo,
    pub(super) in_address: Map<Value, bool>,
    pub(super) origins: Origins,
    pub(super) aligned: usize,
    /// The blocks that are reached only through a rare one.
    pub(super) is_rare: Map<Block, bool>,
    /// For each loop, a guess at their number.
    pub(super) rounds: Map<Block, f64>,
    pub(super) groups: Map<Value, Option<AccessGroup>>,
    fallback: Option<Box<Self>>,
}

impl<'a> Body<'a> {
    /// The first lane's local ids will be multiples of `aligned`. See [`Spread::Lanes`].
    pub fn new(f: &'a Function, cx: Context<'a>, aligned: usize) -> Self {
        let (cfg, axis) = (Cfg::new(f), cx.signature.last_axis());
        let mut is_rare: Map<Block, bool> = Map::default();
        for block in cfg.blocks() {
            is_rare[block] = f[block].is_rare || cfg.dominator(block).is_some_and(|d| is_rare[d]);
        }
        let mut body = Self {
            divergence: Divergence::new(f, &cfg, Spread::Lanes { axis, aligned }),
            points_to: PointsTo::new(f),
            in_address: address_parts(f),
            origins: Origins::default(),
            groups: Map::default(),
            rounds: Map::default(),

            fallback: f
                .fallback
                .as_ref()
                .map(|own| Box::new(Self::new(own, cx, aligned))),
            f,
            cx,
            cfg,
            aligned,
            is_rare,
        };
        for header in Vec::from_iter(body.cfg.headers()) {
            body.rounds[header] = frequency::rounds(&body, header);
        }
        body.origins = Origins::new(&body);
        if cx.options.groups_accesses {
            body.groups = access_groups::find(&body);
        }
        body
    }

    /// What scalar code runs.
    pub(super) fn scalar(&self) -> &Self {
        self.fallback.as_deref().unwrap_or(self)
    }

    /// The argument and the stride of a pointer whose lanes lie so close that those which are off may as well load too.
    pub(super) fn array_around_lanes(&self, pointer: Value) -> Option<(Memory, i64)> {
        let (memory, shape) = (
            self.points_to.memory(pointer)?,
            self.divergence.shape(pointer),
        );
        let applies = self.cx.options.loads_idle_lanes && shape.is_within(CACHE_LINE);
        match (memory, shape) {
            (Memory::Arg(_), Shape::Strided(stride)) if applies => Some((memory, stride)),
            _ => None,
        }
    }

    pub(super) fn has_narrow_address(&self, access: Access) -> bool {
        let base = self.f.base_and_offset(access.pointer).0;
        self.narrow_address(base).is_some()
    }

    /// A pointer that varies, as a uniform one and a 32-bit offset.
    pub(super) fn narrow_address(&self, pointer: Value) -> Option<(Value, Value)> {
        let f = self.f;
        let (Op::PtrAdd, &[start, offset]) = (&f[pointer].op, &f[pointer].args[..]) else {
            return None;
        };
        let (Op::Cast(Cast::SExt), &[bits]) = (&f[offset].op, &f[offset].args[..]) else {
            return None;
        };
        (self.divergence.is_uniform(start) && f.ty(bits) == Type::I32).then_some((start, bits))
    }
}
