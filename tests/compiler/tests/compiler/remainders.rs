use precast_compiler_tests::{bits, remainders::*};
use precast_test_support::*;

macro_rules! is_exact {
    ($test:ident, $kernel:ident, $float:ident) => {
        /// The hard dividends lie next to a multiple of the divisor, where the quotient may round up.
        #[test]
        fn $test() {
            let (tiny, most) = ($float::MIN_POSITIVE, $float::MAX);
            let ordinary = (1..60).map(|k| (k as $float * 1.7).sin() * (k as $float - 30.0).exp());
            let special = [
                0.0,
                -0.0,
                1.0,
                tiny,
                tiny / 77.0,
                most / 3.0,
                most,
                $float::INFINITY,
                $float::NAN,
            ];
            let divisors = Vec::from_iter(ordinary.chain(special));
            let quotients = (0..40)
                .flat_map(|log| [-1, 0, 1, 12345].map(|more| ((1_i64 << log) + more) as $float));
            let mut pairs = Vec::new();
            for &y in &divisors {
                let multiples = quotients.clone().map(|quotient| quotient * y);
                let near = multiples.flat_map(|x| [x.next_down(), x, x.next_up(), -x]);
                pairs.extend(near.chain(divisors.iter().copied()).map(|x| [x, y]));
            }
            for device in compiled_devices() {
                let mut rests = vec![0.0; pairs.len()];
                $kernel(&device, pairs.len(), &pairs, &mut rests).unwrap();
                for (&[x, y], rest) in pairs.iter().zip(rests) {
                    assert_eq!(bits(rest), bits(x % y), "{x:e} % {y:e}");
                }
            }
        }
    };
}

is_exact!(a_remainder_of_singles_is_exact, of_singles, f32);
is_exact!(so_is_one_of_doubles_in_the_fast_mode, of_doubles, f64);

#[test]
fn so_is_one_by_a_constant() {
    let quotients = (0..30).flat_map(|log| [-3, -1, 0, 1].map(|more| ((1 << log) + more) as f32));
    let multiples = quotients.flat_map(|quotient| CONSTANTS.map(|divisor| quotient * divisor));
    let dividends =
        Vec::from_iter(multiples.flat_map(|x| [x.next_down(), x, x.next_up(), x + 0.3]));
    for device in compiled_devices() {
        let mut rests = vec![[0.0; 4]; dividends.len()];
        by_constants(&device, dividends.len(), &dividends, &mut rests).unwrap();
        for (x, rests) in dividends.iter().zip(rests) {
            assert_eq!(rests.map(bits), CONSTANTS.map(|y| bits(x % y)), "{x:e}");
        }
    }
}
