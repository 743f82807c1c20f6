//! A module asks for all that helps it. This takes out what a driver lacks.

use spirv::{Op, Word};

const HEADER_WORDS: usize = 5;

/// `keep` sees each instruction and its operands, and may change them.
pub fn filter(code: &[u8], keep: impl Fn(&mut Op, &mut &[Word]) -> bool) -> Vec<Word> {
    let (header, mut rest) = bytemuck::cast_slice(code).split_at(HEADER_WORDS);
    let mut kept = header.to_vec();
    while let Some(head) = rest.first()
        && let Some([_, operands @ ..]) = rest.split_off(..(head >> 16) as usize)
    {
        let (mut op, mut operands) = (
            Op::from_u32(head & 0xffff).expect("the compiler wrote it"),
            operands,
        );
        if keep(&mut op, &mut operands) {
            kept.push((operands.len() as Word + 1) << 16 | op as Word);
            kept.extend(operands);
        }
    }
    kept
}
