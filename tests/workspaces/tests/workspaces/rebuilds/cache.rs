//! A build compiles only the kernels that have changed, and gives what a full one would.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::fixture::{Ran, Workspace};

const LIBRARY: &str = "use precast::prelude::*;
mod helpers;

#[kernel]
pub fn first(it: Item<1>, mut out: ViewMut<f32>) {
    out[it.global_id()] = 1.0;
}

#[kernel(float = \"strict\")]
pub fn looks_up(it: Item<1>, mut out: ViewMut<f32>) {
    const TABLE: [&[f32]; 2] = [&[20.0, 21.0], &[22.0, 23.0]];
    let [i] = it.global_id();
    out[i] = TABLE[i % 2][i / 2 % 2] + out[i].sin();
}

#[kernel(group = [4])]
pub fn waits(it: Item<1>, mut out: ViewMut<f32>) {
    let kept = helpers::scale(out[it.global_id()] + 1.0);
    it.barrier();
    out[it.global_id()] = kept;
}

#[kernel]
pub fn fails(it: Item<1>, mut out: ViewMut<f32>) {
    let [i] = it.global_id();
    let next = helpers::scale(out[i] + 9.0) as usize;
    out[next] = 0.0;
}
";

const MAIN: &str = r#"fn main() {
    let device = precast::Device::cpu();
    let mut out = [[0.0; 4]; 4];
    $NAME::first(&device, 4, &mut out[0]).unwrap();
    $NAME::looks_up(&device, 4, &mut out[1]).unwrap();
    $NAME::waits(&device, 4, &mut out[2]).unwrap();
    let error = $NAME::fails(&device, 1, &mut out[3]).unwrap_err();
    print!("{}\n{:?}\n{error}", env!("OUT_DIR"), out.map(|out| out[3]));
}"#;

struct Project {
    name: &'static str,
    workspace: Workspace,
    out_dir: PathBuf,
    /// When each file of the cache was written, which is when its kernel was compiled.
    written: BTreeMap<PathBuf, SystemTime>,
    error: String,
}

impl Project {
    fn new(name: &'static str) -> Self {
        let workspace = Workspace::new(name);
        workspace.program("", "0");
        workspace.write("src/lib.rs", LIBRARY);
        workspace.write("src/helpers.rs", "pub fn scale(x: f32) -> f32 { x * 3.0 }");
        workspace.write("src/main.rs", MAIN);
        let mut project = Self {
            name,
            workspace,
            out_dir: PathBuf::new(),
            written: BTreeMap::new(),
            error: String::new(),
        };
        let all = ["fails", "first", "looks_up", "waits"];
        project.expect(&all, [1.0, 23.0, 3.0]);
        project
    }

    fn edit(&self, from: &str, to: &str) {
        self.workspace.edit("src/lib.rs", from, to);
    }

    /// Runs the program. Just these kernels must be compiled, and the first three give these values.
    #[track_caller]
    fn expect(&mut self, compiled: &[&str], [a, b, c]: [f32; 3]) {
        let output = self.workspace.run();
        let [out_dir, values, error] = output.splitn(3, '\n').collect::<Vec<_>>()[..] else {
            panic!("{output}");
        };
        assert_eq!(values, format!("{:?}", [a, b, c, 0.0]));
        (self.out_dir, self.error) = (out_dir.into(), error.into());
        let files = fs::read_dir(self.out_dir.join("precast-cache/cpu")).unwrap();
        let files = files.map(|file| file.unwrap().path());
        let times = files.map(|file| (file.clone(), file.metadata().unwrap().modified().unwrap()));
        let before = std::mem::replace(&mut self.written, times.collect());
        let written = self.written.iter();
        let new = written.filter(|&(file, time)| before.get(file) != Some(time));
        let names = new.map(|(file, _)| file.file_name().unwrap().to_str().unwrap());
        let kernels: Vec<_> = names.map(|name| name.split('-').next().unwrap()).collect();
        assert_eq!(kernels, compiled);
    }

    fn manifest(&self) -> String {
        fs::read_to_string(self.out_dir.join("precast/manifest.json")).unwrap()
    }

