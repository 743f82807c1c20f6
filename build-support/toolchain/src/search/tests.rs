//! Each system's folders are made under a temporary root. A library is a file that holds its release.

use super::*;

struct Machine {
    root: tempfile::TempDir,
    system: &'static System,
    variables: Vec<(&'static str, OsString)>,
}

impl Machine {
    fn new(system: &'static System, libraries: &[(&str, c_uint)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (path, release) in libraries {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, release.to_string()).unwrap();
        }
        let variables = Vec::new();
        Self {
            root,
            system,
            variables,
        }
    }

    fn set(mut self, variable: &'static str, paths: &[&str]) -> Self {
        let paths = paths.iter().map(|path| self.root.path().join(path));
        self.variables
            .push((variable, env::join_paths(paths).unwrap()));
        self
    }

    /// What a rustc with LLVM 22 and its sysroot in `rust` gets, and all that were opened for it.
    fn search(&self) -> (std::result::Result<PathBuf, String>, Vec<PathBuf>) {
        let (root, variables) = (self.root.path(), self.variables.clone());
        let host = Host {
            system: self.system,
            root: root.into(),
            home: Some(root.join("home")),
            variable: Box::new(move |name| {
                let found = variables.iter().find(|(key, _)| *key == name);
                found.map(|(_, value)| value.clone())
            }),
        };
        let rustc = Rustc {
            llvm_release: 22,
            channel: "beta",
            sysroot: root.join("rust"),
        };
        let mut opened = Vec::new();
        let found = host.find(&rustc, 22, |library| {
            let relative = library.strip_prefix(root)?.to_owned();
            opened.push(relative.clone());
            match fs::read_to_string(library)?.parse()? {
                release @ ..22 => Err(format!("one is LLVM {release}").into()),
                _ => Ok(relative),
            }
        });
        (found.map_err(|error| error.to_string()), opened)
    }

    #[track_caller]
    fn assert_opens_only(&self, library: &str) {
        assert_eq!(self.search(), (Ok(library.into()), vec![library.into()]));
    }
}

#[test]
fn the_toolchains_own_comes_first() {
    for (system, own, beside, usual) in [
        (
            &LINUX,
            "rust/lib/libLLVM.so.22.1-rust-1.95.0-stable",
            "rust/lib/libLLVM-22-rust-1.95.0-stable.so",
            "usr/lib64/libLLVM.so.22.1",
        ),
        (
            &MACOS,
            "rust/lib/libLLVM.dylib",
            "rust/lib/librustc_driver-0123.dylib",
            "opt/homebrew/opt/llvm/lib/libLLVM-22.dylib",
        ),
        (
            &WINDOWS,
            "rust/bin/libLLVM-22-rust-1.96.0-stable.dll",
            "rust/bin/libLLVM-22-rust-1.96.0-stable.dll.a",
            "Program Files/LLVM/bin/LLVM-C.dll",
        ),
    ] {
        Machine::new(system, &[(own, 22), (beside, 0), (usual, 22)])
            .set("ProgramFiles", &["Program Files"])
            .assert_opens_only(own);
    }
}

