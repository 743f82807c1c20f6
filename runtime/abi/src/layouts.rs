//! A table of the kernels that were compiled, with a digest of all that a launch must agree on.
//!
//! The host build checks its own declarations against it in constants, because a cfg that only
//! the host build has may change a type or a constant. The table is a sorted array of records, so
//! that a look-up stays cheap in rustc's interpreter.

/// The size and alignment of a value, or of a view's element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
}

/// A key and a digest, each a little-endian `u64`.
type Record = [[u8; 8]; 2];

/// FNV-1a, a byte at a time.
#[derive(Clone, Copy)]
pub struct Hash(pub u64);

impl Hash {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    #[must_use]
    pub const fn bytes(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            bytes = rest;
        }
        self
    }

    /// Zeros at the end make no difference, so a shape may be padded with them.
    #[must_use]
    pub const fn words(mut self, mut words: &[usize]) -> Self {
        while let [rest @ .., 0] = words {
            words = rest;
        }
        while let [word, rest @ ..] = words {
            self = self.bytes(&word.to_le_bytes());
            words = rest;
        }
        self
    }
}

/// The digest in a kernel's slot 0, of its rank, its `sub_group` and the number of its parameters, and of its `group`,
/// which is zeros unless it is fixed. The slots that follow have the [parameters'](crate::Param::digest).
pub const fn kernel_digest(numbers: [usize; 3], group: &[usize]) -> u64 {
    Hash::EMPTY.words(&numbers).bytes(b"group").words(group).0
}

const fn key(symbol: &str, slot: usize) -> u64 {
    Hash::EMPTY.bytes(symbol.as_bytes()).words(&[slot]).0
}

/// The table for these kernels, each a symbol and its digests.
pub fn encode<'a>(kernels: impl IntoIterator<Item = (&'a str, &'a [u64])>) -> Vec<u8> {
    let mut records = Vec::new();
    for (symbol, digests) in kernels {
        let slots = digests.iter().enumerate();
        records.extend(slots.map(|(slot, &digest)| [key(symbol, slot), digest]));
    }
    records.sort_unstable();
    let words = records.into_iter().flatten();
    words.flat_map(u64::to_le_bytes).collect()
}

/// The digest that the device build had in a slot of this kernel.
pub const fn find(table: &[u8], symbol: &str, slot: usize) -> Option<u64> {
    let records: &[Record] = table.as_chunks().0.as_chunks().0;
    let (key, mut low, mut high) = (key(symbol, slot), 0, records.len());
    while low < high {
        let middle = low.midpoint(high);
        let [found, digest] = records[middle];
        let found = u64::from_le_bytes(found);
        if found == key {
            return Some(u64::from_le_bytes(digest));
        } else if found < key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn finds_just_what_was_encoded() {
        let symbols: Vec<String> = (0..50).map(|k| format!("kernel_{k}")).collect();
        let digests: Vec<u64> = (100..150).collect();
        let kernels = symbols.iter().enumerate();
        let table = encode(kernels.map(|(k, symbol)| (symbol.as_str(), &digests[..=k])));
        for (k, symbol) in symbols.iter().enumerate() {
            for (slot, digest) in digests[..=k].iter().enumerate() {
                assert_eq!(find(&table, symbol, slot), Some(*digest));
            }
            assert_eq!(find(&table, symbol, k + 1), None);
        }
        assert_eq!(find(&table, "kernel_50", 0), None);
    }

    #[test]
    fn a_digest_tells_shapes_apart_but_ignores_their_padding() {
        let digest = |shape: &[usize]| kernel_digest([2, 32, 1], shape);
        let shapes: [&[usize]; 5] = [&[], &[4, 8], &[8, 4], &[0, 4], &[4, 0]];
        assert_eq!(HashSet::from(shapes.map(digest)).len(), shapes.len());
        assert_eq!(digest(&[4, 8]), digest(&[4, 8, 0, 0]));
    }
}
