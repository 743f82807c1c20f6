//! Rerolling: where an item treats all fields of its elements alike, each field becomes an item.
//!
//! The channels of a pixel, or the coordinates of a point, then need not be shuffled apart and together again.

use std::collections::{BTreeMap, HashMap};

use crate::compiler::analysis::{Cfg, Divergence, Linear, PointsTo, Shape};
use crate::compiler::ir::{self, Access, Arith, Function, Leaf, Map, Op, Signature, Value};
use crate::compiler::opt::split_into_fields;

const MOST_FIELDS: usize = 64;

/// How many pairs may be tried for each value, as operands that commute are tried both ways.
const TRIES: usize = 8;

/// Makes `f` the body for one field, whose last id counts those of the tile from 0. Returns how many an item has.
pub fn reroll(f: &mut Function, signature: &Signature) -> Option<usize> {
    let (rerolled, fields) = for_one_field(&split_into_fields(f, signature), signature)?;
    *f = rerolled;
    Some(fields)
}

fn for_one_field(f: &Function, signature: &Signature) -> Option<(Function, usize)> {
    let axis = signature.last_axis();
    let is_plain =
        !f.has(Op::does_more_than_store) && !f.has_variables() && !f.asks_for_group(axis);
    let cfg = is_plain.then(|| Cfg::new(f))?;
    let (lanes, points_to) = (Divergence::along(f, &cfg, axis), PointsTo::new(f));
    let mut records: HashMap<ir::Memory, Vec<Access>> = HashMap::new();
    for store in f.accesses().filter(|access| access.writes()) {
        records
            .entry(points_to.memory(store.pointer)?)
            .or_default()
            .push(store);
    }
    let fields = records.values().next()?.len();
    let is_uniform = |block: ir::Block| {
        f[block]
            .exit
            .operands()
            .iter()
            .all(|&on| lanes.is_uniform(on))
    };
    if !(2..=MOST_FIELDS).contains(&fields) || !cfg.blocks().all(is_uniform) {
        return None;
    }
    let mut is_first: Map<Value, bool> = Map::default();
    for stores in records.values_mut() {
        stores.sort_by_key(|store| Linear::of(f, store.pointer).constant);
        is_first[stores[0].value] = true;
    }
    // No field may see what another has stored, whatever their order.
    let mut position: Map<Value, usize> = Map::default();
    f.instructions()
        .enumerate()
        .for_each(|(at, value)| position[value] = at);
    let is_separate = f.accesses().all(|access| {
        let Some(stores) = points_to
            .memory(access.pointer)
            .map(|memory| records.get(&memory))
        else {
            return false;
        };
        stores.is_none_or(|stores| {
            let is_its_store = |store: &Access| {
                Linear::of(f, store.pointer) == Linear::of(f, access.pointer)
                    && store.ty.bytes() == access.ty.bytes()
                    && position[access.value] <= position[store.value]
                    && cfg.loop_at(store.value).is_none()
            };
            stores.len() == fields && stores.iter().any(is_its_store)
        })
    });
    let (incoming, mut records) = (f.incoming(), Vec::from_iter(records.into_values()));
    records.sort_by_key(|stores| stores[0].value);
    let is_like_first = |field| {
        let mut pairs = Pairs {
            f,
            cfg: &cfg,
            lanes: &lanes,
            incoming: &incoming,
            fields,
            field,
            assumed: BTreeMap::new(),
            tries: TRIES * f.values().count(),
        };
        records
            .iter()
            .all(|stores| pairs.are_alike(stores[0].value, stores[field].value))
    };
    (is_separate && (1..fields).all(is_like_first)).then_some(())?;
    let rerolled = ir::rewrite(f, |copy, value| {
        if f.as_leaf(value) == Some(Leaf::GlobalId(axis)) {
            return Some(copy.b.leaf(Leaf::TileStart(axis)));
        }
        let access = f
            .access(value)
            .filter(|access| !lanes.is_uniform(access.pointer))?;
        let (mut args, id) = (copy.args(value), copy.b.leaf(Leaf::GlobalId(axis)));
        if access.writes() && !is_first[value] {
            return Some(id);
        }
        let (base, offset) = copy.b.f.base_and_offset(args[0]);
        let base = copy.b.element(base, id, access.ty.bytes());
        args[0] = copy.b.ptr_offset(base, offset);
        let align = access.align.min(1 << access.ty.bytes().trailing_zeros());
        let op = if access.writes() {
            Op::Store { align }
        } else {
            Op::Load { align }
        };
        Some(copy.b.push(op, f.ty(value), &args))
    });
    Some((rerolled, fields))
}

/// Compares what an item computes for its first field and for another.
struct Pairs<'a> {
    f: &'a Function,
    cfg: &'a Cfg,
    lanes: &'a Divergence,
    incoming: &'a Map<Value, Vec<Value>>,
    fields: usize,
    field: usize,
    /// The pairs that count as alike, each with how many did before it. So a loop is alike unless it is shown not to be.
    assumed: BTreeMap<[Value; 2], usize>,
    tries: usize,
}

impl Pairs<'_> {
    fn are_alike(&mut self, first: Value, other: Value) -> bool {
        if first == other {
            return self.lanes.is_uniform(first);
        }
        if self.assumed.contains_key(&[first, other]) {
            return true;
        }
        let (f, before) = (self.f, self.assumed.len());
        self.assumed.insert([first, other], before);
        self.tries = self.tries.saturating_sub(1);
        let is_in_place = self.cfg.home(first) == self.cfg.home(other);
        // Each field will run where the first one does.
        let homes = self.cfg.home(other).zip(self.cfg.home(first));
        let has_run = homes.is_some_and(|(other, first)| self.cfg.dominates(other, first));
        let are_alike = self.tries > 0
            && (has_run || f.is_speculatable(other) || f[other].op == Op::Param)
            && f.ty(first) == f.ty(other)
            && match (f.access(first), f.access(other)) {
                (Some(first), Some(other)) => {
                    (is_in_place
                        || first.reads()
                            && self.cfg.loop_at(first.value) == self.cfg.loop_at(other.value))
                        && self.are_fields(first, other)
                }
                _ if f[first].op != f[other].op => false,
                _ if f[first].op == Op::Param => {
                    is_in_place && self.are_all_alike(&self.incoming[first], &self.incoming[other])
                }
                _ => self.have_like_operands(first, other),
            };
        if !are_alike {
            self.assumed.retain(|_, position| *position < before);
        }
        are_alike
    }

    fn are_all_alike(&mut self, first: &[Value], other: &[Value]) -> bool {
        first
            .iter()
            .zip(other)
            .all(|(&first, &other)| self.are_alike(first, other))
    }

    fn have_like_operands(&mut self, first: Value, other: Value) -> bool {
        let [first, other] = [first, other].map(|value| &self.f[value]);
        let commutes = matches!(first.op, Op::Arith(op) if op.commutes() || matches!(op, Arith::FAdd | Arith::FMul));
        self.are_all_alike(&first.args, &other.args)
            || commutes && self.are_all_alike(&first.args, &[other.args[1], other.args[0]])
    }

    fn are_fields(&mut self, first: Access, other: Access) -> bool {
        let (size, mut moved) = (first.ty.bytes(), Linear::of(self.f, first.pointer));
        moved.constant += (self.field * size) as i128;
        (first.kind, first.ty) == (other.kind, other.ty)
            && self.lanes.shape(first.pointer) == Shape::Strided((self.fields * size) as i64)
            && moved == Linear::of(self.f, other.pointer)
            && self.are_all_alike(first.data.as_slice(), other.data.as_slice())
    }
}
