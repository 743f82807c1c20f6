//! Popular crates, with their default features.

use crate::{bits, digest};
use glam::{DVec3, IVec2, Mat3A, Mat4, Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

fn vector(seed: u32) -> Vec4 {
    Vec4::from_array(seed.to_le_bytes().map(|byte| f32::from(byte) / 16.0 - 7.3))
}

cases! {
    |i, x, a, b|

    glam_vectors {
        let (p, q) = (vector(x[i]), vector(!x[i] / 3));
        let crossed = Vec3A::from_vec4(p).cross(Vec3A::from_vec4(q)).normalize_or_zero();
        let chosen = Vec4::select(p.cmplt(q), p.floor(), q.abs().wzyx()).clamp(-Vec4::ONE, Vec4::splat(5.0));
        let cell = p.xy().as_ivec2().rem_euclid(IVec2::new(3, 5));
        let results = [
            p.dot(q), p.length(), p.lerp(q, 0.3).max_element(), crossed.element_sum(),
            chosen.element_product(), p.round().x + q.ceil().y, Vec2::X.perp_dot(q.zw()),
        ];
        let distance = p.xyz().as_dvec3().distance(DVec3::ONE);
        digest(results.map(bits)) ^ digest([p.cmpge(q).bitmask().into(), cell.element_sum() as u64, bits(distance)])
    }

    glam_transforms {
        let (p, turn) = (vector(x[i]), Quat::from_vec4(vector(x[i] / 5)).normalize());
        let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(1.5), turn * turn, p.xyz());
        let moved = matrix.inverse().transpose() * p;
        let turned = Mat3A::from_quat(turn) * (turn * Vec3A::X);
        digest((moved + turned.extend(matrix.determinant())).to_array().map(bits))
    }

    complex_numbers {
        let p = vector(x[i]);
        let (z, w) = (Complex32::new(p.x, p.y), Complex32::new(p.z, p.w));
        let single = (z * w + z.conj()) / w + z.powu(x[i] % 5) - w.inv();
        let double = Complex64::new(p.x.into(), p.w.into()).powi(-3);
        // These go through the math library, whose last bits may differ.
        let root = z.sqrt() * z.sqrt() - Complex32::from_polar(z.norm(), z.arg());
        digest([bits(single.re), bits(single.im), bits(double.norm_sqr()), (root.l1_norm() < 1e-4).into()])
    }

    half_floats {
        let (p, q) = (f16::from_bits(x[i] as u16), f16::from_f32(vector(x[i]).w));
        let brain = bf16::from_f32(f32::from_bits(x[i])) * bf16::from_f64(1.7);
        digest([bits(p * q + p), bits(p.to_f64()), bits(f16::from_f64(i as f64 / 8.0)), bits(brain), (p < q).into()])
    }

    libm_single {
        let p = vector(x[i]);
        let results = [
            libm::expf(p.x), libm::logf(p.y), libm::sqrtf(p.z), libm::floorf(p.w),
            libm::fmaf(p.x, p.y, p.z), libm::atan2f(p.x, p.y), libm::erff(p.w),
        ];
        digest(results.map(bits))
    }

    libm_double {
        let p = vector(x[i]).as_dvec4();
        digest([libm::sin(p.x * 1e9), libm::pow(p.y.abs(), p.z), libm::cbrt(p.w), libm::rint(p.x)].map(bits))
    }
}
