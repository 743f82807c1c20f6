//! Choosing a device, from code and from the environment.

use precast::{Device, ErrorKind};
use std::env;
use std::process::Command;

/// Set in the process that [`from_env_with`] starts.
const CHILD: &str = "SETTINGS_TEST_CHILD";

/// What `Device::from_env` gives in a fresh process with just these variables.
fn from_env_with(variables: &[(&str, &str)]) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    for name in ["PRECAST_DEVICE", "PRECAST_THREADS", "PRECAST_CPU"] {
        child.env_remove(name);
    }
    child.env(CHILD, "1").envs(variables.iter().copied());
    child.args([
        "--exact",
        "the_environment_chooses_the_device",
        "--nocapture",
    ]);
    String::from_utf8(child.output().unwrap().stderr).unwrap()
}

#[test]
fn the_environment_chooses_the_device() {
    if env::var_os(CHILD).is_some() {
        return eprint!("{:?}", Device::from_env());
    }
    let best = format!("{:?}", Device::cpu_variants().last());
    let threads = format!("threads: {}", std::thread::available_parallelism().unwrap());
    let checked = match cfg!(feature = "checked") {
        true => r#"name: "checked", variant: None"#,
        false => "turn on the `checked` feature",
    };
    for (name, value, expected) in [
        ("PRECAST_DEVICE", "", r#"name: "cpu""#),
        ("PRECAST_DEVICE", "cpu", &best),
        ("PRECAST_DEVICE", "cpu", &threads),
        ("PRECAST_DEVICE", "checked", checked),
        (
            "PRECAST_DEVICE",
            "tpu",
            "bad PRECAST_DEVICE: the device `tpu` is unknown",
        ),
        ("PRECAST_THREADS", "3", "threads: 3"),
        (
            "PRECAST_THREADS",
            "0",
            "bad PRECAST_THREADS: a CPU device has 1 to",
        ),
        (
            "PRECAST_THREADS",
            "many",
            "bad PRECAST_THREADS: `many` is not a number",
        ),
        ("PRECAST_CPU", "x86-64", r#"Some("x86-64")"#),
        (
            "PRECAST_CPU",
            "avx",
            "bad PRECAST_CPU: the variant `avx` is unknown",
        ),
    ] {
        let outcome = from_env_with(&[(name, value)]);
        assert!(outcome.contains(expected), "{name}={value}: {outcome}");
    }
}

#[test]
fn just_the_listed_variants_can_be_chosen() {
    for variant in ["x86-64", "x86-64-v3", "x86-64-v4"] {
        let listed = Device::cpu_variants().any(|listed| listed == variant);
        match Device::cpu_with_variant(variant, 3) {
            Ok(cpu) => assert!(listed && cpu.variant() == Some(variant) && cpu.threads() == 3),
            Err(error) => assert!(!listed && error.to_string().contains("this CPU lacks")),
        }
    }
}

#[test]
fn a_misconfigured_device_fails_when_used() {
    let device = Device::cpu_with_threads(0);
    assert_eq!(device.sync().unwrap_err().kind(), ErrorKind::Device);
    let error = device.zeros::<u8, 1>(1).unwrap_err();
    assert!(error.to_string().contains("threads, not 0"));
}
