//! A table of the kernels that were compiled, with the layout of each parameter.
//!
//! The host build checks its own types against it in constants, because a feature that only the
//! host build sees may change them. The table is a sorted array of records, so that a look-up
//! stays cheap in rustc's interpreter.

/// The size and alignment of a value, or of a view's element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
}

/// A key, a size and an alignment, each a little-endian `u64`.
type Record = [[u8; 8]; 3];

/// The slot of the record that says that a kernel exists. Parameters follow it.
const KERNEL_SLOT: usize = 0;

/// FNV-1a over the symbol and the slot.
const fn key(symbol: &str, slot: usize) -> u64 {
    const PRIME: u64 = 0x0100_0000_01b3;
    let mut hash = 0xcbf2_9ce4_8422_2325;
    let mut rest = symbol.as_bytes();
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(PRIME);
        rest = tail;
    }
    (hash.wrapping_mul(PRIME) ^ slot as u64).wrapping_mul(PRIME)
}

/// The table for these kernels, each a symbol and the layouts of its parameters.
pub fn encode<'a>(kernels: impl IntoIterator<Item = (&'a str, &'a [Layout])>) -> Vec<u8> {
    let mut records = Vec::new();
    for (symbol, params) in kernels {
        records.push([key(symbol, KERNEL_SLOT), 0, 0]);
        for (layout, slot) in params.iter().zip(KERNEL_SLOT + 1..) {
            records.push([key(symbol, slot), layout.size as u64, layout.align as u64]);
        }
    }
    records.sort_unstable();
    let words = records.into_iter().flatten();
    words.flat_map(u64::to_le_bytes).collect()
}

const fn find(table: &[u8], key: u64) -> Option<Layout> {
    let records: &[Record] = table.as_chunks().0.as_chunks().0;
    let (mut low, mut high) = (0, records.len());
    while low < high {
        let middle = low.midpoint(high);
        let [found, size, align] = records[middle];
        let found = u64::from_le_bytes(found);
        if found == key {
            return Some(Layout {
                size: u64::from_le_bytes(size) as usize,
                align: u64::from_le_bytes(align) as usize,
            });
        } else if found < key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    None
}

/// Whether the device build had this kernel.
pub const fn has_kernel(table: &[u8], symbol: &str) -> bool {
    find(table, key(symbol, KERNEL_SLOT)).is_some()
}

/// The layout that the device build gave a parameter, counted from 0 after the `Item`.
pub const fn param(table: &[u8], symbol: &str, index: usize) -> Option<Layout> {
    find(table, key(symbol, KERNEL_SLOT + 1 + index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_just_what_was_encoded() {
        let symbols: Vec<String> = (0..50).map(|k| format!("kernel_{k}")).collect();
        let layouts: Vec<Layout> = (0..50).map(|size| Layout { size, align: 4 }).collect();
        let kernels = symbols.iter().enumerate();
        let table = encode(kernels.map(|(k, symbol)| (symbol.as_str(), &layouts[..k])));
        for (k, symbol) in symbols.iter().enumerate() {
            assert!(has_kernel(&table, symbol));
            for (index, layout) in layouts[..k].iter().enumerate() {
                assert_eq!(param(&table, symbol, index), Some(*layout));
            }
            assert_eq!(param(&table, symbol, k), None);
        }
        assert!(!has_kernel(&table, "kernel_50"));
    }
}
