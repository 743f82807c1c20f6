use precast_conformance::exactness::*;
use precast_test_support::*;

const LEN: usize = 1 << 14;

/// Every fourth has long runs of ones or zeros.
fn words<const N: usize>() -> Vec<[u64; N]> {
    let halves = noise(2 * N * LEN, u32::MAX);
    let word = |i: usize| {
        let bits = u64::from(halves[2 * i]) << 32 | u64::from(halves[2 * i + 1]);
        let run = u64::MAX >> (bits % 61) << (bits % 59);
        match i % 8 {
            0 => bits | run,
            1 => bits & !run,
            _ => bits,
        }
    };
    table(LEN, |i| std::array::from_fn(|k| word(N * i + k)))
}

macro_rules! has_the_bits_of_plain_rust {
    ($test:ident, $kernel:ident, $results:ident, $float:ident) => {
        #[test]
        fn $test() {
            let special = [
                0.0,
                -0.0,
                $float::INFINITY,
                $float::NAN,
                -$float::NAN,
                $float::from_bits(5),
                $float::MAX,
            ];
            let mut x = Vec::from_iter(
                words::<3>()
                    .into_iter()
                    .map(|all| all.map(|bits| $float::from_bits(bits as _))),
            );
            // These cancel, so that the product's last bits show.
            x.iter_mut().step_by(2).for_each(|[a, b, c]| *c = -*a * *b);
            x.extend(
                special
                    .into_iter()
                    .flat_map(|a| special.map(|b| [a, b, 1.0])),
            );
            for device in devices() {
                let (mut y, keeps_denormals) =
                    (vec![[0.0; 6]; x.len()], device.info().keeps_f32_denormals);
                $kernel(&device, x.len(), &x, &mut y).unwrap();
                for (&x, found) in x.iter().zip(y) {
                    for (k, (found, expected)) in found.into_iter().zip($results(x)).enumerate() {
                        let may_flush = !keeps_denormals
                            && x.iter().chain([&expected]).any(|own| own.is_subnormal());
                        // Only the first three round. The others keep even a NaN's bits.
                        let is_excused =
                            k < 3 && (may_flush || found.is_nan() && expected.is_nan());
                        assert!(
                            is_excused || found.to_bits() == expected.to_bits(),
                            "result {k} of {x:?} is {found:e}, not {expected:e}"
                        );
                    }
                }
            }
        }
    };
}

has_the_bits_of_plain_rust!(
    singles_have_the_bits_of_plain_rust,
    singles,
    of_singles,
    f32
);
has_the_bits_of_plain_rust!(
    doubles_have_the_bits_of_plain_rust,
    doubles,
    of_doubles,
    f64
);

#[test]
fn counts_remainders_and_conversions_hold_at_every_width() {
    let x = [words(), vec![[0; 2], [u64::MAX; 2], [1 << 32, 3]]].concat();
    for device in devices() {
        let mut y = vec![[0; 15]; x.len()];
        integers(&device, x.len(), &x, &mut y).unwrap();
        x.iter()
            .zip(y)
            .for_each(|(&x, found)| assert_eq!(found, of_integers(x), "{x:?}"));
    }
}

#[test]
fn memory_is_accessed_at_any_width_and_alignment() {
    let bytes = table(257, |i| i as u8);
    let words: &[[u8; 4]] = bytes[1..].as_chunks().0;
    for device in devices() {
        let (bytes, mut y) = (device.upload(&bytes, 257).unwrap(), [0; 64]);
        mixed_widths(&device, 64, bytes.slice(1..).cast().unwrap(), &mut y).unwrap();
        assert_eq!(
            y[..],
            table(64, |i| u32::from_le_bytes(words[i ^ 1])
                .wrapping_add(1 << (i % 4 * 8)))
        );
    }
}
