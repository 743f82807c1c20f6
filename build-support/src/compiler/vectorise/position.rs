//! Where in the range a body runs.

use super::Lanes;
use crate::compiler::analysis::Recomputer;
use crate::compiler::ir::{Builder, Function, Leaf, Op, Value};

/// The ids of the item in the first lane, on each axis so far.
#[derive(Clone, Default)]
pub struct Position {
    pub global: Vec<Value>,
    pub local: Vec<Value>,
    pub group: Vec<Value>,
    /// The body's address of a store that should bypass the caches wherever it is aligned.
    pub streamed: Option<Value>,
    /// See [`Leaf::Column`]. Only a body with reductions has one.
    pub column: Option<Value>,
    /// These are for the regions of a group.
    pub linear: Option<Value>,
    pub leader: Option<Value>,
    pub carried: Vec<Value>,
}

impl Position {
    /// With the ids of one more axis.
    pub fn with(&self, global: Value, local: Value, group: Value) -> Self {
        let mut position = self.clone();
        position.global.push(global);
        position.local.push(local);
        position.group.push(group);
        position
    }

    /// That of another lane than the first.
    pub(super) fn of_lane(&self, b: &mut Builder, lane: Value) -> Self {
        let mut own = self.clone();
        for id in [
            own.global.last_mut(),
            own.local.last_mut(),
            own.linear.as_mut(),
            own.column.as_mut(),
        ]
        .into_iter()
        .flatten()
        {
            *id = b.add(*id, lane);
        }
        own
    }

    /// The first lane of a leaf that depends on the position.
    pub(super) fn given(
        &self,
        b: &mut Builder,
        f: &Function,
        value: Value,
        lanes: Lanes,
    ) -> Option<Value> {
        match f[value].op {
            Op::Leaf(Leaf::GlobalId(axis)) => Some(self.global[axis]),
            Op::Leaf(Leaf::LocalId(axis)) => Some(self.local[axis]),
            Op::Leaf(Leaf::GroupId(axis)) => Some(self.group[axis]),
            Op::Leaf(Leaf::LocalLinearId) => self.linear,
            Op::Leaf(Leaf::Column(_)) => self.column,
            Op::Leaf(Leaf::Leader) => self.leader,
            Op::Leaf(Leaf::Carried(index)) => Some(self.carried[index]),
            Op::Leaf(Leaf::Lane) => Some(b.usize(0)),
            Op::Leaf(Leaf::LaneCount) => Some(b.usize(lanes.count())),
            _ => None,
        }
    }

    /// Computes the first lane of a value of `f` outside the body. It must follow from the leaves.
    pub fn evaluate(&self, b: &mut Builder, f: &Function, value: Value) -> Value {
        let mut values = Recomputer::new(f);
        let given = |(leaf, _)| Some((leaf, self.given(b, f, leaf, Lanes::SCALAR)?));
        values.copies.extend(f.leaves().filter_map(given));
        values.get(b, value)
    }
}
