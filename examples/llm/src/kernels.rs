//! The steps of a transformer. Each takes a batch of tokens, which may be just one.

use bytemuck::{Pod, Zeroable};
use half::f16;
use precast::Operator;
use precast::prelude::*;

use crate::{Block, Weights};

#[kernel(instances(W = [f16, Block]))]
pub fn embed<W: Weights>(it: Item<2>, tokens: &[u32], table: View<W, 2>, mut x: ViewMut<f32, 2>) {
    let [token, column] = it.global_id();
    x[[token, column]] = W::get(table.row(tokens[token] as usize).as_slice(), column);
}

/// Scales each row to a root mean square of 1, and then each column by its gain.
#[kernel(float = "fast")]
pub fn normalise(
    it: Item<1>,
    epsilon: f32,
    x: View<f32, 2>,
    gains: &[f32],
    mut y: ViewMut<f32, 2>,
) {
    let [token] = it.global_id();
    let x = x.row(token).as_slice();
    let scale = (dot(x, x) / x.len() as f32 + epsilon).sqrt().recip();
    for (column, x) in x.iter().enumerate() {
        y[[token, column]] = x * scale * gains[column];
    }
}

/// Multiplies each token's vector by a matrix. Nearly all the time goes here.
#[kernel(float = "fast", instances(W = [f16, Block]))]
pub fn project<W: Weights>(
    it: Item<2>,
    matrix: View<W, 2>,
    x: View<f32, 2>,
    mut y: ViewMut<f32, 2>,
) {
    let [token, row] = it.global_id();
    y[[token, row]] = W::dot(matrix.row(row).as_slice(), x.row(token).as_slice());
}

/// Encodes a token's position, by turning each pair of features that lie half a head apart.
#[kernel(float = "contract")]
pub fn rotate(it: Item<3>, turns: View<[f32; 2], 2>, mut x: ViewMut<f32, 3>) {
    let ([token, head, pair], [_, half]) = (it.global_id(), turns.shape());
    let (first, second) = ([token, head, pair], [token, head, pair + half]);
    let ([sin, cos], a, b) = (turns[[token, pair]], x[first], x[second]);
    x[first] = a * cos - b * sin;
    x[second] = a * sin + b * cos;
}

/// Compares each query with each key. `sharing` heads in a row use the same keys.
#[kernel(float = "fast")]
pub fn score(
    it: Item<3>,
    sharing: usize,
    queries: View<f32, 3>,
    keys: View<f32, 3>,
    mut scores: ViewMut<f32, 3>,
) {
    let [head, token, position] = it.global_id();
    let query = queries.row(token).row(head).as_slice();
    let key = keys.row(position).row(head / sharing).as_slice();
    scores[[head, token, position]] = dot(query, key);
}

/// Turns each row of scores into shares of 1. A token gives none to those after it, and the batch ends the row.
#[kernel(float = "fast")]
pub fn softmax(it: Item<2>, scale: f32, scores: View<f32, 3>, mut shares: ViewMut<f32, 3>) {
    let ([head, token], [_, tokens, positions]) = (it.global_id(), scores.shape());
    let seen = &scores.row(head).row(token).as_slice()[..positions - tokens + token + 1];
    let highest = seen.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for (position, score) in seen.iter().enumerate() {
        let share = ((score - highest) * scale).exp();
        shares[[head, token, position]] = share;
        total += share;
    }
    for position in 0..positions {
        let share = &mut shares[[head, token, position]];
        *share = if position < seen.len() {
            *share / total
        } else {
            0.0
        };
    }
}

/// Adds up the values, each by its share.
#[kernel(float = "fast")]
pub fn mix(
    it: Item<3>,
    sharing: usize,
    shares: View<f32, 3>,
    values: View<f32, 3>,
    mut y: ViewMut<f32, 3>,
) {
    let [head, token, feature] = it.global_id();
    let shares = shares.row(head).row(token).as_slice().iter().enumerate();
    y[[token, head, feature]] = shares
        .map(|(position, share)| share * values[[position, head / sharing, feature]])
        .sum();
}

/// SwiGLU.
#[kernel(float = "fast")]
pub fn gate(it: Item<1>, gates: &[f32], mut x: ViewMut<f32>) {
    let [i] = it.global_id();
    x[i] *= gates[i] / (1.0 + (-gates[i]).exp());
}

#[kernel]
pub fn add(it: Item<1>, change: &[f32], mut x: ViewMut<f32>) {
    let [i] = it.global_id();
    x[i] += change[i];
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Choice {
    pub logit: f32,
    pub token: u32,
}

pub struct Likeliest;

impl Operator<Choice> for Likeliest {
    const NEUTRAL: Choice = Choice {
        logit: f32::NEG_INFINITY,
        token: u32::MAX,
    };

    /// Of two that are level it takes the lower token, so that their order does not matter.
    fn apply(a: Choice, b: Choice) -> Choice {
        let is_better = b.logit > a.logit || (b.logit == a.logit && b.token < a.token);
        if is_better { b } else { a }
    }
}

#[kernel]
pub fn choose(it: Item<1>, logits: &[f32], mut best: Reduce<Choice, Likeliest>) {
    let [token] = it.global_id();
    best.combine(Choice {
        logit: logits[token],
        token: token as u32,
    });
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
