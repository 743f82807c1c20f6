use crate::common::{devices, fails};
use precast::ErrorKind::Panic;
use precast_safety_tests::messages::expecting;

#[test]
fn a_message_that_is_formatted_early_is_no_allocation() {
    for device in devices() {
        let mut y = [0; 3];
        expecting(&device, 3, &[1, 5, 128], &mut y).unwrap();
        assert_eq!(y, [0, 8, 254]);
        for (value, line) in [(256, 9), (0, 10), (200, 12), (4, 13)] {
            let message = fails(expecting(&device, 1, &[value], &mut y), Panic);
            let place = format!(" tests/safety/src/messages.rs:{line}:");
            assert!(message.contains(&place), "no `{place}` in: {message}");
        }
    }
}