    /// For each stretch of a kernel's code: its function, offset and source line.
    fn line_table(&self) -> BTreeSet<(String, u64, String)> {
        let program = self.workspace.target_dir().join("debug").join(self.name);
        let bytes = fs::read(program).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let dwarf = Dwarf::load(|id| {
            let section = file.section_by_name(id.name());
            let data = section.map_or(Ok(&[][..]), |section| section.data());
            data.map(|data| EndianSlice::new(data, LittleEndian))
        });
        let debug = addr2line::Context::from_dwarf(dwarf.unwrap()).unwrap();
        let mut table = BTreeSet::new();
        for symbol in file.symbols() {
            let (name, start) = (symbol.name().unwrap(), symbol.address());
            if name.ends_with(".edge") || name.ends_with(".interior") {
                let rows = debug.find_location_range(start, start + symbol.size());
                table.extend(rows.unwrap().map(|(address, _, at)| {
                    let line = format!("{}:{}", at.file.unwrap(), at.line.unwrap_or(0));
                    (name.to_owned(), address - start, line)
                }));
            }
        }
        table
    }
}

#[test]
fn an_edit_compiles_only_the_kernels_that_it_changes() {
    let mut project = Project::new("edited");
    assert!(
        project.error.contains("src/lib.rs:27:"),
        "{}",
        project.error
    );

    // This moves the others' lines and symbols, and takes the first place among the tables.
    let longer = "let [i] = it.global_id();
        static TABLE: [f32; 3] = [10.0, 11.0, 12.0];
        out[i] = TABLE[(i + 1) % 3] + out[i].exp();";
    project.edit("out[it.global_id()] = 1.0;", longer);
    project.expect(&["first"], [12.0, 23.0, 3.0]);
    assert!(
        project.error.contains("src/lib.rs:29:"),
        "{}",
        project.error
    );

    let added = "#[kernel] pub fn added(it: Item<1>, mut out: ViewMut<u8>) { out[0] = 1; }";
    project.edit("mod helpers;", &format!("mod helpers;\n{added}"));
    project.edit("23.0", "24.0");
    project.expect(&["added"], [12.0, 24.0, 3.0]);

    project.edit(added, &"\n".repeat(200));
    project.edit("strict", "contract");
    project.workspace.edit("src/helpers.rs", "3.0", "5.0");
    project.expect(&["fails", "looks_up", "waits"], [12.0, 24.0, 5.0]);
    assert_eq!(project.written.len(), 4);

    project.edit("    it.barrier();", "\n\n\n    it.barrier();");
    project.workspace.edit("src/helpers.rs", "pub", "\npub");
    project.expect(&[], [12.0, 24.0, 5.0]);
    assert!(
        project.error.contains("src/lib.rs:233:"),
        "{}",
        project.error
    );

    // A build that keeps its IR uses no cache, and has the real lines all the way through.
    let (manifest, line_table) = (project.manifest(), project.line_table());
    assert!(manifest.contains(r#""line": 233"#), "{manifest}");
    for line in ["src/lib.rs:233", "src/helpers.rs:2"] {
        assert!(line_table.iter().any(|(_, _, at)| at.ends_with(line)));
    }
    let mut full = project.workspace.command(&["build"]);
    Ran::of(full.env("PRECAST_KEEP_IR", "1")).succeeded();
    assert_eq!(manifest, project.manifest());
    assert_eq!(line_table, project.line_table());
}

#[test]
fn a_damaged_cache_or_another_compiler_costs_only_time() {
    let mut project = Project::new("damaged");
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() - 100),
        |bytes| *bytes.iter_mut().nth_back(2000).unwrap() ^= 1,
        Vec::clear,
    ];
    for (file, damage) in project.written.keys().zip(damages) {
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
    }
    for (file, time) in &mut project.written {
        *time = file.metadata().unwrap().modified().unwrap();
    }
    project.edit("mod helpers;", "mod helpers; ");
    project.expect(&["fails", "first", "looks_up"], [1.0, 23.0, 3.0]);

    project.workspace.edit("build.rs", "fn main", "\nfn main");
    project.expect(&["fails", "first", "looks_up", "waits"], [1.0, 23.0, 3.0]);
}
