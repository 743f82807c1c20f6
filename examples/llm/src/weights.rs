//! The two forms in which a matrix is kept. Activations are always `f32`.

use bytemuck::{Pod, Zeroable};
use half::f16;

/// What the row of a matrix is made of.
pub trait Weights: Pod + Send + Sync {
    /// How many weights one of these holds.
    const LEN: usize;

    /// Rounds `LEN` weights.
    fn encode(weights: &[f32]) -> Self;

    fn get(row: &[Self], column: usize) -> f32;

    fn dot(row: &[Self], x: &[f32]) -> f32;
}

impl Weights for f16 {
    const LEN: usize = 1;

    fn encode(weights: &[f32]) -> Self {
        Self::from_f32(weights[0])
    }

    fn get(row: &[Self], column: usize) -> f32 {
        row[column].to_f32()
    }

    fn dot(row: &[Self], x: &[f32]) -> f32 {
        row.iter().zip(x).map(|(w, x)| w.to_f32() * x).sum()
    }
}

const BLOCK: usize = 32;

/// Weights of 8 bits that share a scale, as in llama.cpp's Q8_0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    scale: f16,
    steps: [i8; BLOCK],
}

impl Weights for Block {
    const LEN: usize = BLOCK;

    fn encode(weights: &[f32]) -> Self {
        let scale = weights.iter().fold(0.0, |most, w| w.abs().max(most)) / 127.0;
        Self {
            scale: f16::from_f32(scale),
            // A block of zeros gives NaN, which converts to 0.
            steps: std::array::from_fn(|i| (weights[i] / scale).round() as i8),
        }
    }

    fn get(row: &[Self], column: usize) -> f32 {
        let block = &row[column / BLOCK];
        block.scale.to_f32() * f32::from(block.steps[column % BLOCK])
    }

    fn dot(row: &[Self], x: &[f32]) -> f32 {
        let of_block = |(block, x): (&Self, &[f32; BLOCK])| {
            let products = block.steps.iter().zip(x).map(|(&w, x)| f32::from(w) * x);
            block.scale.to_f32() * products.sum::<f32>()
        };
        row.iter().zip(x.as_chunks().0).map(of_block).sum()
    }
}
