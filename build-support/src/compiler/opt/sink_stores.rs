//! Where all sides of a divergent branch end by storing to one place, stores once after them.
//!
//! A blend and a plain store then do the work of a masked store on each side.

use crate::compiler::analysis::{Cfg, Divergence, PointsTo, rebuild};
use crate::compiler::ir::{
    self, Access, Block, Builder, Exit, Function, Memory, Op, Owner, Signature, Value,
};

/// An address with a few axes.
const DEEPEST: usize = 10;

pub fn sink_stores(f: &Function, signature: &Signature) -> Function {
    let (cfg, points_to) = (Cfg::new(f), PointsTo::new(f));
    let lanes = Divergence::along(f, &cfg, signature.last_axis());
    let (mut b, mut has_changed) = (Builder::new(f.clone()), false);
    for join in cfg.blocks().filter(|&block| !cfg.is_header(block)) {
        let sides = Vec::from_iter(cfg.entries(join).map(|from| from.block));
        let is_side = |&side: &Block| {
            matches!(f[side].exit, Exit::Jump(_)) && cfg.loop_of(side) == cfg.loop_of(join)
        };
        let is_divergent = sides.iter().any(|&side| lanes.is_partial(side));
        if sides.len() > 1 && is_divergent && sides.iter().all(is_side) {
            let fork = cfg.dominator(join).expect("edges lead to it");
            let join = Join {
                source: f,
                cfg: &cfg,
                points_to: &points_to,
                fork,
                sides,
                block: join,
            };
            while join.sink_one(&mut b) {
                has_changed = true;
            }
        }
    }
    if has_changed {
        ir::simplify(&b.f)
    } else {
        f.clone()
    }
}

struct Join<'a> {
    source: &'a Function,
    cfg: &'a Cfg,
    points_to: &'a PointsTo,
    fork: Block,
    sides: Vec<Block>,
    block: Block,
}

impl Join<'_> {
    /// Returns whether there was one.
    fn sink_one(&self, b: &mut Builder) -> bool {
        b.switch_to(self.fork);
        let lasts = Vec::from_iter(self.sides.iter().map(|&side| self.last_stores(b, side)));
        let everywhere = lasts[0].iter().find_map(|&(first, place)| {
            let is_like = |own: &&(Access, Value)| own.1 == place && own.0.ty == first.ty;
            let each = lasts.iter().map(|own| Some(own.iter().find(is_like)?.0));
            Some((place, each.collect::<Option<Vec<_>>>()?))
        });
        let Some((place, stores)) = everywhere else {
            return false;
        };
        let (sunk, data) = (stores[0].value, b.f.add_param(self.block, stores[0].ty));
        for (&side, store) in self.sides.iter().zip(&stores) {
            b.f[side].body.retain(|&value| value != store.value);
            b.f[side].exit.edges_mut()[0].args.extend(store.data);
        }
        let align = stores
            .iter()
            .map(|store| store.align)
            .fold(usize::MAX, usize::min);
        (b.f[sunk].op, b.f[sunk].args) = (Op::Store { align }, vec![place, data]);
        b.f[self.block].body.insert(0, sunk);
        true
    }

    /// The stores of a side that may move to its end, each with its address as the fork computes it.
    fn last_stores(&self, b: &mut Builder, side: Block) -> Vec<(Access, Value)> {
        let (mut later, mut stores) = (Vec::new(), Vec::new());
        for value in Vec::from_iter(b.f.impure_in(side)).into_iter().rev() {
            // A failure may lose stores.
            let Some(access) = b.f.load_or_store(value) else {
                match b.f[value].op.is_check() {
                    true => continue,
                    false => break,
                }
            };
            // One that was sunk before has a new address, which leads where the old one did.
            let old = self.source.access(value).expect("it was there");
            let pointee = self.points_to.of(old.pointer);
            let is_shared = matches!(self.points_to.memory(old.pointer), Some(Memory::Private(slot))
                if b.f.slots[slot].owner == Owner::Group && !b.f.slots[slot].interleaved);
            if access.writes()
                && !is_shared
                && !later.iter().any(|&other| pointee.may_overlap(other))
            {
                let place = rebuild(b, self.cfg, self.fork, access.pointer, None, DEEPEST);
                stores.extend(place.map(|place| (access, place)));
            }
            if !later.contains(&pointee) {
                later.push(pointee);
            }
        }
        stores
    }
}
