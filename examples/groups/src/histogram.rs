//! A histogram of bytes. Each group counts in local memory, so that few atomics are global.

use precast::{Error, prelude::*};

const BINS: usize = 256;
const BYTES_PER_GROUP: usize = 16 * BINS;

/// How often each value occurs.
pub fn histogram(device: &Device, bytes: &[u8]) -> Result<[u32; BINS], Error> {
    let mut bins = [0; BINS];
    // Whole groups, because every bin needs its item.
    let groups = NdRange::groups(bytes.len().div_ceil(BYTES_PER_GROUP));
    count_bytes(device, groups, bytes, &mut bins)?;
    Ok(bins)
}

#[kernel(group = [BINS])]
fn count_bytes(it: Item<1>, bytes: &[u8], bins: ViewMut<u32>, #[local(BINS)] counts: ViewMut<u32>) {
    let ([group], [l]) = (it.group_id(), it.local_id());
    // Local memory starts zeroed, so counting can begin at once.
    for offset in (0..BYTES_PER_GROUP).step_by(BINS) {
        if let Some(&byte) = bytes.get(group * BYTES_PER_GROUP + offset + l) {
            counts.atomic(usize::from(byte)).fetch_add(1);
        }
    }
    it.barrier();
    bins.atomic(l).fetch_add(counts[l]);
}
