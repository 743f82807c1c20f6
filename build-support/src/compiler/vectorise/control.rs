//! Control flow. The blocks run in the order of the [`Nest`](crate::compiler::analysis::Nest),
//! and each edge becomes a [`Flow`] that waits until its target's turn.
//!
//! A block runs only if some lane is on, so a uniform load, store or check in it needs no mask.
//! Flows whose edges have one set of lanes in [`Divergence`](crate::compiler::analysis::Divergence) have
//! the very same mask here, which is what lets their arguments stay scalar.

use std::collections::HashMap;

use super::frequency::takes_one_round;
use super::values::Wide;
use super::{Emitter, Mask};
use crate::compiler::analysis::Shape;
use crate::compiler::ir::{Arith, Block, Edge, Exit, Function, Value};

/// A block up to this long that only computes is cheaper to run than to skip.
const LONGEST_UNGUARDED: usize = 8;

/// The lanes that have taken an edge: those of `mask`, if `taken`.
#[derive(Clone)]
struct Flow {
    target: Block,
    taken: Value,
    mask: Mask,
    /// Whether `taken` implies that the mask has a lane.
    occupied: bool,
    /// In the shapes of the target's parameters.
    args: Vec<Wide>,
    /// What each argument is known to hold in the other lanes.
    backgrounds: Vec<Option<Wide>>,
}

impl Flow {
    fn mask_and_args(&mut self) -> Vec<&mut Value> {
        let mut values: Vec<_> = match &mut self.mask {
            Mask::All => Vec::new(),
            Mask::Only(parts) => parts.iter_mut().collect(),
        };
        values.extend(self.args.iter_mut().flat_map(Wide::values_mut));
        values
    }
}

