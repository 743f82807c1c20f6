//! The types of values.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// The type of an instruction that has no result.
    Void,
    /// An integer of 1 to 128 bits.
    Int(u32),
    F32,
    F64,
    Ptr,
}

/// A scalar, or a vector of them. Only the vectoriser makes vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: usize,
}

impl Type {
    pub const VOID: Self = Self::of(Scalar::Void);
    pub const BOOL: Self = Self::int(1);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F32: Self = Self::of(Scalar::F32);
    pub const F64: Self = Self::of(Scalar::F64);
    pub const PTR: Self = Self::of(Scalar::Ptr);

    pub const fn of(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1 }
    }

    pub const fn int(bits: u32) -> Self {
        Self::of(Scalar::Int(bits))
    }

    pub fn with_lanes(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }

    pub fn element(self) -> Self {
        self.with_lanes(1)
    }

    /// The width of one lane.
    pub fn bits(self) -> u32 {
        match self.scalar {
            Scalar::Void => 0,
            Scalar::Int(bits) => bits,
            Scalar::F32 => 32,
            Scalar::F64 | Scalar::Ptr => 64,
        }
    }

    /// The size of one lane in memory.
    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// The integer type of the same shape.
    pub fn as_int(self) -> Self {
        Self::int(self.bits()).with_lanes(self.lanes)
    }

    pub fn is_int(self) -> bool {
        matches!(self.scalar, Scalar::Int(_))
    }

    pub fn is_bool(self) -> bool {
        self.scalar == Scalar::Int(1)
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::F32 | Scalar::F64)
    }

    pub fn is_vector(self) -> bool {
        self.lanes > 1
    }

    /// A lane with every bit set.
    pub fn ones(self) -> u128 {
        u128::MAX >> (128 - self.bits())
    }

    /// Reads the low bits of `bits` as a signed lane.
    pub fn signed(self, bits: u128) -> i128 {
        let spare = 128 - self.bits();
        (bits << spare) as i128 >> spare
    }

    /// The number that the bits of a float of this type stand for.
    pub fn float(self, bits: u128) -> f64 {
        match self.scalar {
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits as u64),
        }
    }
}
