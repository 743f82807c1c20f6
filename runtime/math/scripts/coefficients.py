"""Fits the polynomials and splits the constants. Needs mpmath. From runtime/math:

    python3 scripts/coefficients.py > src/coefficients.rs
"""

import struct
import textwrap

import mpmath as mp

mp.mp.prec = 320
SINGLE, DOUBLE = 24, 53
# These two always run together. Halves of each would need more registers than there are.
SIDE_BY_SIDE = ("sin_series", "cos_series")
WIDTHS = (SINGLE, DOUBLE)
NODES = 64


def rounded(value, bits):
    with mp.workprec(bits):
        return +value


def truncated(value, bits):
    mantissa, exponent = mp.frexp(value)
    return mp.ldexp(mp.floor(mp.ldexp(mantissa, bits)), exponent - bits)


def literal(value, bits):
    """The shortest decimal that reads back as the value."""
    value = float(value)
    if bits == SINGLE:
        candidates = (float(f"{value:.{digits}e}") for digits in range(9))
        value = next(c for c in candidates if struct.pack("f", c) == struct.pack("f", value))
    return repr(value)


def document(text):
    print()
    print(textwrap.fill(text, 100, initial_indent="/// ", subsequent_indent="/// "))


def chebyshev_nodes(low, high, count):
    angles = (mp.pi * (i + 0.5) / count for i in range(count))
    return [(low + high + (high - low) * mp.cos(angle)) / 2 for angle in angles]


def fit(target, weight, interval, terms, bits):
    """Weighted least squares at Chebyshev nodes, which is close to minimax.

    The coefficients are rounded one at a time, so that the later ones make up for it.
    """
    nodes = chebyshev_nodes(*interval, NODES)
    weights = [weight(x) for x in nodes]
    rest = [target(x) for x in nodes]
    coefficients = []
    for first in range(terms):
        basis = mp.matrix([[w * x**k for k in range(first, terms)] for x, w in zip(nodes, weights)])
        wanted = mp.matrix([w * y for y, w in zip(rest, weights)])
        coefficients.append(rounded(mp.lu_solve(basis.T * basis, basis.T * wanted)[0], bits))
        rest = [y - coefficients[-1] * x**first for x, y in zip(nodes, rest)]
    error = max(
        abs(weight(x) * (mp.polyval(coefficients[::-1], x) - target(x)))
        for x in chebyshev_nodes(*interval, 8 * NODES)
    )
    return coefficients, float(mp.log(error, 2))


def polynomial(name, form, function, head, factor, interval, terms, argument=lambda v: v):
    """Emits P such that function(x) = head(x) + factor(x) P(v), where x = argument(v)."""

    def target(v):
        x = argument(v)
        return (function(x) - head(x)) / factor(x)

    def weight(v):
        x = argument(v)
        return abs(factor(x) / function(x))

    interval = [mp.mpf(end) for end in interval]
    fits = [fit(target, weight, interval, *each) for each in zip(terms, WIDTHS)]
    low, high = (mp.nstr(end, 4) for end in interval)
    print("\npolynomial! {")
    text = (
        f"P in `{form}`, for its argument in `[{low}, {high}]`. The relative error of the whole "
        f"is 2^{fits[0][1]:.1f} in single and 2^{fits[1][1]:.1f} in double precision."
    )
    print(textwrap.fill(text, 100, initial_indent="    /// ", subsequent_indent="    /// "))
    print(f"    {name}, {'horner' if name in SIDE_BY_SIDE else 'by_halves'},")
    for (coefficients, _), bits in zip(fits, WIDTHS):
        row = "[" + ", ".join(literal(c, bits) for c in coefficients) + "],"
        print(textwrap.fill(row, 100, initial_indent=" " * 4, subsequent_indent=" " * 5))
    print("}")


def odd_polynomial(name, function_name, limit, terms):
    form = f"{function_name}(x) = x + x³ P(x²)"
    function = getattr(mp, function_name)
    polynomial(name, form, function, lambda x: x, lambda x: x**3, (0, limit**2), terms, mp.sqrt)


def constant(name, text, values):
    document(text)
    single, double = (literal(rounded(v, bits), bits) for v, bits in zip(values, WIDTHS))
    print(f"pub const {name}: PerWidth = PerWidth({single}, {double});")


def split_constant(name, text, value, head_bits):
    """The head is rounded down, so that an infinite multiple of both parts is not a NaN."""
    heads = [truncated(value, bits) for bits in head_bits]
    constant(f"{name}_HEAD", f"The first {head_bits[0]} or {head_bits[1]} bits of {text}.", heads)
    constant(f"{name}_TAIL", f"The rest of {text}.", [value - head for head in heads])


