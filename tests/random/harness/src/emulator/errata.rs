//! Does the two kinds of instruction that Bochs 3.0 gets wrong. Both have an EVEX prefix.
//!
//! - It takes a gather or scatter for invalid if the indices are in one of the upper 16 registers.
//! - It doubles a one-byte displacement of `vpinsrb`. The image has those made invalid.

/// What stands for the opcode of such a `vpinsrb`. No instruction has it.
pub const INVALID_OPCODE: u8 = 0xff;

/// The processor's state at an invalid instruction, as `boot.s` saves and restores it.
#[repr(C)]
pub struct Registers {
    vectors: [[u8; 64]; 32],
    masks: [u64; 8],
    /// In the order of their numbers.
    general: [usize; 16],
    instruction: *const u8,
}

/// The bytes of an instruction and what follows it. The methods have the names of Intel's fields.
struct Evex([u8; 11]);

impl Evex {
    fn field(&self, byte: usize, shift: u8, bits: u8) -> usize {
        usize::from(self.0[byte] >> shift) % (1 << bits)
    }

    /// The prefix has the high bits of registers inverted.
    fn inverted(&self, byte: usize, shift: u8, bits: u8) -> usize {
        self.field(byte, shift, bits) ^ ((1 << bits) - 1)
    }

    fn map_and_opcode(&self) -> Option<(usize, u8)> {
        (self.0[0] == 0x62).then(|| (self.field(1, 0, 4), self.0[4]))
    }

    fn reg(&self) -> usize {
        self.field(5, 3, 3) + 8 * self.inverted(1, 7, 1) + 16 * self.inverted(1, 4, 1)
    }

    /// The base that the ModRM or the SIB byte at this position names.
    fn base(&self, byte: usize) -> usize {
        self.field(byte, 0, 3) + 8 * self.inverted(1, 5, 1)
    }

    fn index(&self) -> usize {
        self.field(6, 3, 3) + 8 * self.inverted(1, 6, 1)
    }

    fn scale(&self) -> usize {
        self.field(6, 6, 2)
    }
}

fn signed(bytes: &[u8]) -> isize {
    let high = |value: isize, &byte: &u8| value << 8 | isize::from(byte);
    let spare = 64 - 8 * bytes.len();
    bytes.iter().rev().fold(0, high) << spare >> spare
}

/// The positions of the opcodes that have to become [`INVALID_OPCODE`].
///
/// This does not know where instructions start. But 31 bits have to match, and a stray change
/// could only make a kernel fail.
pub fn misread_opcodes(code: &[u8]) -> impl Iterator<Item = usize> {
    let is_misread = |bytes: &[u8]| matches!(*bytes, [0x62, p0, p1, 0 | 8, 0x20, 0x40..0x80] if p0 & 15 == 3 && p1 & 7 == 5);
    let windows = code.windows(6).zip(4..);
    windows.filter_map(move |(bytes, opcode)| is_misread(bytes).then_some(opcode))
}

/// Returns whether the instruction was one of the two kinds, and has been done.
///
/// # Safety
///
/// The registers must be those of a thread that was about to run the instruction.
pub unsafe extern "C" fn emulate(registers: &mut Registers) -> bool {
    // SAFETY: Code is readable, and more follows each instruction.
    let code = Evex(unsafe { registers.instruction.cast::<[u8; 11]>().read() });
    // SAFETY: Each makes just the accesses that its instruction would.
    let length = unsafe {
        match code.map_and_opcode() {
            Some((2, 0x90..=0x93 | 0xa0..=0xa3)) if code.inverted(3, 3, 1) == 1 => {
                gather_or_scatter(registers, &code)
            }
            Some((3, INVALID_OPCODE)) => insert_byte(registers, &code),
            _ => return false,
        }
    };
    registers.instruction = registers.instruction.wrapping_add(length);
    true
}

/// This and the next return the instruction's length.
///
/// # Safety
///
/// As for [`emulate`].
unsafe fn gather_or_scatter(registers: &mut Registers, code: &Evex) -> usize {
    let (element_bytes, index_bytes) = (4 << code.field(2, 7, 1), 4 << code.field(4, 0, 1));
    let lanes = (16 << code.field(3, 5, 2)) / usize::max(element_bytes, index_bytes);
    let (base, indices) = (
        registers.general[code.base(6)],
        registers.vectors[code.index() + 16],
    );
    let (base, offset, length) = match (code.field(5, 6, 2), code.base(6) % 8) {
        (0, 5) => (0, signed(&code.0[7..]), 11),
        (0, _) => (base, 0, 7),
        (1, _) => (base, signed(&code.0[7..8]) * element_bytes as isize, 8),
        _ => (base, signed(&code.0[7..]), 11),
    };
    let (is_gather, data) = (code.0[4] < 0xa0, &mut registers.vectors[code.reg()]);
    let mask = std::mem::take(&mut registers.masks[code.field(3, 0, 3)]);
    for lane in (0..lanes).filter(|lane| mask >> lane & 1 == 1) {
        let index = signed(&indices[lane * index_bytes..][..index_bytes]) << code.scale();
        let place = base.wrapping_add_signed(index.wrapping_add(offset)) as *mut u8;
        let element = data[lane * element_bytes..].as_mut_ptr();
        let (from, to) = if is_gather {
            (place, element)
        } else {
            (element, place)
        };
        // SAFETY: The instruction makes this access.
        unsafe { to.copy_from(from, element_bytes) };
    }
    if is_gather {
        data[lanes * element_bytes..].fill(0);
    }
    length
}

/// # Safety
///
/// As for [`emulate`].
unsafe fn insert_byte(registers: &mut Registers, code: &Evex) -> usize {
    // As a base, it announces a SIB byte. As an index, it is none.
    const STACK: usize = 4;
    let has_sib = code.base(5) % 8 == STACK;
    let base = if has_sib { 6 } else { 5 };
    let index = match code.index() {
        index if has_sib && index != STACK => registers.general[index] << code.scale(),
        _ => 0,
    };
    let place = registers.general[code.base(base)].wrapping_add(index);
    let place = place.wrapping_add_signed(signed(&code.0[base + 1..][..1])) as *const u8;
    let mut vector = registers.vectors[code.inverted(2, 3, 4) + 16 * code.inverted(3, 3, 1)];
    // SAFETY: The instruction makes this access.
    vector[code.field(base + 2, 0, 4)] = unsafe { place.read() };
    vector[16..].fill(0);
    registers.vectors[code.reg()] = vector;
    base + 3
}
