//! Lays out a group's local memory.

use crate::Error;
use precast_abi::{Arg, Axes, Code, MAX_LOCAL_BYTES, Param};

/// A cache line, and the widest vector.
const ALIGN: usize = 64;

/// The size of a local array, or `usize::MAX` if no view can have that shape.
pub(crate) const fn bytes(param: &Param, shape: &Axes) -> usize {
    let (mut bound, mut element_bytes, mut axis) = (1_usize, param.size, 0);
    while axis < param.rank {
        match shape[axis] {
            0 => element_bytes = 0,
            extent => bound = bound.saturating_mul(extent),
        }
        axis += 1;
    }
    if bound > isize::MAX as usize {
        return usize::MAX;
    }
    bound.saturating_mul(element_bytes)
}

/// Gives each local argument its offset, from `start` on, and returns the end of the last margin.
pub(crate) fn place(params: &[Param], args: &mut [Arg], start: usize) -> Result<usize, Error> {
    let (mut end, mut used) = (start, 0_usize);
    for (param, arg) in params.iter().zip(args) {
        if param.kind.is_local() {
            let bytes = bytes(param, &arg.shape);
            used = used.saturating_add(bytes);
            if used > MAX_LOCAL_BYTES {
                return Err(too_large(param, arg));
            }
            let offset = aligned(end + Code::LOCAL_MARGIN, param);
            arg.data = std::ptr::without_provenance_mut(offset);
            end = offset + bytes;
        }
    }
    Ok(end + Code::LOCAL_MARGIN)
}

/// The first offset from this one on at which an array of the parameter's elements may start.
#[inline]
pub(crate) fn aligned(offset: usize, param: &Param) -> usize {
    // Alignments are powers of two, which spares a division.
    let slack = param.align.max(ALIGN) - 1;
    (offset + slack) & !slack
}

#[cold]
fn too_large(param: &Param, arg: &Arg) -> Error {
    Error::invalid(format_args!(
        "`{param}`, with the shape {:?} and elements of {} bytes, takes a group's local memory past \
         the limit of {MAX_LOCAL_BYTES} bytes ({} MiB)",
        &arg.shape[..param.rank],
        param.size,
        MAX_LOCAL_BYTES >> 20,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::__macro_support::{declare, describe, hold, layout};
    use precast_abi::FloatMode;

    #[test]
    fn arrays_are_aligned_and_apart() {
        let local = describe::local::<u16, 2>(None);
        let params = [local, describe::value(&layout::BOOL), local, local];
        let mut args = [[3, 11], [0, 0], [0, 9], [1, 1]].map(hold::local);
        assert_eq!(place(&params, &mut args, 100), Ok(2306));
        assert_eq!(args.map(|arg| arg.data.addr()), [640, 0, 1280, 1792]);
    }

    #[test]
    #[should_panic = "limit of 16 MiB"]
    fn fixed_arrays_are_limited_together() {
        const HALF: Param = describe::local::<u8, 1>(Some([MAX_LOCAL_BYTES / 2 + 1]));
        declare::<1>("kernel", None, 32, FloatMode::Strict, &[HALF, HALF]);
    }
}
