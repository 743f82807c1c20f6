//! How device code asks the compiler for ids and shapes.

use crate::axes::each_axis;
use precast_abi::Query;

unsafe extern "C" {
    /// See [`precast_abi::QUERY_SYMBOL`].
    safe fn precast_query(query: Query, param: usize, axis: usize) -> usize;
}

/// The answer for each axis.
#[inline(always)]
pub(crate) fn ask<const N: usize>(query: Query, param: usize) -> [usize; N] {
    let mut answers = [0; N];
    each_axis!(axis in N => { answers[axis] = precast_query(query, param, axis) });
    answers
}