impl Emitter<'_> {
    pub(super) fn function(&mut self, mask: Mask) {
        let flow = self.certain(Function::ENTRY, mask, Vec::new());
        self.block(flow);
    }

    fn certain(&mut self, target: Block, mask: Mask, args: Vec<Wide>) -> Flow {
        Flow {
            target,
            taken: self.b.bool(true),
            mask,
            occupied: true,
            args,
            backgrounds: Vec::new(),
        }
    }

    /// Runs a block and its children, and returns the flows that leave them.
    fn block(&mut self, flow: Flow) -> Vec<Flow> {
        let (body, block) = (self.body, flow.target);
        for (&param, arg) in body.f[block].params.iter().zip(&flow.args) {
            self.values[param] = Some(arg.clone());
        }
        for &value in &body.f[block].body {
            self.instruction(value, &flow.mask);
        }
        let exit = &body.f[block].exit;
        let mut flows = Vec::new();
        for (edge, truth) in exit.edges().iter().zip([true, false]) {
            let shapes = body.f[edge.target]
                .params
                .iter()
                .map(|&p| body.divergence.shape(p));
            let args = edge.args.iter().zip(shapes);
            let mut onward = Flow {
                target: edge.target,
                args: args
                    .map(|(&arg, shape)| self.as_shape(arg, shape))
                    .collect(),
                ..flow.clone()
            };
            match *exit {
                Exit::Branch(condition, _) if self.shape(condition) == Shape::UNIFORM => {
                    let chosen = self.b.is(self.first(condition), truth);
                    onward.taken = self.b.and(flow.taken, chosen);
                }
                Exit::Branch(condition, _) => {
                    let condition = self.vectors(condition);
                    onward.mask = Mask::Only(self.restrict(&flow.mask, &condition, truth));
                    onward.occupied = false;
                }
                _ => {}
            }
            flows.push(onward);
        }
        self.subtrees(body.divergence.nest.children(block), &flow.mask, flows)
    }

    /// `parent` is the mask of the block or loop that these follow. It has a lane.
    fn subtrees(&mut self, blocks: &[Block], parent: &Mask, mut flows: Vec<Flow>) -> Vec<Flow> {
        for &block in blocks {
            let mut flow = self.gather(&mut flows, block);
            if self.body.divergence.reconverges(block) {
                flow = self.certain(block, parent.clone(), flow.args);
            }
            flow.occupied |= flow.mask == *parent;
            let onward = if self.is_cheap_leaf(block) {
                self.block(flow)
            } else {
                self.guarded(flow, &mut flows)
            };
            flows.extend(onward);
        }
        flows
    }

    fn is_cheap_leaf(&self, block: Block) -> bool {
        let (body, code) = (self.body, &self.body.f[block].body);
        body.divergence.nest.children(block).is_empty()
            && !body.cfg.is_header(block)
            && !body.f[block].is_rare
            && code.len() <= LONGEST_UNGUARDED
            && code.iter().all(|&value| body.f.is_cheap(value))
    }

    fn has_a_lane(&mut self, flow: &Flow) -> Value {
        match &flow.mask {
            Mask::Only(parts) if !flow.occupied => {
                let any = self.any(parts);
                self.b.and(flow.taken, any)
            }
            _ => flow.taken,
        }
    }

    /// Runs the flow's target and what it dominates, unless the flow has no lane.
    ///
    /// Lanes that are `waiting` where these go are merged in on the way, so that skipping the code
    /// skips the blends too.
    fn guarded(&mut self, flow: Flow, waiting: &mut Vec<Flow>) -> Vec<Flow> {
        let (enters, truth) = (self.has_a_lane(&flow), self.b.bool(true));
        let is_one_side = !flow.occupied;
        let always_taken = flow.taken == truth;
        let entering = self.certain(flow.target, flow.mask, flow.args);
        let (first, is_loop) = (flow.target, self.body.cfg.is_header(flow.target));
        let run = if is_loop {
            Self::whole_loop
        } else {
            Self::block
        };
        if enters == truth {
            return run(self, entering);
        }
        let (before, inside, after) = (self.b.block(), self.b.f.new_block(), self.b.f.new_block());
        self.b.f[inside].is_rare = self.body.f[flow.target].is_rare;
        let first_inside = self.b.f.next_value();
        self.b.switch_to(inside);
        let flows = run(self, entering);
        let (mut flows, mut merges) = (self.gather_all(flows), Vec::new());
        // A loop collects the lanes that leave it more cheaply by themselves.
        let cfg = &self.body.cfg;
        let own_loop = cfg.loops_around(flow.target).find(|&l| l != flow.target);
        let stays = |target| own_loop.is_none_or(|header| cfg.is_in_loop(target, header));
        flows.retain(|flow| {
            let mut meeting = (0..waiting.len()).filter(|&at| waiting[at].target == flow.target);
            match (meeting.next(), meeting.next()) {
                (Some(only), None) if stays(flow.target) && waiting[only].mask != flow.mask => {
                    let earlier = waiting.remove(only);
                    merges.push((self.merge(earlier.clone(), flow), earlier));
                    false
                }
                (None, _) if is_one_side && stays(flow.target) => {
                    let pair = self.over_backgrounds(flow, first, before);
                    pair.map(|pair| merges.push(pair)).is_none()
                }
                _ => true,
            }
        });

        // What the flows carry from inside is zero if the code was skipped.
        let (mut carried, mut params) = (Vec::new(), HashMap::new());
        let mut carry = |f: &mut Function, value: &mut Value| {
            *value = *params.entry(*value).or_insert_with(|| {
                carried.push(*value);
                f.add_param(after, f.ty(*value))
            });
        };
        let is_inside =
            |f: &Function, value: Value| value >= first_inside && !f[value].op.is_floating();
        for flow in &mut flows {
            flow.backgrounds.clear();
            let mask_is_inside = matches!(&flow.mask, Mask::Only(parts)
                if parts.iter().all(|&part| is_inside(&self.b.f, part)));
            if flow.taken == truth && (always_taken || mask_is_inside) {
                flow.occupied = false;
            } else {
                carry(&mut self.b.f, &mut flow.taken);
            }
            for value in flow.mask_and_args() {
                if is_inside(&self.b.f, *value) {
                    carry(&mut self.b.f, value);
                }
            }
        }
        let mut args = self.zeros(&carried);
        for value in merges.iter_mut().flat_map(|(all, _)| all.mask_and_args()) {
            carried.push(*value);
            *value = self.b.f.add_param(after, self.b.ty(*value));
        }
        self.b.jump(after, &carried);
        self.b.switch_to(before);
        for (merged, earlier) in merges {
            args.extend(self.lanes_of(&earlier));
            args.extend(earlier.args.iter().flat_map(Wide::values));
            flows.push(merged);
        }
        self.b.branch(enters, inside, Edge::new(after, &args));
        self.b.switch_to(after);
        flows
    }

    /// Blends a flow over the old values that the other side of its branch leaves as they are. That side then
    /// pays only for what it changes. Returns the flow, and what stands for it if the code at `side` is skipped.
    fn over_backgrounds(
        &mut self,
        flow: &Flow,
        side: Block,
        before: Block,
    ) -> Option<(Flow, Flow)> {
        let (f, cfg, target) = (self.body.f, &self.body.cfg, flow.target);
        let fork = cfg.dominator(target).filter(|&fork| {
            self.body.divergence.reconverges(target)
                && !cfg.is_header(target)
                && cfg.loop_of(fork) == cfg.loop_of(target)
                && f[target]
                    .params
                    .iter()
                    .all(|&param| self.body.divergence.varies(param))
        })?;
        let others = cfg
            .entries(target)
            .filter(|from| !cfg.dominates(side, from.block) && !self.body.is_rare[from.block]);
        let others = Vec::from_iter(others.map(|from| &from.edge(f).args));
        let is_old = |&value: &Value| cfg.home(value).is_none_or(|home| cfg.dominates(home, fork));
        let olds = Vec::from_iter(
            (0..flow.args.len()).map(|at| others.iter().map(|args| args[at]).find(is_old)),
        );
        olds.iter().flatten().next()?;
        // These are needed where the side is skipped too.
        let inside = self.b.block();
        self.b.switch_to(before);
        let backgrounds = Vec::from_iter(
            olds.into_iter()
                .map(|old| Some(Wide::Varying(self.vectors(old?)))),
        );
        self.b.switch_to(inside);
        let lanes = self.lanes_of(flow);
        let mut blended = Flow {
            mask: Mask::Only(lanes.clone()),
            taken: self.b.bool(true),
            occupied: false,
            backgrounds: backgrounds.clone(),
            ..flow.clone()
        };
        let mut skipped = Flow {
            mask: Mask::Only(self.zeros(&lanes)),
            ..blended.clone()
        };
        for (at, background) in backgrounds.into_iter().enumerate() {
            skipped.args[at] = background
                .clone()
                .unwrap_or_else(|| Wide::Varying(self.zeros(&flow.args[at].values())));
            if let Some(background) = background {
                blended.args[at] = background;
                self.blend(&mut blended.args[at..=at], &flow.args[at..=at], &lanes);
            }
        }
        Some((blended, skipped))
    }

    fn zeros(&mut self, like: &[Value]) -> Vec<Value> {
        like.iter()
            .map(|&value| self.b.zero(self.b.ty(value)))
            .collect()
    }

    fn whole_loop(&mut self, entering: Flow) -> Vec<Flow> {
        let (header, before) = (entering.target, self.b.block());
        let is_divergent = self.body.divergence.is_divergent_loop(header);
        let top = self.b.f.new_block();
        let mut round = entering.clone();
        let mut initial = Vec::new();
        for value in self.loop_state(&mut round, is_divergent) {
            initial.push(*value);
            *value = self.b.f.add_param(top, self.b.ty(*value));
        }
        self.b.switch_to(top);
        let mut exits = self.block(round.clone());
        let mut back = self.gather(&mut exits, header);
        back.occupied |= back.mask == round.mask;
        let repeats = match takes_one_round(self.body, header, self.lanes.count()) {
            true => self.b.bool(false),
            false => self.has_a_lane(&back),
        };
        let mut next: Vec<_> = self
            .loop_state(&mut back, is_divergent)
            .into_iter()
            .map(|v| *v)
            .collect();

        // An exit that rules out another round is simply read after the loop. The others collect
        // their lanes, and each lane's arguments from the last round that it ran.
        let is_early =
            |exit: &mut Flow| is_divergent && exit.mask != round.mask && exit.mask != back.mask;
        let early = exits.extract_if(.., is_early).collect();
        let running = self.mask_parts(&round.mask);
        for mut exit in self.gather_all(early) {
            exit.mask = Mask::Only(self.lanes_of(&exit));
            (exit.taken, exit.occupied) = (self.b.bool(true), false);
            for (index, value) in exit.mask_and_args().into_iter().enumerate() {
                let so_far = self.b.f.add_param(top, self.b.ty(*value));
                *value = match index < running.len() {
                    true => self.b.or(so_far, *value),
                    false => self
                        .b
                        .select(running[index % running.len()], *value, so_far),
                };
                initial.extend(self.zeros(&[so_far]));
                next.push(*value);
            }
            // Merging needs no mask for the first flow, so this one may never be computed.
            exits.insert(0, exit);
        }
        let after = self.b.f.new_block();
        self.b.branch(repeats, Edge::new(top, &next), after);
        self.b.switch_to(before);
        self.b.jump(top, &initial);
        self.b.switch_to(after);
        self.subtrees(
            self.body.divergence.nest.followers(header),
            &entering.mask,
            exits,
        )
    }

    /// What changes from round to round in a flow to a loop's header.
    fn loop_state<'f>(&mut self, flow: &'f mut Flow, is_divergent: bool) -> Vec<&'f mut Value> {
        let mut state = Vec::new();
        if is_divergent {
            flow.mask = Mask::Only(self.mask_parts(&flow.mask));
            if let Mask::Only(parts) = &mut flow.mask {
                state.extend(parts);
            }
        }
        for (arg, &param) in flow.args.iter_mut().zip(&self.body.f[flow.target].params) {
            let has_fixed_stride = matches!(self.shape(param), Shape::Strided(_));
            state.extend(arg.values_mut().into_iter().take(if has_fixed_stride {
                1
            } else {
                usize::MAX
            }));
        }
        state
    }

    fn lanes_of(&mut self, flow: &Flow) -> Vec<Value> {
        let (parts, taken) = (self.mask_parts(&flow.mask), flow.taken);
        let taken = vec![self.b.splat(taken, self.lanes.width); parts.len()];
        self.zip(Arith::And, &parts, &taken)
    }

    /// One flow for each target.
    fn gather_all(&mut self, mut flows: Vec<Flow>) -> Vec<Flow> {
        let mut gathered = Vec::new();
        while let Some(first) = flows.first() {
            let target = first.target;
            gathered.push(self.gather(&mut flows, target));
        }
        gathered
    }

    /// Takes the flows to `target` and makes them one.
    fn gather(&mut self, flows: &mut Vec<Flow>, target: Block) -> Flow {
        let mut lane_sets: Vec<Flow> = Vec::new();
        for flow in flows.extract_if(.., |flow| flow.target == target) {
            match lane_sets
                .iter_mut()
                .find(|lane_set| lane_set.mask == flow.mask)
            {
                Some(lane_set) => {
                    lane_set.taken = self.b.or(lane_set.taken, flow.taken);
                    lane_set.occupied &= flow.occupied;
                    lane_set.backgrounds.clear();
                    self.blend(&mut lane_set.args, &flow.args, &[flow.taken]);
                }
                None => lane_sets.push(flow),
            }
        }
        let merged = lane_sets.into_iter().reduce(|a, b| self.merge(a, &b));
        merged.expect("an edge leads to every block")
    }

    /// Makes one flow of two that have different lanes.
    fn merge(&mut self, mut merged: Flow, flow: &Flow) -> Flow {
        let (so_far, lanes) = (self.lanes_of(&merged), self.lanes_of(flow));
        merged.mask = Mask::Only(self.zip(Arith::Or, &so_far, &lanes));
        (merged.taken, merged.occupied) = (self.b.bool(true), false);
        for (at, arg) in flow.args.iter().enumerate() {
            if merged.backgrounds.get(at).and_then(Option::as_ref) != Some(arg) {
                self.blend(&mut merged.args[at..=at], &flow.args[at..=at], &lanes);
            }
        }
        merged
    }

    /// Takes `new` under the condition, which is one boolean or a mask.
    fn blend(&mut self, old: &mut [Wide], new: &[Wide], condition: &[Value]) {
        for (old, new) in old.iter_mut().zip(new) {
            let pairs = old.values_mut().into_iter().zip(new.values());
            for ((old, new), &condition) in pairs.zip(condition.iter().cycle()) {
                *old = self.b.select(condition, new, *old);
            }
        }
    }
}
