//! A module asks for every mode that makes results surer. This takes out those that a device lacks.

use ash::vk;
use spirv::{Capability, ExecutionMode, Op, Word};

const HEADER_WORDS: usize = 5;

pub struct Modes {
    /// Whether each holds for `f32` and for `f64`.
    floats: [(Capability, ExecutionMode, [vk::Bool32; 2]); 3],
    reconverges: bool,
}

impl Modes {
    pub fn new(limits: &vk::PhysicalDeviceVulkan12Properties, reconverges: bool) -> Self {
        let denormals = [
            limits.shader_denorm_preserve_float32,
            limits.shader_denorm_preserve_float64,
        ];
        let special_values = [
            limits.shader_signed_zero_inf_nan_preserve_float32,
            limits.shader_signed_zero_inf_nan_preserve_float64,
        ];
        let rounding = [
            limits.shader_rounding_mode_rte_float32,
            limits.shader_rounding_mode_rte_float64,
        ];
        let floats = [
            (
                Capability::DenormPreserve,
                ExecutionMode::DenormPreserve,
                denormals,
            ),
            (
                Capability::SignedZeroInfNanPreserve,
                ExecutionMode::SignedZeroInfNanPreserve,
                special_values,
            ),
            (
                Capability::RoundingModeRTE,
                ExecutionMode::RoundingModeRTE,
                rounding,
            ),
        ];
        Self {
            floats,
            reconverges,
        }
    }

    pub fn fit(&self, code: &[Word]) -> Vec<Word> {
        let (header, mut rest) = code.split_at(HEADER_WORDS);
        let instructions = std::iter::from_fn(|| rest.split_off(..(*rest.first()? >> 16) as usize));
        let kept = instructions.filter(|instruction| self.allows(instruction));
        header.iter().chain(kept.flatten()).copied().collect()
    }

    fn allows(&self, instruction: &[Word]) -> bool {
        let mut floats = self.floats.iter();
        match (Op::from_u32(instruction[0] & 0xffff), &instruction[1..]) {
            (Some(Op::Capability), &[asked]) => {
                floats.all(|&(own, _, holds)| own as Word != asked || holds != [0; 2])
            }
            (Some(Op::ExecutionMode), &[_, asked, bits]) => floats.all(|&(_, own, holds)| {
                own as Word != asked || holds[usize::from(bits == 64)] != 0
            }),
            // These are a module's only extension, and its only mode without a number.
            (Some(Op::Extension), _) | (Some(Op::ExecutionMode), [_, _]) => self.reconverges,
            _ => true,
        }
    }
}
