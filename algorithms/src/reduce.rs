use crate::errors::advise;
use bytemuck::Pod;
use precast::prelude::*;
use precast::{AsView, Error, Operator, op};
use std::any::type_name;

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
    combine_all::<T, Op>(device, x.part().len(), x.part(), &mut total)
        .map_err(|error| advise(error, "reduce", &[type_name::<T>(), type_name::<Op>()]))?;
    Ok(total)
}

#[doc(hidden)]
#[kernel(instances(T = [u32, i32, u64, i64, f32, f64], Op = [op::Add, op::Min, op::Max]))]
pub fn combine_all<T: Pod, Op: Operator<T>>(it: Item<1>, x: &[T], mut total: Reduce<T, Op>) {
    let [i] = it.global_id();
    total.combine(x[i]);
}
