//! Finds the references that may read a byte which they have read or written before.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::flow::{Access, Flow};
use crate::compiler::llvm::Node;

pub struct Reread<'m> {
    pub mark: usize,
    pub earlier: Earlier<'m>,
}

/// What may still hold references that a mark in a loop has made, when it makes the next.
#[derive(Default)]
pub struct Earlier<'m> {
    pub values: Vec<Node<'m>>,
    pub variables: Vec<usize>,
}

impl Earlier<'_> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.variables.is_empty()
    }
}

/// An access, and the bytes of the element that it may touch.
type Touch<'a, 'm> = (&'a Access<'m>, Range<i64>);

pub fn find<'m>(flow: &Flow<'m>) -> Vec<Reread<'m>> {
    let mut touches: BTreeMap<usize, Vec<Touch>> = BTreeMap::new();
    for access in &flow.accesses {
        let targets = flow.targets(access.pointer());
        for (mark, offset) in targets.filter(|&(object, _)| flow.is_reference(object)) {
            let length = access.bytes.and_then(|bytes| i64::try_from(bytes).ok());
            let end = offset.zip(length).map(|(at, len)| at.saturating_add(len));
            let bytes = offset.unwrap_or(0)..end.unwrap_or(i64::MAX);
            touches.entry(mark).or_default().push((access, bytes));
        }
    }
    let mut earlier = find_earlier(flow);
    let reread = |(mark, touches): (usize, Vec<Touch<'_, 'm>>)| {
        let earlier = earlier.remove(&mark).unwrap_or_default();
        let renews = |inst| earlier.is_empty() && inst == flow.objects[mark];
        let is_second = |(read, bytes): &Touch<'_, 'm>| {
            let overlaps = |(_, other): &&Touch| other.start < bytes.end && bytes.start < other.end;
            let firsts = touches.iter().filter(overlaps);
            let firsts: HashSet<Node> = firsts.map(|(access, _)| access.inst).collect();
            let first = flow.search_back(read.inst, renews, |inst| firsts.contains(&inst));
            first.is_some()
        };
        let mut reads = touches.iter().filter(|(access, _)| !access.writes);
        reads.any(is_second).then_some(Reread { mark, earlier })
    };
    touches.into_iter().filter_map(reread).collect()
}

fn find_earlier<'m>(flow: &Flow<'m>) -> BTreeMap<usize, Earlier<'m>> {
    let mut earlier: BTreeMap<usize, Earlier> = BTreeMap::new();
    for (value, mark, place) in flow.uses() {
        let is_mark = |inst| inst == flow.objects[mark];
        let crossing = flow.search_back(place, |inst| inst == value, is_mark);
        if crossing.is_some() {
            let values = &mut earlier.entry(mark).or_default().values;
            values.extend((!values.contains(&value)).then_some(value));
        }
    }
    for (variable, contents) in flow.contents.iter().enumerate() {
        for &mark in contents.keys().filter(|&&mark| flow.is_reference(mark)) {
            let call = flow.objects[mark];
            let repeat = flow.search_back(call, |_| false, |inst| inst == call);
            if repeat.is_some() {
                earlier.entry(mark).or_default().variables.push(variable);
            }
        }
    }
    earlier
}
