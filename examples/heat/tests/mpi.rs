use std::process::Command;

/// The line of its output that tells the result's bits.
fn digest(command: &mut Command) -> String {
    // The size shares out unevenly.
    let output = command
        .args(["25", "40"])
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines()
        .find(|line| line.starts_with("digest"))
        .unwrap()
        .into()
}

#[test]
fn several_processes_give_the_bits_of_one() {
    let alone = digest(&mut Command::new(env!("CARGO_BIN_EXE_heat")));
    for processes in ["1", "2", "3"] {
        // The options are Open MPI's, for small machines and containers.
        let mut mpirun = Command::new("mpirun");
        mpirun.args([
            "--oversubscribe",
            "--allow-run-as-root",
            "-n",
            processes,
            env!("CARGO_BIN_EXE_heat-mpi"),
        ]);
        assert_eq!(digest(&mut mpirun), alone);
    }
}
