use crate::common::{compiled_devices, fails};
use precast::ErrorKind::Panic;
use precast_safety_tests::rounding::across_a_barrier;

#[test]
fn an_index_is_rounded_once() {
    let factor = 1.0 + 1.0 / 4096.0;
    let w = [factor, factor, -(factor * factor)];
    for device in compiled_devices() {
        for items in [256, 30] {
            let mut y = [0; 256];
            match across_a_barrier(&device, items, &w, &[3; 256], &mut y, &mut [0.0; 256]) {
                Ok(()) => assert_eq!(y[..items], [6; 256][..items]),
                fused => drop(fails(fused, Panic)),
            }
        }
    }
}
