use precast::op;
use precast_algorithms::{compact, reduce, scan_exclusive, sort_by_key};
use precast_runtime_tests::instances::{Descending, Union};
use precast_test_support::{compiled_devices, noise, table};

#[test]
fn algorithms_run_on_the_types_that_a_kernel_crate_has_added() {
    for device in compiled_devices() {
        let (all, mut kept) = ([[1, 2], [-7, 0], [3, 9]], [[0; 2]; 2]);
        assert_eq!(reduce(&device, Union, &all).unwrap(), [-7, 9]);
        assert_eq!(compact(&device, &[1, 0, 1], &all, &mut kept).unwrap(), 2);
        assert_eq!(kept, [[1, 2], [3, 9]]);

        let mut bytes = [3_u8; 200];
        scan_exclusive(&device, op::Add, &mut bytes).unwrap();
        assert_eq!(bytes[..], table(200, |i| (3 * i) as u8));

        let numbers = noise(40_000, 1 << 16);
        let mut keys = table(numbers.len(), |i| Descending(numbers[i] as u16));
        let mut order = Vec::from_iter(0..numbers.len());
        let mut expected = order.clone();
        expected.sort_by_key(|&i| !numbers[i]);
        sort_by_key(&device, &mut keys, &mut order).unwrap();
        assert_eq!(order, expected);
        assert_eq!(
            keys,
            table(order.len(), |i| Descending(numbers[order[i]] as u16))
        );
    }
}
