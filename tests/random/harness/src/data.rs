//! What buffers hold.

use crate::{Buffer, Field, Role};
use fastrand::Rng;

const EDGES_OF_FLOATS: [f64; 14] = [
    0.0,
    -0.0,
    0.5,
    -2.5,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    1e-40,
    1e-310,
    3e38,
    2147483648.0,
    -2147483904.0,
    4294967296.0,
    9223372036854775808.0,
];

/// The elements of one buffer. A longer buffer starts as a shorter one does.
pub struct Data {
    rng: Rng,
    bytes: Vec<u8>,
    /// Integers have at most so many bits. Small ones are often equal.
    bits: u32,
    /// The chance of a value at the edge of its type.
    edges: f32,
    /// The chance that an element repeats the last. Runs make all lanes agree.
    repeats: f32,
}

impl Data {
    pub fn new(seed: u64, buffer: &Buffer) -> Self {
        let mix = |seed: u64, letter: u8| seed.wrapping_mul(257) ^ u64::from(letter);
        let mut rng = Rng::with_seed(buffer.name.bytes().fold(seed, mix));
        Self {
            bits: [2, 7, 128, 128][rng.usize(..4)],
            edges: [0.0, 0.0, 0.02, 0.3][rng.usize(..4)],
            repeats: [0.0, 0.0, 0.6, 0.96][rng.usize(..4)],
            bytes: Vec::new(),
            rng,
        }
    }

    pub fn first(&mut self, length: usize, buffer: &Buffer) -> &[u8] {
        let element = buffer.bytes(&[]);
        while self.bytes.len() < length {
            if matches!(buffer.role, Role::Zeros | Role::Local) {
                self.bytes.resize(length, 0);
            } else if !self.bytes.is_empty() && self.rng.f32() < self.repeats {
                self.bytes.extend_from_within(self.bytes.len() - element..);
            } else {
                for &field in &buffer.fields {
                    let bits = self.bits_of(field).to_le_bytes();
                    self.bytes.extend(&bits[..field.bytes()]);
                }
            }
        }
        &self.bytes[..length]
    }

    fn bits_of(&mut self, field: Field) -> u128 {
        let (is_edge, rng) = (self.rng.f32() < self.edges, &mut self.rng);
        let mut float = || match is_edge {
            true => EDGES_OF_FLOATS[rng.usize(..EDGES_OF_FLOATS.len())],
            false if self.bits < 4 => f64::from(rng.i8(-4..8)) / 2.0,
            false => rng.f64() * 50.0 - 10.0,
        };
        match field {
            Field::F32 => (float() as f32).to_bits().into(),
            Field::F64 => float().to_bits().into(),
            Field::Int(bytes) if is_edge => {
                let power = [0, 1 << (8 * bytes - 1), 1 << (4 * bytes)][rng.usize(..3)];
                u128::wrapping_add_signed(power, rng.i128(-2..2))
            }
            Field::Int(_) => rng.u128(..) >> (128 - self.bits),
        }
    }
}

/// Gives all NaNs the same bits, since their payloads may vary.
pub fn unify_nans(mut bytes: &mut [u8], fields: &[Field]) {
    if fields.iter().all(|field| matches!(field, Field::Int(_))) {
        return;
    }
    for field in fields.iter().cycle() {
        let Some(value) = bytes.split_off_mut(..field.bytes()) else {
            return;
        };
        let is_nan = match field {
            Field::Int(_) => false,
            Field::F32 => bytemuck::pod_read_unaligned::<f32>(value).is_nan(),
            Field::F64 => bytemuck::pod_read_unaligned::<f64>(value).is_nan(),
        };
        if is_nan {
            value.fill(0xff);
        }
    }
}
