//! Keeps masks as full vectors, on processors without mask registers.
//!
//! Between blocks, LLVM holds a vector of booleans in the narrowest lanes that fill a register, so
//! a loop would pack and unpack its masks in every round. Here every mask gets a twin with lanes as
//! wide as the data's, all ones or all zeros. Logic and phi nodes work on the twins, and each other
//! use tests the twin's sign, which blends and masked moves do for free. LLVM's optimiser would
//! undo this, so it comes last.

use std::collections::HashMap;

use crate::compiler::llvm::{Editor, Node, Opcode, Program, Ty, TyKind};

struct Twins<'m> {
    program: &'m Program<'m>,
    register_bits: usize,
    twins: HashMap<Node<'m>, Node<'m>>,
    /// The phi nodes whose twins have no incoming values yet.
    open: Vec<Node<'m>>,
}

pub fn keep_in_vectors(program: &Program, register_bits: usize) {
    let mut twins = Twins {
        program,
        register_bits,
        twins: HashMap::new(),
        open: Vec::new(),
    };
    let code: Vec<Node> = program.functions().flat_map(Node::instructions).collect();
    for user in code.into_iter().filter(|&inst| !is_mask_logic(inst)) {
        for (index, mask) in user.operands().into_iter().enumerate() {
            if mask.is_instruction()
                && mask.ty().is_mask()
                && (is_mask_logic(mask) || mask.block() != user.block())
            {
                let twin = twins.of(mask, user);
                user.set_operand(index, Editor::before(program, user).is_negative(twin));
            }
        }
    }
    while let Some(phi) = twins.open.pop() {
        for (mask, from) in phi.incoming() {
            let twin = twins.of(mask, phi);
            twins.twins[&phi].add_incoming(twin, from);
        }
    }
}

fn is_mask_logic(node: Node) -> bool {
    use Opcode::*;
    node.ty().is_mask() && matches!(node.opcode(), Some(LLVMPHI | LLVMAnd | LLVMOr | LLVMXor))
}

/// The scalar that is in every lane of a mask. Widening it first takes half the instructions.
fn shared_truth(mask: Node) -> Option<Node> {
    let is_broadcast = mask.is(Opcode::LLVMShuffleVector)
        && mask.shuffle_lanes().iter().all(|&lane| lane == Some(0));
    let first = is_broadcast.then(|| mask.operand(0))?;
    (first.is(Opcode::LLVMInsertElement) && first.operand(2).is_zero()).then(|| first.operand(1))
}

impl<'m> Twins<'m> {
    fn of(&mut self, mask: Node<'m>, user: Node<'m>) -> Node<'m> {
        if let Some(&twin) = self.twins.get(&mask) {
            return twin;
        }
        // Extending a constant adds no instruction, so any place will do.
        let place = match mask.is_instruction() {
            true if is_mask_logic(mask) => mask,
            true => mask.next().expect("a mask does not end a block"),
            false => user,
        };
        let editor = Editor::before(self.program, place);
        let ty = self.twin_type(&editor, mask.ty());
        let twin = match mask
            .opcode()
            .filter(|_| mask.is_instruction() && is_mask_logic(mask))
        {
            Some(Opcode::LLVMPHI) => {
                self.open.push(mask);
                editor.phi(ty)
            }
            Some(opcode) => {
                let [a, b] = [0, 1].map(|index| self.of(mask.operand(index), mask));
                editor.binary(opcode, a, b)
            }
            None => match shared_truth(mask) {
                Some(truth) => editor.broadcast_sign(truth, ty),
                None => editor.sign_extend(mask, ty),
            },
        };
        self.twins.insert(mask, twin);
        twin
    }

    fn twin_type(&self, editor: &Editor<'m>, mask: Ty) -> Ty<'m> {
        let TyKind::Vector(lanes) = mask.kind() else {
            unreachable!("a mask is a vector")
        };
        editor.int_vector((self.register_bits / lanes).clamp(8, 64) as u32, lanes)
    }
}
