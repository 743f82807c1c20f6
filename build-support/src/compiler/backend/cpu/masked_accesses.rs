//! Keeps LLVM's code generator for AVX-512 from merging a masked access with its neighbours, which LLVM 22 gets wrong.
//!
//! It makes truncations, shuffles and constants of its own, so every access is treated, after the optimiser has run.

use crate::compiler::llvm::{Editor, Node, Program, TyKind};

fn calls_of<'m>(program: &'m Program, intrinsic: &str) -> Vec<Node<'m>> {
    let functions = program.functions();
    let overloads = functions.filter(|function| function.name().starts_with(intrinsic));
    overloads.flat_map(Node::users).collect()
}

/// If a truncation is merged into a store whose mask turns out to be a constant with one lane on, that lane's
/// element is stored as it was before the truncation.
pub fn hide_stored_values(program: &Program) {
    for store in calls_of(program, "llvm.masked.store.") {
        let value = store.operand(0);
        if let TyKind::Int(..64) = value.ty().part(0).kind() {
            store.set_operand(0, Editor::before(program, store).opaque(value));
        }
    }
}

/// A load is merged into any instruction that has the same mask. A shuffle then reads the lanes that are off, and may fault.
pub fn hide_loaded_values(program: &Program) {
    for load in calls_of(program, "llvm.masked.load.") {
        let editor = Editor::before(program, load);
        if load.ty().part(0).kind() != TyKind::Ptr {
            load.replace_uses(editor.opaque(editor.copy_of(load)));
        }
    }
}

#[cfg(test)]
mod tests {
    use precast_abi::Variant;

    use super::super::{Backend, SCALAR_PASSES, VECTOR_PASSES};
    use crate::compiler::backend::writer::Module;

    /// The AVX-512 instruction that stores one lane of a vector, narrowed from `wide` bits.
    fn store_of_one_lane(lanes: usize, wide: usize, narrow: usize, passes: &str) -> String {
        let from = format!("<{lanes} x i{wide}>");
        let to = format!("<{lanes} x i{narrow}>");
        let mask = Vec::from_iter((0..lanes).map(|lane| format!("i1 {}", lane == 1))).join(", ");
        let store = format!("@llvm.masked.store.v{lanes}i{narrow}.p0");
        let mut module = Module::default();
        module.definitions = format!(
            r#"declare void {store}({to}, ptr, i32, <{lanes} x i1>)
            define void @store(ptr %place, {from} %wide) nounwind "prefer-vector-width"="512" {{
                %narrow = trunc {from} %wide to {to}
                call void {store}({to} %narrow, ptr %place, i32 1, <{lanes} x i1> <{mask}>)
                ret void
            }}"#
        );
        let folder = tempfile::tempdir().unwrap();
        let backend = Backend {
            triple: "x86_64-unknown-linux-gnu",
            variants: &[],
            symbol_prefix: "",
            folder: folder.path(),
            keeps_text: true,
            has_lines: false,
        };
        let made = backend.object("store", module, Variant::X86_64V4, passes);
        made.unwrap();
        let assembly = std::fs::read_to_string(folder.path().join("store.s")).unwrap();
        let stores = Vec::from_iter(assembly.lines().filter(|line| line.contains("(%rdi)")));
        assert_eq!(stores.len(), 1, "{assembly}");
        stores[0].trim().to_owned()
    }

    /// It reads the assembly, and so needs no processor with AVX-512.
    #[test]
    fn one_narrowed_lane_is_stored_at_its_own_width() {
        precast_toolchain::Llvm::load("rustc".as_ref()).unwrap();
        for (narrow, of_its_width) in [
            (8, &["movb", "vpextrb"][..]),
            (16, &["movw", "vpextrw"]),
            (32, &["movl", "vmovd", "vmovss", "vpextrd", "vextractps"]),
        ] {
            for wide in [16, 32, 64].into_iter().filter(|&wide| wide > narrow) {
                for lanes in [2, 4, 8, 16, 32, 64] {
                    for passes in [VECTOR_PASSES, SCALAR_PASSES] {
                        let store = store_of_one_lane(lanes, wide, narrow, passes);
                        let mnemonic = store.split_whitespace().next().unwrap();
                        let is_right = of_its_width.contains(&mnemonic) || store.contains("{%k");
                        assert!(is_right, "{lanes} x i{wide} to i{narrow}: {store}");
                    }
                }
            }
        }
    }
}
