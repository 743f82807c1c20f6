use super::*;

const SAMPLES: usize = 2_000_000;

/// Bits that often have long runs of ones or zeros, as the hard cases of rounding do.
fn bits(random: &mut fastrand::Rng) -> u64 {
    (0..random.u32(..4)).fold(random.u64(..), |bits, _| {
        let run = u64::MAX >> random.u32(..64) << random.u32(..64);
        if random.bool() {
            bits | run
        } else {
            bits & !run
        }
    })
}

macro_rules! agrees_with_the_host {
    ($test:ident, $module:ident, $float:ident) => {
        #[test]
        fn $test() {
            let mut random = fastrand::Rng::with_seed(1);
            let edges = [
                0.0,
                1.0,
                3.0,
                $float::MAX,
                $float::MIN_POSITIVE,
                $float::from_bits(1),
                $float::INFINITY,
                $float::NAN,
            ];
            for _ in 0..SAMPLES {
                let [a, b, mut c] = [(); 3].map(|()| match random.usize(..64) {
                    edge @ 0..8 => edges[edge],
                    edge @ 8..16 => -edges[edge - 8],
                    _ => $float::from_bits(bits(&mut random) as _),
                });
                if random.bool() {
                    let change = bits(&mut random) >> random.u32(..64);
                    c = $float::from_bits((u64::from((-a * b).to_bits()) ^ change) as _);
                }
                // As far off as a single of Vulkan may be.
                let error = random.f64() * 2.0 - 1.0;
                let blur = |x: f64, ulps: f64| x * (1.0 + error * ulps * f64::from(f32::EPSILON));
                let wide = f64::from;
                let quotient = $module::divide_with(a, b, |x, y| blur(wide(x) / wide(y), 2.5) as _);
                let root = $module::sqrt_with(a, |x| blur(wide(x).sqrt(), 4.5) as _);
                for (name, found, expected) in [
                    ("/", quotient, a / b),
                    ("sqrt", root, a.sqrt()),
                    ("mul_add", $module::mul_add(a, b, c), a.mul_add(b, c)),
                ] {
                    let is_same = found.to_bits() == expected.to_bits()
                        || found.is_nan() && expected.is_nan();
                    assert!(
                        is_same,
                        "{name} of {a:e}, {b:e}, {c:e} is {found:e}, not {expected:e}"
                    );
                }
            }
        }
    };
}

agrees_with_the_host!(singles_agree_with_the_host, single, f32);
agrees_with_the_host!(doubles_agree_with_the_host, double, f64);

#[test]
fn halves_agree_with_the_half_crate() {
    use ::half::f16;
    for bits in 0..=u16::MAX {
        let wide = half_to_float(bits).to_bits();
        assert_eq!(wide, f16::from_bits(bits).to_f32().to_bits(), "{bits:#x}");
    }
    for high in 0..1 << 20 {
        for low in [0, 1, 0xfff] {
            let x = f32::from_bits(high << 12 | low);
            assert_eq!(float_to_half(x), f16::from_f32(x).to_bits(), "{x:e}");
        }
    }
}
