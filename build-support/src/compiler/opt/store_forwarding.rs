//! Hands a value that one round of a loop stores, and the next one loads, on in a register.
//!
//! A recurrence such as `x[i] = a[i] + b[i] * x[i - 1]` would otherwise wait for memory in every round.

use crate::compiler::analysis::{Cfg, Linear, PointsTo, in_first_round, step_per_round};
use crate::compiler::ir::{self, Access, Block, Builder, Exit, Function, Op, Type};

/// Each load is compared with each store.
const MOST_ACCESSES: usize = 64;

pub fn forward_stores(f: &Function) -> Function {
    let (cfg, points_to, mut b) = (Cfg::new(f), PointsTo::new(f), Builder::new(f.clone()));
    for header in cfg.headers() {
        let blocks = cfg.loop_blocks(header);
        let code = || blocks.iter().flat_map(|&block| f.impure_in(block));
        let is_plain = |value| f.load_or_store(value).is_some() || f[value].op.is_check();
        if code().nth(MOST_ACCESSES).is_some() || !code().all(is_plain) {
            continue;
        }
        let stores = Vec::from_iter(
            code()
                .filter_map(|value| f.access(value))
                .filter(|own| own.writes()),
        );
        // The first round surely does these before it has any effect.
        let firsts = f
            .impure_in(header)
            .take_while(|&value| !f[value].op.has_effect());
        let pairs = firsts.filter_map(|value| {
            let load = f.access(value)?;
            let pointee = points_to.of(load.pointer);
            let rivals = stores
                .iter()
                .filter(|own| pointee.may_overlap(points_to.of(own.pointer)));
            let [&store] = Vec::from_iter(rivals)[..] else {
                return None;
            };
            feeds_next_round(f, &cfg, header, [store, load]).then_some([store, load])
        });
        forward(f, &cfg, &mut b, header, &Vec::from_iter(pairs));
    }
    if ir::is_same(&b.f, f) {
        b.f
    } else {
        ir::simplify(&b.f)
    }
}

fn feeds_next_round(f: &Function, cfg: &Cfg, header: Block, [store, load]: [Access; 2]) -> bool {
    let [stored, loaded] = [store, load].map(|own| Linear::of(f, own.pointer));
    let step = step_per_round(f, cfg, header, load.pointer).filter(|&step| step != 0);
    let places = cfg.home(store.value).zip(cfg.entry_and_latch(header));
    store.ty == load.ty
        && stored.multiples == loaded.multiples
        && step.is_some_and(|step| stored.constant == loaded.constant + i128::from(step))
        && places.is_some_and(|(home, [_, latch])| {
            cfg.loop_of(home) == Some(header) && cfg.dominates(home, latch.block)
        })
}

fn forward(f: &Function, cfg: &Cfg, b: &mut Builder, header: Block, pairs: &[[Access; 2]]) {
    let Some([entry, latch]) = cfg.entry_and_latch(header).filter(|_| !pairs.is_empty()) else {
        return;
    };
    let mut way_in = entry.split(b);
    for &[store, load] in pairs {
        let place = in_first_round(f, cfg, header, load.pointer).expand(b, Type::PTR);
        way_in.args.push(b.load(load.ty, place, load.align));
        latch.edge_mut(&mut b.f).args.extend(store.data);
        // It stands for the parameter, until it is folded away.
        let (last, always) = (b.f.add_param(header, load.ty), b.bool(true));
        (b.f[load.value].op, b.f[load.value].args) = (Op::Select, vec![always, last, last]);
    }
    b.exit(Exit::Jump(way_in));
}
