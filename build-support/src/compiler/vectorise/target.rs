//! What the vectoriser needs to know of a processor.

use precast_abi::Variant;

use crate::compiler::ir::Type;

#[derive(Clone, Copy)]
pub struct Target {
    pub register_bits: usize,
    pub(super) registers: usize,
    /// Whether every instruction can be masked at no cost.
    pub has_mask_registers: bool,
    pub(super) is_x86: bool,
    /// Whether there is an instruction for `trunc` and `floor`.
    pub(super) rounds_floats: bool,
    /// The narrowest element that can be loaded and stored under a mask.
    narrowest_masked: Option<usize>,
}

impl Target {
    pub fn of(variant: Variant) -> Self {
        let (register_bits, registers, narrowest_masked) = match variant {
            Variant::X86_64 => (128, 16, None),
            Variant::X86_64V3 => (256, 16, Some(4)),
            Variant::X86_64V4 => (512, 32, Some(1)),
            Variant::Neon => (128, 32, None),
        };
        Self {
            register_bits,
            registers,
            has_mask_registers: variant == Variant::X86_64V4,
            is_x86: variant != Variant::Neon,
            rounds_floats: variant != Variant::X86_64,
            narrowest_masked,
        }
    }

    /// It holds for x86-64 without AVX-512.
    pub fn is_short_of_registers(self) -> bool {
        self.registers <= 16
    }

    /// Whether one instruction picks any lanes of a vector of `width` 32-bit lanes.
    pub fn permutes(self, width: usize) -> bool {
        (256..=self.register_bits).contains(&(32 * width))
    }

    /// Whether [`Arith::DotPairs`](crate::compiler::ir::Arith::DotPairs) of `width` lanes is one instruction.
    pub fn multiplies_pairs(self, width: usize) -> bool {
        self.is_x86 && (128..=self.register_bits).contains(&(32 * width))
    }

    /// The integer of which `width` fill a register.
    pub fn mask_element(self, width: usize) -> Type {
        Type::int((self.register_bits / width).clamp(8, 64) as u32)
    }

    /// How many registers a vector of `width` lanes takes.
    pub fn registers_for(self, ty: Type, width: usize) -> usize {
        (ty.bits() as usize * width).div_ceil(self.register_bits)
    }

    /// Whether there is an instruction for a gather, with a mask or without.
    pub fn gathers(self, ty: Type) -> bool {
        self.masks_memory(ty) && [4, 8].contains(&ty.bytes())
    }

    pub fn masks_memory(self, ty: Type) -> bool {
        self.narrowest_masked
            .is_some_and(|bytes| ty.bytes() >= bytes)
    }
}
