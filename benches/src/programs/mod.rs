//! Sets of whole programs, outside the score, whose twins are in ISPC.

mod mesh;
mod set1;
mod set2;
mod set3;
mod set4;

use crate::array::Noise;
use crate::check::Tolerance;
use crate::row::Set;

pub const SETS: &[Set] = &[set1::SET, set2::SET, set3::SET, set4::SET];

/// For results that hang on comparisons, of which a rounding can tip a few.
fn mostly_within(error: f64) -> Tolerance {
    let fraction = 2e-3;
    Tolerance::AbsoluteExcept { error, fraction }
}

/// Smooth waves with some grain, from 0 to 255, which differ with `channel`.
fn photograph([y, x]: [usize; 2], channel: usize, noise: &mut Noise) -> u8 {
    let (y, x, phase) = (y as f32, x as f32, channel as f32);
    let waves = (0.07 * x + 0.6 * phase).sin() * (0.05 * y + 0.011 * x + 0.4 * phase).cos();
    (128.0 + 110.0 * waves + noise.float(-12.0..12.0)) as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_program_agrees_with_plain_rust() {
        crate::row::assert_all_pass(super::SETS.iter().flat_map(|set| (set.rows)()));
    }
}
