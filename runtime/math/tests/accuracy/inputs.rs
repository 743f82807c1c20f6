//! Seeded arguments, spread over the whole domain and crowded where errors are largest.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, SQRT_2};

use crate::subject::{Arguments, Format, SINGLE, Subject};
use crate::wide::scale;

/// Where methods change over, or results cross a power of two.
const LANDMARKS: [f64; 12] = [
    0.25,
    0.5,
    0.625,
    1.0,
    2.0,
    40.0,
    FRAC_1_SQRT_2,
    SQRT_2,
    FRAC_PI_4,
    LN_2 / 2.0,
    1500.0,
    393_216.0,
];

/// Every `f32` of moderate size, where errors peak, and every `stride`th of all.
pub fn sweep(stride: usize) -> impl Iterator<Item = Arguments> {
    let moderate = 0.125f32.to_bits()..2048f32.to_bits();
    let negative = moderate.clone().map(|bits| bits | 1 << 31);
    let patterns = (0..=u32::MAX)
        .step_by(stride)
        .chain(moderate)
        .chain(negative);
    patterns.map(|bits| [f32::from_bits(bits).into(), 0.0])
}

pub struct Inputs {
    state: u64,
    format: Format,
}

impl Inputs {
    pub fn of(subject: &Subject) -> impl Iterator<Item = Arguments> {
        let format = subject.format;
        let mut inputs = Self { state: 1, format };
        std::iter::repeat_with(move || {
            let arguments = match (subject.arity, subject.family) {
                (1, _) => [inputs.any(), 0.0],
                (_, "pow") => inputs.base_and_exponent(),
                _ => inputs.two(),
            };
            arguments.map(|x| format.round(x))
        })
    }

    /// SplitMix64.
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        self.bits() as usize % limit
    }

    fn pick(&mut self, choices: &[f64]) -> f64 {
        choices[self.below(choices.len())]
    }

    /// Of either sign, with a magnitude from `2^low` to `2^high`.
    fn between_powers(&mut self, low: i32, high: i32) -> f64 {
        let significand = f64::from_bits(1f64.to_bits() | self.bits() >> 12);
        let exponent = low + self.below((high - low) as usize) as i32;
        scale(significand, exponent) * self.pick(&[-1.0, 1.0])
    }

    fn near(&mut self, x: f64) -> f64 {
        let x = x * self.pick(&[-1.0, 1.0]);
        x + x * self.between_powers(-self.format.precision - 2, -2)
    }

    /// The base-2 logarithm of a threshold of overflow or underflow.
    fn range_end(&mut self) -> f64 {
        let max = self.format.max_exponent;
        self.pick(&[max + 2, max + 1, max - 1, 1 - self.format.lowest_exponent()].map(f64::from))
    }

    fn any(&mut self) -> f64 {
        let Format {
            precision,
            max_exponent,
        } = self.format;
        let lowest = self.format.lowest_exponent();
        match self.below(16) {
            0 | 1 => self.between_powers(lowest, max_exponent + 1),
            2 => match self.below(2) {
                0 => self.between_powers(lowest, lowest + 2 * precision),
                _ => self.between_powers(max_exponent - 2, max_exponent + 1),
            },
            3 | 4 => self.between_powers(-precision - 4, precision + 4),
            5 => self.between_powers(0, 20).round() * FRAC_PI_2,
            6 => {
                let threshold = self.range_end() * self.pick(&[1.0, LN_2]);
                self.near(threshold)
            }
            7 => self.near(1.0),
            8 | 9 => {
                let landmark = self.pick(&LANDMARKS);
                self.near(landmark)
            }
            10 | 11 => self.between_powers(2, if self.format == SINGLE { 12 } else { 19 }),
            _ => self.between_powers(-3, 2),
        }
    }

    fn two(&mut self) -> Arguments {
        let first = self.any();
        match self.below(2) {
            0 => [first, self.any()],
            _ => [first, first * self.between_powers(-3, 3)],
        }
    }

    /// Mostly with a result in range, since the error of the logarithm grows with the exponent.
    fn base_and_exponent(&mut self) -> Arguments {
        let base = self.format.round(self.any());
        let end = self.range_end();
        let result_log2 = match self.below(4) {
            0 => return [base, self.any()],
            1 => self.near(end),
            _ => end * self.between_powers(-3, 0),
        };
        let exponent = result_log2 / base.abs().log2();
        [
            base,
            if base < 0.0 {
                exponent.round()
            } else {
                exponent
            },
        ]
    }
}
