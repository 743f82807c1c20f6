"""Writes the values that the tests check their own reference against. Needs mpmath. From
runtime/math:

    python3 scripts/reference_samples.py > tests/accuracy/mpmath_samples.txt
"""

import mpmath as mp

mp.mp.prec = 1400

SMALL = [3e-310, -7e-20, 1.3e-9, -0.249, 0.34, -0.7, 1 - 2**-53]
MODERATE = SMALL + [1.414, -3.3, 47.1, 101.5, -709.7]
ANY = MODERATE + [45.553093477052, -987654.321, 1e22, 6381956970095103 * 2.0**797, -1.7e308]
POSITIVE = [abs(x) for x in ANY]
PAIRS = [(0.3, 0.7), (1 + 2**-52, 1e18), (1.414, 2040.5), (3e-310, 0.99), (1e300, 1.02)]
POINTS = PAIRS + [(-2.0, -0.1), (1e-300, 1e15), (1e-9, -5.0), (1.7e308, -1e308), (3e-320, 1e-321)]

UNARY = {
    "exp": (mp.exp, MODERATE + [-744.0]),
    "exp2": (lambda x: 2**x, MODERATE),
    "expm1": (mp.expm1, MODERATE),
    "log": (mp.log, POSITIVE),
    "log2": (lambda x: mp.log(x, 2), POSITIVE),
    "log10": (mp.log10, POSITIVE),
    "log1p": (mp.log1p, SMALL + [2**-53 - 1, 47.1, 1.7e308]),
    "sin": (mp.sin, ANY),
    "cos": (mp.cos, ANY),
    "tan": (mp.tan, ANY),
    "asin": (mp.asin, SMALL),
    "acos": (mp.acos, SMALL),
    "atan": (mp.atan, ANY),
    "sinh": (mp.sinh, MODERATE),
    "cosh": (mp.cosh, MODERATE),
    "tanh": (mp.tanh, MODERATE),
    "asinh": (mp.asinh, ANY),
    "acosh": (mp.acosh, [1 + 2**-52] + [x for x in POSITIVE if x > 1]),
    "atanh": (mp.atanh, SMALL),
    "cbrt": (lambda x: mp.sign(x) * mp.cbrt(abs(x)), ANY),
}
BINARY = {
    "log_base": (mp.log, PAIRS),
    "pow": (mp.power, PAIRS + [(-3.3, -601.0)]),
    "atan2": (mp.atan2, POINTS),
    "hypot": (mp.hypot, POINTS),
}


def write(name, x, y, value):
    significand, exponent = mp.frexp(value)
    head = float(significand)
    print(name, x, y, head, float(significand - head), exponent)


print("# From scripts/reference_samples.py: name x y head tail e, for (head + tail) * 2^e.")
for name, (function, arguments) in UNARY.items():
    for x in arguments:
        write(name, x, 0, function(mp.mpf(x)))
for name, (function, arguments) in BINARY.items():
    for x, y in arguments:
        write(name, x, y, function(mp.mpf(x), mp.mpf(y)))
