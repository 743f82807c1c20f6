use precast::{Device, Error, ErrorKind, NdRange};

/// Says which device comes next, so that a failure's output names it.
fn announced(device: Device) -> Device {
    println!("on {}", device.variant().unwrap_or(device.name()));
    device
}

/// The device that `PRECAST_DEVICE` names, or else one for each variant that this machine can run.
pub fn compiled_devices() -> impl Iterator<Item = Device> {
    let on_variant = |variant| Device::cpu_with_variant(variant, 2).unwrap();
    let devices = match std::env::var_os("PRECAST_DEVICE") {
        Some(_) => vec![Device::from_env().unwrap()],
        None => Device::cpu_variants().map(on_variant).collect(),
    };
    devices.into_iter().map(announced)
}

/// The oracle, then [`compiled_devices`].
pub fn devices() -> impl Iterator<Item = Device> {
    std::iter::once(announced(Device::checked())).chain(compiled_devices())
}

/// `n` items in groups of `group`.
pub fn grouped(n: usize, group: usize) -> NdRange<1> {
    NdRange::new([n]).group([group])
}

/// `[f(0), f(1), .., f(n - 1)]`.
pub fn table<T>(n: usize, f: impl FnMut(usize) -> T) -> Vec<T> {
    (0..n).map(f).collect()
}

/// `n` scrambled numbers below `limit`, the same on every run.
pub fn noise(n: usize, limit: u32) -> Vec<u32> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    table(n, |_| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 32) as u32 % limit
    })
}

/// Checks that `result` is an error of this kind, and returns its message.
#[track_caller]
pub fn fails<T>(result: Result<T, Error>, kind: ErrorKind) -> String {
    let Err(error) = result else {
        panic!("expected {kind:?}, but the call succeeded")
    };
    assert_eq!(error.kind(), kind, "{error}");
    error.to_string()
}

/// Whether `number` stands in `message`, and not as part of a longer one.
pub fn mentions(message: &str, number: usize) -> bool {
    message
        .split(|c: char| !c.is_ascii_digit())
        .any(|word| word.parse() == Ok(number))
}
