use crate::common::*;
use precast::View;
use precast_group_tests::printing::report;
use std::process::Command;

const IS_CHILD: &str = "PRECAST_TEST_PRINTS";
const X: [f32; 6] = [0.5, -1234.567, 0.0, f32::NAN, 1e-3, 8.0];

/// It runs itself in a child process, to read what that prints.
#[test]
fn kernels_print_what_std_would() {
    if std::env::var_os(IS_CHILD).is_some() {
        for device in devices() {
            report(&device, [2, 3], View::new(&X, [2, 3]).unwrap(), 9).unwrap();
        }
        return;
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["kernels_print_what_std_would", "--nocapture"])
        .env(IS_CHILD, "1")
        .output()
        .unwrap();
    assert!(child.status.success(), "{child:?}");
    let output = String::from_utf8(child.stdout).unwrap();
    let mut lines: Vec<_> = output
        .lines()
        .filter(|line| line.starts_with("line"))
        .collect();
    lines.sort_unstable();

    let expected = [
        "line [0, 0]:      0.50 5e-1 0x00 even (0, false, 'é')",
        "line [0, 1]:  -1234.57 -1.234567e3 0x01  odd (-1, false, 'é')",
        "line [1, 0]:       NaN NaN 0x03  odd (-3, false, 'é')",
        "line [1, 1]:      0.00 1e-3 0x04 even (-4, true, 'é')",
        "line [1, 2]:      8.00 8e0 0x05  odd (-5, true, 'é')",
    ];
    let devices = devices().count();
    assert_eq!(lines, expected.map(|line| vec![line; devices]).concat());
}
