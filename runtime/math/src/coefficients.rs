//! Polynomials and split constants. Written by `scripts/coefficients.py`: do not edit.

#![allow(clippy::approx_constant, reason = "heads of constants")]

use crate::float::PerWidth;
use crate::polynomial::polynomial;

/// The first 15 or 41 bits of ln 2.
pub const LN_2_HEAD: PerWidth = PerWidth(0.69314575, 0.693147180559663);

/// The rest of ln 2.
pub const LN_2_TAIL: PerWidth = PerWidth(1.4286068e-06, 2.8235290563031577e-13);

/// The first 12 or 26 bits of log2 e.
pub const LOG2_E_HEAD: PerWidth = PerWidth(1.4423828, 1.4426950216293335);

/// The rest of log2 e.
pub const LOG2_E_TAIL: PerWidth = PerWidth(0.0003122284, 1.9259629911266175e-08);

/// The first 12 or 26 bits of log10 e.
pub const LOG10_E_HEAD: PerWidth = PerWidth(0.4342041, 0.4342944771051407);

/// The rest of log10 e.
pub const LOG10_E_TAIL: PerWidth = PerWidth(9.038034e-05, 4.798111141615973e-09);

/// The first 15 or 41 bits of log10 2.
pub const LOG10_2_HEAD: PerWidth = PerWidth(0.3010254, 0.30102999566383914);

/// The rest of log10 2.
pub const LOG10_2_TAIL: PerWidth = PerWidth(4.605039e-06, 1.42050232272661e-13);

/// The first 12 or 26 bits of 2/3.
pub const TWO_THIRDS_HEAD: PerWidth = PerWidth(0.6665039, 0.6666666567325592);

/// The rest of 2/3.
pub const TWO_THIRDS_TAIL: PerWidth = PerWidth(0.00016276042, 9.934107462565104e-09);

/// The first 22 or 51 bits of π/4.
pub const EIGHTH_TURN_HEAD: PerWidth = PerWidth(0.785398, 0.7853981633974483);

/// The rest of π/4.
pub const EIGHTH_TURN_TAIL: PerWidth = PerWidth(1.5695824e-07, 3.061616997868383e-17);

/// Below this, the multiples of all but the last `QUARTER_TURN_*` are exact.
pub const QUARTER_TURN_LIMIT: PerWidth = PerWidth(1500.0, 393216.0);

/// Piece 1 of π/2.
pub const QUARTER_TURN_1: PerWidth = PerWidth(1.5708008, 1.5707963267923333);

/// Piece 2 of π/2.
pub const QUARTER_TURN_2: PerWidth = PerWidth(-4.4703484e-06, 2.563393941557024e-12);

/// Piece 3 of π/2.
pub const QUARTER_TURN_3: PerWidth = PerWidth(1.589342e-08, -4.978996250543838e-17);

/// Piece 4 of π/2.
pub const QUARTER_TURN_4: PerWidth = PerWidth(-1.6513996e-13, 2.9038559739793605e-28);

/// 2/π in fixed point, most significant word first. The first is the integer part.
pub const TWO_OVER_PI: [u64; 20] = [
    0x0000000000000000,
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b6bab,
];

polynomial! {
    /// P in `exp(x) - 1 = x + x² P(x)`, for its argument in `[-0.3467, 0.3467]`. The relative error
    /// of the whole is 2^-26.1 in single and 2^-55.5 in double precision.
    exp_series, by_halves,
    [0.49999997, 0.16666542, 0.041667525, 0.00836668, 0.0013862433],
    [0.5000000000000006, 0.166666666666666, 0.04166666666657381, 0.0083333333333835,
     0.0013888888932305293, 0.00019841269731653684, 2.480150453376314e-05, 2.7557396576458956e-06,
     2.7626294119862927e-07, 2.5057163509011717e-08],
}

polynomial! {
    /// P in `2 atanh(x) = 2x + x³ P(x²)`, for its argument in `[0.0, 0.02944]`. The relative error
    /// of the whole is 2^-30.2 in single and 2^-59.4 in double precision.
    log_series, by_halves,
    [0.66666776, 0.3997759, 0.29870582],
    [0.6666666666666736, 0.3999999999940573, 0.2857142874398256, 0.2222219843550238,
     0.18183570545691052, 0.15313908933082687, 0.1479723360800343],
}

polynomial! {
    /// P in `2 atanh(x) = 2x + 2x³/3 + x⁵ P(x²)`, for its argument in `[0.0, 0.02944]`. The
    /// relative error of the whole is 2^-36.7 in single and 2^-73.2 in double precision.
    precise_log_series, by_halves,
    [0.40000156, 0.28546843, 0.23424618],
    [0.39999999999999974, 0.2857142857144667, 0.22222222217220075, 0.1818181890359792,
     0.15384554883944043, 0.13336385379891008, 0.11673576680210374, 0.11998417763327027],
}

