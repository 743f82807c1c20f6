//! Encodes blocks of 16-bit sound to four bits a sample, each with a step that adapts to the signal.

use precast::prelude::*;

/// Each is a tenth greater than the last.
pub const STEPS: [i32; 88] = {
    let (mut steps, mut i) = ([7; 88], 1);
    while i < steps.len() {
        steps[i] = steps[i - 1] + (steps[i - 1] + 5) / 10;
        i += 1;
    }
    steps
};
const ADAPTATION: [i32; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

/// An item takes a block, which is a row.
#[kernel]
pub fn encode(it: Item<1>, samples: View<i16, 2>, mut codes: ViewMut<u8, 2>) {
    let [block] = it.global_id();
    encode_block(samples.row(block), |k, byte| codes[[block, k]] = byte);
}

#[inline]
pub fn encode_block(samples: View<i16>, mut store: impl FnMut(usize, u8)) {
    let mut encoder = Encoder::default();
    for k in 0..samples.len() / 2 {
        let low = encoder.code(samples[2 * k]);
        let high = encoder.code(samples[2 * k + 1]);
        store(k, low | high << 4);
    }
}

#[derive(Default)]
struct Encoder {
    prediction: i32,
    level: usize,
}

impl Encoder {
    #[inline]
    fn code(&mut self, sample: i16) -> u8 {
        let error = i32::from(sample) - self.prediction;
        let (mut step, mut left) = (STEPS[self.level], error.abs());
        let (mut code, mut change) = (0, step >> 3);
        for bit in [4, 2, 1] {
            if left >= step {
                code |= bit;
                left -= step;
                change += step;
            }
            step >>= 1;
        }
        self.prediction += if error < 0 { -change } else { change };
        self.prediction = self.prediction.clamp(i16::MIN.into(), i16::MAX.into());
        self.level = (self.level as i32 + ADAPTATION[code]).clamp(0, 87) as usize;
        code as u8 | if error < 0 { 8 } else { 0 }
    }
}