def with_exact_multiples(value, bits, count):
    """The closest rounding whose multiples up to `count` fit in `bits` bits."""
    candidates = (rounded(value, kept) for kept in range(bits, 0, -1))
    return next(c for c in candidates if c.man * count < 2**bits)


def quarter_turn_pieces(bits, limit):
    """π/2 in four pieces. Multiples of the first three are exact for angles below the limit, and
    the first two end at the last bit of a float just under 1, so subtracting them is exact too."""
    count = mp.ceil(limit / (mp.pi / 2))
    first = with_exact_multiples(mp.pi / 2, bits, count)
    second = mp.ldexp(mp.nint(mp.ldexp(mp.pi / 2 - first, bits)), -bits)
    third = with_exact_multiples(mp.pi / 2 - first - second, bits, count)
    return first, second, third, mp.pi / 2 - first - second - third


def constants():
    split_constant("LN_2", "ln 2", mp.log(2), (15, 41))
    split_constant("LOG2_E", "log2 e", 1 / mp.log(2), (12, 26))
    split_constant("LOG10_E", "log10 e", 1 / mp.log(10), (12, 26))
    split_constant("LOG10_2", "log10 2", mp.log10(2), (15, 41))
    split_constant("TWO_THIRDS", "2/3", mp.mpf(2) / 3, (12, 26))
    split_constant("EIGHTH_TURN", "π/4", mp.pi / 4, (22, 51))

    # A higher limit makes the fourth piece larger, until subtracting it adds a second rounding
    # error that takes the sine past 2 ULP. In single precision, 1536 already does.
    limits = (mp.mpf(1500), mp.mpf(393216))
    text = "Below this, the multiples of all but the last `QUARTER_TURN_*` are exact."
    constant("QUARTER_TURN_LIMIT", text, limits)
    for index, values in enumerate(zip(*map(quarter_turn_pieces, WIDTHS, limits)), 1):
        constant(f"QUARTER_TURN_{index}", f"Piece {index} of π/2.", values)

    words = 20
    with mp.workprec(64 * words + 64):
        digits = int(mp.ldexp(2 / mp.pi, 64 * (words - 1)))
    document("2/π in fixed point, most significant word first. The first is the integer part.")
    print(f"pub const TWO_OVER_PI: [u64; {words}] = [")
    for index in reversed(range(words)):
        print(f"    0x{digits >> 64 * index & (2**64 - 1):016x},")
    print("];")


def polynomials():
    polynomial(
        "exp_series", "exp(x) - 1 = x + x² P(x)",
        mp.expm1, lambda x: x, lambda x: x**2, (-0.3467, 0.3467), (5, 10),
    )
    ratio_squared = (0, 0.02944)
    polynomial(
        "log_series", "2 atanh(x) = 2x + x³ P(x²)",
        lambda x: 2 * mp.atanh(x), lambda x: 2 * x, lambda x: x**3, ratio_squared, (3, 7), mp.sqrt,
    )
    polynomial(
        "precise_log_series", "2 atanh(x) = 2x + 2x³/3 + x⁵ P(x²)",
        lambda x: 2 * mp.atanh(x), lambda x: 2 * x + 2 * x**3 / 3, lambda x: x**5,
        ratio_squared, (3, 8), mp.sqrt,
    )
    eighth_turn = 0.786
    odd_polynomial("sin_series", "sin", eighth_turn, (3, 6))
    polynomial(
        "cos_series", "cos(x) = 1 + x² P(x²)",
        mp.cos, lambda x: 1, lambda x: x**2, (0, eighth_turn**2), (4, 7), mp.sqrt,
    )
    odd_polynomial("tan_series", "tan", eighth_turn, (7, 15))
    odd_polynomial("asin_series", "asin", 0.5, (5, 12))
    odd_polynomial("atan_series", "atan", 0.5, (5, 12))
    odd_polynomial("sinh_series", "sinh", 1, (4, 7))
    odd_polynomial("tanh_series", "tanh", 0.625, (5, 11))
    polynomial(
        "cbrt_estimate", "cbrt(1 + x) = P(x)",
        lambda x: mp.cbrt(1 + x), lambda x: 0, lambda x: 1, (-0.293, 0.4143), (3, 5),
    )


print("//! Polynomials and split constants. Written by `scripts/coefficients.py`: do not edit.")
print('\n#![allow(clippy::approx_constant, reason = "heads of constants")]')
print("\nuse crate::float::PerWidth;\nuse crate::polynomial::polynomial;")
constants()
polynomials()