polynomial! {
    /// P in `sin(x) = x + x³ P(x²)`, for its argument in `[0.0, 0.6178]`. The relative error of the
    /// whole is 2^-27.8 in single and 2^-57.9 in double precision.
    sin_series, horner,
    [-0.16666654, 0.00833212, -0.00019510814],
    [-0.1666666666666663, 0.008333333333321894, -0.00019841269829428004, 2.7557313569096524e-06,
     -2.5050739957246396e-08, 1.5895792707054898e-10],
}

polynomial! {
    /// P in `cos(x) = 1 + x² P(x²)`, for its argument in `[0.0, 0.6178]`. The relative error of the
    /// whole is 2^-33.0 in single and 2^-63.8 in double precision.
    cos_series, horner,
    [-0.5, 0.041666646, -0.0013887311, 2.4432546e-05],
    [-0.5, 0.04166666666666659, -0.0013888888888872325, 2.480158728844418e-05,
     -2.755731407183219e-07, 2.0875687286671055e-09, -1.135787714508996e-11],
}

polynomial! {
    /// P in `tan(x) = x + x³ P(x²)`, for its argument in `[0.0, 0.6178]`. The relative error of the
    /// whole is 2^-29.5 in single and 2^-59.9 in double precision.
    tan_series, by_halves,
    [0.3333335, 0.13332681, 0.054057974, 0.021291584, 0.010813134, 0.000116227166, 0.0043640723],
    [0.33333333333333376, 0.13333333333326153, 0.05396825397248206, 0.02186948841044941,
     0.008863237747327342, 0.0035921026653142397, 0.0014560331401242963, 0.0005889252667243771,
     0.0002435388985342529, 8.409188135021891e-05, 6.626774194306648e-05, -2.444586297666143e-05,
     4.7658822380905585e-05, -2.379665051412778e-05, 9.694225786458609e-06],
}

polynomial! {
    /// P in `asin(x) = x + x³ P(x²)`, for its argument in `[0.0, 0.25]`. The relative error of the
    /// whole is 2^-27.6 in single and 2^-55.8 in double precision.
    asin_series, by_halves,
    [0.16666752, 0.07495334, 0.04546455, 0.024211599, 0.042108715],
    [0.16666666666665433, 0.0750000000032883, 0.044642856836047275, 0.030381958797878136,
     0.022371766438304318, 0.017359576505477373, 0.013886506972986382, 0.012160885731621687,
     0.006563739590418124, 0.01943131839174411, -0.01607383790383481, 0.031810453403294824],
}

polynomial! {
    /// P in `atan(x) = x + x³ P(x²)`, for its argument in `[0.0, 0.25]`. The relative error of the
    /// whole is 2^-27.3 in single and 2^-57.6 in double precision.
    atan_series, by_halves,
    [-0.33333227, 0.19993974, -0.14172162, 0.10147061, -0.051120285],
    [-0.33333333333332954, 0.199999999998974, -0.1428571427595821, 0.11111110643283645,
     -0.09090895876504297, 0.07692068653857718, -0.06663761134535458, 0.05857988006782397,
     -0.051207143392301445, 0.04183099742305275, -0.027383355414861636, 0.0100826203482549],
}

polynomial! {
    /// P in `sinh(x) = x + x³ P(x²)`, for its argument in `[0.0, 1.0]`. The relative error of the
    /// whole is 2^-31.4 in single and 2^-61.5 in double precision.
    sinh_series, by_halves,
    [0.16666667, 0.008333315, 0.00019841666, 2.789984e-06],
    [0.16666666666666669, 0.00833333333333297, 0.00019841269841531245, 2.7557319130352524e-06,
     2.5052126861989364e-08, 1.6056999965204122e-10, 7.765916630596675e-13],
}

polynomial! {
    /// P in `tanh(x) = x + x³ P(x²)`, for its argument in `[0.0, 0.3906]`. The relative error of
    /// the whole is 2^-27.7 in single and 2^-56.3 in double precision.
    tanh_series, by_halves,
    [-0.3333328, 0.13331412, -0.053737402, 0.020632116, -0.0056977225],
    [-0.3333333333333282, 0.13333333333258404, -0.05396825392982384, 0.021869487547273025,
     -0.008863220666350846, 0.003591986720264145, -0.001454947348637798, 0.0005862816538498351,
     -0.00022849853254458088, 7.707437622915607e-05, -1.6040317874331135e-05],
}

polynomial! {
    /// P in `cbrt(1 + x) = P(x)`, for its argument in `[-0.293, 0.4143]`. The relative error of the
    /// whole is 2^-10.5 in single and 2^-16.5 in double precision.
    cbrt_estimate, by_halves,
    [0.9998198, 0.33859015, -0.1063024],
    [1.0000052800654178, 0.3332252048690373, -0.11161495980598028, 0.06564566508987249,
     -0.03715526185374543],
}
