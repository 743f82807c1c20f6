//! Makes a failing kernel small.
//!
//! A build costs far more than one kernel in it, so each round tries many edits, each alone. The
//! next round starts by trying those that kept the failure together.

use crate::kernel::Kernel;
use crate::tree::{Kind, Node, words};
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

const EDITS_IN_A_ROUND: usize = 16;

/// Nodes are named by their ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edit {
    node: usize,
    /// A value or block beneath it that takes its place. Without one, a statement goes and a value
    /// becomes a constant.
    heir: Option<usize>,
}

/// `still_fail` gives each kernel back if it fails, with the launch that does it.
pub fn shrink(
    mut kernel: Kernel,
    mut still_fail: impl FnMut(Vec<Kernel>) -> Result<Vec<Option<Kernel>>>,
) -> Result<Kernel> {
    kernel.body = kernel.body.numbered(&mut 0);
    let declarers = declarers(&kernel.body);
    let (mut tried, mut promising) = (HashSet::new(), Vec::new());
    let mut has_shrunk = false;
    loop {
        let edited = |edits: &[Edit]| {
            let body = apply(&kernel.body, edits).pop()?;
            let is_valid = size(&body) < size(&kernel.body) && is_declared(&body, &declarers);
            is_valid.then(|| Kernel {
                body,
                ..kernel.clone()
            })
        };
        let (mut edits, mut candidates): (Vec<_>, Vec<_>) = (Vec::new(), Vec::new());
        if promising.is_empty() {
            let untried = possible_edits(&kernel.body)
                .into_iter()
                .filter(|edit| !tried.contains(edit));
            let mut valid =
                Vec::from_iter(untried.filter_map(|edit| Some((edit, edited(&[edit])?))));
            valid.sort_by_cached_key(|(_, candidate)| size(&candidate.body));
            (edits, candidates) = valid.into_iter().take(EDITS_IN_A_ROUND).unzip();
        } else {
            let mut counts = vec![promising.len(), promising.len().div_ceil(2), 1];
            counts.dedup();
            candidates.extend(
                counts
                    .into_iter()
                    .filter_map(|count| edited(&promising[..count])),
            );
        }
        if candidates.is_empty() && std::mem::take(&mut promising).is_empty() {
            // What could not go earlier may be able to now.
            if !std::mem::take(&mut has_shrunk) {
                return Ok(kernel);
            }
            tried.retain(|edit: &Edit| !is_statement(&kernel.body, edit.node));
            continue;
        }
        let failing = still_fail(candidates)?;
        promising.clear();
        for (&edit, failing) in edits.iter().zip(&failing) {
            match failing {
                Some(_) => promising.push(edit),
                None => drop(tried.insert(edit)),
            }
        }
        if let Some(best) = failing
            .into_iter()
            .flatten()
            .max_by_key(|kernel| Reverse(size(&kernel.body)))
        {
            (kernel, has_shrunk) = (best, true);
        }
    }
}

fn size(body: &Node) -> usize {
    let own = |node: &Node| match node.kind {
        Kind::Value(ty) if node.text == ty.one() => 1,
        _ => 1 + node.text.len(),
    };
    body.nodes().into_iter().map(own).sum()
}

fn is_statement(body: &Node, id: usize) -> bool {
    body.nodes()
        .iter()
        .any(|node| node.id == id && node.kind == Kind::Statement)
}

fn possible_edits(body: &Node) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in body.nodes() {
        let heirs_kind = match node.kind {
            Kind::Statement => Kind::Block,
            Kind::Value(_) => node.kind,
            Kind::Fixed | Kind::Block => continue,
        };
        let heirs = node
            .nodes()
            .into_iter()
            .skip(1)
            .filter(|heir| heir.kind == heirs_kind);
        let heirs = heirs.map(|heir| Some(heir.id)).chain([None]);
        edits.extend(heirs.map(|heir| Edit {
            node: node.id,
            heir,
        }));
    }
    edits
}

/// What takes the node's place.
fn apply(node: &Node, edits: &[Edit]) -> Vec<Node> {
    let edited_children =
        |node: &Node| Vec::from_iter(node.children.iter().flat_map(|child| apply(child, edits)));
    let find = |id: usize| node.nodes().into_iter().find(|heir| heir.id == id);
    let edit = edits.iter().find(|edit| edit.node == node.id);
    let (text, children) = match (edit.map(|edit| edit.heir.map(find)), node.kind) {
        (Some(None), Kind::Value(ty)) => (ty.one(), Vec::new()),
        (Some(None), _) => return Vec::new(),
        (Some(Some(Some(heir))), Kind::Statement) => return edited_children(heir),
        (Some(Some(Some(heir))), _) => return apply(heir, edits),
        _ => (node.text.clone(), edited_children(node)),
    };
    vec![Node {
        text,
        children,
        ..*node
    }]
}

/// The variables and labels in a node's own text. The generator calls them `v1`, `v2` and so on.
fn names(node: &Node) -> impl Iterator<Item = &str> {
    words(&node.text).filter(|word| {
        word.strip_prefix('v')
            .is_some_and(|rest| rest.parse::<u32>().is_ok())
    })
}

/// No name is used twice, so the node that declares one is the first to mention it.
fn declarers(body: &Node) -> HashMap<String, usize> {
    let nodes = body.nodes().into_iter().rev();
    nodes
        .flat_map(|node| names(node).map(|name| (name.to_owned(), node.id)))
        .collect()
}

fn is_declared(body: &Node, original: &HashMap<String, usize>) -> bool {
    declarers(body)
        .iter()
        .all(|(name, id)| original[name] == *id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::generate;

    #[test]
    fn only_what_the_failure_needs_is_left() {
        let fails = |kernel: &Kernel| kernel.body.mentions("barrier");
        let size_of = |kernel: &Kernel| kernel.body.nodes().len();
        let large = (0..)
            .map(generate)
            .filter(|kernel| fails(kernel) && size_of(kernel) > 60);
        for kernel in large.take(3) {
            let test = |kernels: Vec<Kernel>| {
                Ok(kernels.into_iter().map(|k| Some(k).filter(fails)).collect())
            };
            let small = shrink(kernel, test).unwrap();
            assert!(fails(&small));
            assert!(size_of(&small) <= 4, "{}", small.source());
        }
    }
}
