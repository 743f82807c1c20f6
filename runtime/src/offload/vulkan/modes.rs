//! Which of the modes that make a module's results surer a device has.

use ash::vk;
use spirv::{Capability, ExecutionMode, Op, Word};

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
        let tied = |holds: [vk::Bool32; 2], independence| match independence {
            vk::ShaderFloatControlsIndependence::NONE => [holds[0] & holds[1]; 2],
            _ => holds,
        };
        let floats = [
            (
                Capability::DenormPreserve,
                ExecutionMode::DenormPreserve,
                tied(denormals, limits.denorm_behavior_independence),
            ),
            (
                Capability::SignedZeroInfNanPreserve,
                ExecutionMode::SignedZeroInfNanPreserve,
                special_values,
            ),
            (
                Capability::RoundingModeRTE,
                ExecutionMode::RoundingModeRTE,
                tied(rounding, limits.rounding_mode_independence),
            ),
        ];
        Self {
            floats,
            reconverges,
        }
    }

    pub fn allows(&self, op: Op, operands: &[Word]) -> bool {
        let mut floats = self.floats.iter();
        match (op, operands) {
            (Op::Capability, &[asked]) => {
                floats.all(|&(own, _, holds)| own as Word != asked || holds != [0; 2])
            }
            (Op::ExecutionMode, &[_, asked, bits]) => floats.all(|&(_, own, holds)| {
                own as Word != asked || holds[usize::from(bits == 64)] != 0
            }),
            // These are a module's only extension, and its only mode without a number.
            (Op::Extension, _) | (Op::ExecutionMode, [_, _]) => self.reconverges,
            _ => true,
        }
    }
}
