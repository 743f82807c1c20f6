use crate::errors::advise;
use crate::is_for_gpus;
use bytemuck::Pod;
use precast::prelude::*;
use precast::{AsView, Error, Operator, op};
use std::any::type_name;

/// They fill a GPU, and leave few totals to fold.
const MOST_ITEMS_ON_A_GPU: usize = 1 << 18;
const LOADS_IN_FLIGHT: usize = 8;

/// Combines all elements. Without any, the result is the operator's neutral value.
///
/// # Errors
///
/// As for a launch.
pub fn reduce<T: Pod, Op: Operator<T>>(
    device: &Device,
    _op: Op,
    x: impl AsView<T>,
) -> Result<T, Error> {
    let (x, mut total) = (x.lend(device)?, Op::NEUTRAL);
    let most_items = if device.runs_on_host() {
        usize::MAX
    } else {
        MOST_ITEMS_ON_A_GPU
    };
    combine_all::<T, Op>(device, x.part().len().min(most_items), x.part(), &mut total)
        .map_err(|error| advise(error, "reduce", &[type_name::<T>(), type_name::<Op>()]))?;
    Ok(total)
}

#[doc(hidden)]
#[kernel(instances(T = [u32, i32, u64, i64, f32, f64], Op = [op::Add, op::Min, op::Max]))]
pub fn combine_all<T: Pod, Op: Operator<T>>(it: Item<1>, x: &[T], mut total: Reduce<T, Op>) {
    let [i] = it.global_id();
    if !is_for_gpus() {
        return total.combine(x[i]);
    }
    let (mut own, mut start) = (Op::NEUTRAL, i);
    while start < x.len() {
        let load = |k| {
            x.get(start + k * MOST_ITEMS_ON_A_GPU)
                .copied()
                .unwrap_or(Op::NEUTRAL)
        };
        own = std::array::from_fn::<_, LOADS_IN_FLIGHT, _>(load)
            .into_iter()
            .fold(own, Op::apply);
        start += LOADS_IN_FLIGHT * MOST_ITEMS_ON_A_GPU;
    }
    total.combine(own);
}
