//! What users are told about how a body was vectorised.

use std::collections::BTreeMap;

use precast_abi::manifest::{self, Remark, RemarkKind};

use super::cost::Costs;
use super::lanes::natural_lanes;
use super::memory::Pattern;
use super::offsets::OffsetTable;
use super::{Body, Lanes, Plan, divide, serial};
use crate::compiler::analysis::Shape;
use crate::compiler::ir::{Arith, Line, Lines, Op, Value};

#[derive(Clone)]
pub struct Remarks {
    first_line: Option<Line>,
    lanes: Lanes,
    scalar_reason: Option<String>,
    /// How many there are of each, and their share of the work.
    remarks: BTreeMap<(Option<Line>, RemarkKind), (usize, f64)>,
}

impl Remarks {
    pub fn new(body: &Body, plan: &Plan) -> Self {
        let body = if plan.scalar_reason.is_some() {
            body.scalar()
        } else {
            body
        };
        let (f, offsets) = (body.f, OffsetTable::new(body, plan.widest().width));
        // Of a body that lost as vectors, the remarks say why.
        let costs = Costs::new(body, natural_lanes(body).map_or(1, |lanes| lanes.width));
        let of_instructions = f
            .instructions()
            .filter(|&value| {
                !f.load_or_store(value)
                    .is_some_and(|own| offsets.has_pattern(own))
            })
            .filter_map(|value| {
                let kind = remark(body, value)?;
                let test = if kind == RemarkKind::Check {
                    costs.parts[f[value].args[0]]
                } else {
                    0.0
                };
                Some((f.lines[value], kind, costs.parts[value] + test))
            });
        let divergent = body
            .cfg
            .headers()
            .filter(|&header| body.divergence.is_divergent_loop(header));
        let of_loops = divergent.map(|header| {
            let code = body
                .cfg
                .loop_blocks(header)
                .into_iter()
                .flat_map(|block| &f[block].body);
            let line = f[header].body.iter().find_map(|&value| f.lines[value]);
            (
                line,
                RemarkKind::DivergentLoop,
                code.map(|&value| costs.parts[value]).sum(),
            )
        });
        let mut remarks = BTreeMap::new();
        for (line, kind, cost) in of_instructions.chain(of_loops) {
            if !plan.needs_no_lanes() || kind == RemarkKind::Check {
                let (count, share) = remarks.entry((line, kind)).or_insert((0, 0.0));
                (*count, *share) = (*count + 1, *share + cost / costs.vector);
            }
        }
        let mut works = f.instructions().filter(|&value| !f[value].op.is_pure());
        Self {
            first_line: works.find_map(|value| f.lines[value]),
            lanes: plan.widest(),
            scalar_reason: plan.scalar_reason.clone(),
            remarks,
        }
    }

    pub fn report(&self, lines: &Lines) -> manifest::Region {
        let remarks = self.remarks.iter();
        manifest::Region {
            location: lines.location(self.first_line),
            lanes: self.lanes.width,
            vectors_in_flight: self.lanes.parts,
            scalar_reason: self.scalar_reason.clone(),
            remarks: remarks
                .map(|(&(line, kind), &(count, share))| Remark {
                    kind,
                    location: lines.location(line),
                    count,
                    percent: (100.0 * share).round().min(100.0) as u32,
                })
                .collect(),
        }
    }
}

fn remark(body: &Body, value: Value) -> Option<RemarkKind> {
    use RemarkKind::*;
    let (f, shape) = (body.f, |value| body.divergence.shape(value));
    let inst = &f[value];
    if let Some(access) = f.load_or_store(value) {
        let group = body.groups[value].as_ref();
        return match (Pattern::of(body, access), access.writes()) {
            _ if group.is_some_and(|group| group.is_interleaved || group.at != access) => None,
            (Pattern::Strided, false) => Some(StridedLoad),
            (Pattern::Scattered, false) => Some(Gather),
            (Pattern::Strided | Pattern::Interleaved(_), true) => Some(StridedStore),
            (Pattern::Scattered, true) => Some(Scatter),
            _ => None,
        };
    }
    match inst.op {
        Op::Check { .. } => Some(Check),
        Op::Guard => (shape(value) == Shape::Varying).then_some(Check),
        _ if shape(value) != Shape::Varying || serial::is_combined(body, value) => None,
        Op::Arith(op) if op.is_division() => {
            (divide::Method::of(body, value) == divide::Method::LaneByLane).then_some(LaneByLane)
        }
        Op::Atomic(_) | Op::Print | Op::Call(_) | Op::Arith(Arith::FRem) => Some(LaneByLane),
        _ => None,
    }
}