#[test]
fn each_usual_place_is_searched() {
    let linux = [
        "home/.rustup/toolchains/beta-x86_64-unknown-linux-gnu/lib/libLLVM.so.23.1-rust-1.99.0-beta",
        "conda/lib/libLLVM.so.22.1",
        "usr/lib/libLLVM.so.22.1",
        "usr/lib64/libLLVM.so.22.1",
        "usr/lib/aarch64-linux-gnu/libLLVM.so.22.1",
        "usr/lib/llvm-22/lib/libLLVM.so.22.1",
        "usr/lib64/llvm22/lib64/libLLVM.so.22.1",
        "usr/lib/llvm/22/lib64/libLLVM.so.22.1",
        "usr/local/lib/libLLVM.so.23.0git",
    ];
    let macos = [
        "home/.rustup/toolchains/stable-aarch64-apple-darwin/lib/libLLVM.dylib",
        "conda/lib/libLLVM.22.1.dylib",
        "brew/opt/llvm/lib/libLLVM.dylib",
        "opt/homebrew/opt/llvm/lib/libLLVM.dylib",
        "usr/local/opt/llvm@22/lib/libLLVM-22.dylib",
        "opt/local/libexec/llvm-22/lib/libLLVM.dylib",
    ];
    let windows = [
        "home/.rustup/toolchains/stable-x86_64-pc-windows-gnullvm/bin/libLLVM-22-rust-1.96.0-stable.dll",
        "conda/Library/bin/LLVM-C.dll",
        "Program Files/LLVM/bin/LLVM-C.dll",
        "home/scoop/apps/llvm/current/bin/LLVM-C.dll",
        "msys64/ucrt64/bin/libLLVM-22.dll",
    ];
    for (system, libraries) in [(&LINUX, &linux[..]), (&MACOS, &macos), (&WINDOWS, &windows)] {
        for library in libraries {
            Machine::new(system, &[(library, 22)])
                .set("CONDA_PREFIX", &["conda"])
                .set("HOMEBREW_PREFIX", &["brew"])
                .set("ProgramFiles", &["Program Files"])
                .set("USERPROFILE", &["home"])
                .set("PATH", &["Windows", "msys64/ucrt64/bin"])
                .assert_opens_only(library);
        }
    }
}

#[test]
fn of_several_the_closest_release_is_taken() {
    let toolchains = [("1.94", 21), ("1.99", 23), ("2.0", 100), ("stable", 22)];
    let [old, new, newer, closest] = toolchains
        .map(|(name, release)| format!("moved/toolchains/{name}/bin/libLLVM-{release}-rust.dll"));
    let unknown = "Program Files/LLVM/bin/LLVM-C.dll";
    let libraries = [&*old, &new, &newer, &closest, unknown].map(|path| (path, 22));
    Machine::new(&WINDOWS, &libraries)
        .set("RUSTUP_HOME", &["moved"])
        .set("ProgramFiles", &["Program Files"])
        .assert_opens_only(&closest);
}

#[test]
fn one_that_turns_out_too_old_is_passed_over() {
    let [old, new] = ["opt/homebrew/opt/llvm", "opt/local/libexec/llvm-22"]
        .map(|folder| format!("{folder}/lib/libLLVM.dylib"));
    let (found, opened) = Machine::new(&MACOS, &[(&old, 20), (&new, 22)]).search();
    assert_eq!(found, Ok(PathBuf::from(&new)));
    assert_eq!(opened, [old, new].map(PathBuf::from));
}

#[test]
fn the_variable_is_obeyed_even_if_it_is_wrong() {
    let libraries = [("rust/lib/libLLVM.dylib", 22), ("new", 23), ("old", 20)];
    let with = |library| Machine::new(&MACOS, &libraries).set(LLVM_OVERRIDE, &[library]);
    with("new").assert_opens_only("new");
    let error = with("old").search().0.unwrap_err();
    assert!(error.starts_with("one is LLVM 20\nset PRECAST_LLVM"));
}

#[test]
fn without_one_the_error_has_the_command_that_installs_it() {
    for (system, command) in [
        (&LINUX, "rustup toolchain install beta"),
        (&MACOS, "brew install llvm"),
        (&WINDOWS, "winget install LLVM.LLVM"),
    ] {
        let error = Machine::new(system, &[]).search().0.unwrap_err();
        let (cause, remedy) = error.split_once('\n').unwrap();
        assert!(cause.contains("none of release 22 or newer"), "{error}");
        assert!(remedy.starts_with(&format!("run `{command}`")), "{error}");
    }
}

#[test]
fn a_library_that_is_found_twice_is_refused_once() {
    let machine = Machine::new(&WINDOWS, &[("Program Files/LLVM/bin/LLVM-C.dll", 20)])
        .set("ProgramFiles", &["Program Files"])
        .set("PATH", &["Program Files/LLVM/bin"]);
    let error = machine.search().0.unwrap_err();
    assert_eq!(error.matches("one is LLVM 20").count(), 1, "{error}");
}
