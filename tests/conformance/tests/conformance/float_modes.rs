use precast::{Device, ErrorKind};
use precast_conformance::float_modes::*;
use precast_test_support::thread_mode::{CHANGES, assert_products, changed, telling_pairs};
use precast_test_support::*;

/// lavapipe flushes those of `f64` too.
fn keeps_denormals(device: &Device) -> bool {
    device.info().keeps_f32_denormals
}

/// The first launch is large, so a device's workers start in the changed mode too.
#[test]
fn results_do_not_depend_on_the_callers_mode() {
    for change in CHANGES {
        for device in devices().filter(keeps_denormals) {
            let large = if device.threads() > 1 { 1 << 16 } else { 64 };
            for (n, change) in [(large, change), (4, change), (large, 0)] {
                let (pairs, mut y) = (telling_pairs(n), vec![0.0; n]);
                changed(change, || products(&device, n, &pairs, &mut y)).unwrap();
                assert_products(&pairs, &y);
            }
        }
    }
}

/// The product is the least denormal. A proof that flushed it would let the last item stray.
#[test]
fn the_proof_does_not_depend_on_the_callers_mode() {
    let (least, n) = (f64::from_bits(1), 1 << 16);
    for device in compiled_devices().filter(keeps_denormals) {
        for change in CHANGES {
            let mut y = vec![0; n + 1];
            let launch = || shift_by_product(&device, n, least, 1.0, &mut y[..n]);
            fails(changed(change, launch), ErrorKind::Panic);
            assert_eq!(y[n], 0);
        }
    }
}
