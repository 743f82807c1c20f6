//! The checked device and the application's panic hook. Hooks are global, so this has a process.

#![cfg(feature = "checked")]

use precast::__expansion::{Kernel, abi::FloatMode, declare};
use precast::{Device, ErrorKind, Item, View};
use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HOOK_CALLS: AtomicUsize = AtomicUsize::new(0);

fn read_past_the_end() -> (String, u32) {
    let declaration = declare::<1>("reader", None, 32, FloatMode::Strict, &[]);
    // SAFETY: the checked device uses no image.
    let kernel = unsafe { Kernel::new(&declaration, std::ptr::null()) };
    let x = View::new(&[0; 5], 5).unwrap();
    let (body, line) = (|it: Item<1>| _ = x[it.global_id()[0] * 2], line!());
    let result = kernel.run_source(&Device::checked(), &9.into(), body);
    let error = result.unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
    (error.to_string(), line)
}

#[test]
fn the_hook_sees_every_panic_but_a_kernels() {
    let mut outcomes = Vec::new();
    // The second time, the application replaces the hook that the device wrapped.
    for _ in 0..2 {
        panic::set_hook(Box::new(|_| _ = HOOK_CALLS.fetch_add(1, Relaxed)));
        let error = read_past_the_end();
        let calls_by_kernel = HOOK_CALLS.swap(0, Relaxed);
        panic::catch_unwind(|| panic!("the application's own")).unwrap_err();
        outcomes.push((error, calls_by_kernel, HOOK_CALLS.swap(0, Relaxed)));
    }
    drop(panic::take_hook());

    for ((message, line), calls_by_kernel, calls_by_application) in outcomes {
        assert_eq!((calls_by_kernel, calls_by_application), (0, 1));
        let place = format!("kernel `reader` panicked at {}:{line}:", file!());
        let cause = "in item [3]: index out of bounds: the len is 5 but the index is 6";
        assert!(
            message.starts_with(&place) && message.ends_with(cause),
            "{message}"
        );
    }
}
