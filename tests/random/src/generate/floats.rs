//! The float modes, and the floats that only some of them allow.

use super::template::Want;
use super::{Generator, Table};
use crate::kernel::Floats;
use crate::tree::Node;
use crate::types::Type;

/// `@` is a number of 9 bits. Nothing here needs more than 24, in whatever order it is computed.
const EXACT: &Table<&str> = &[
    (4, "@ * @ + @"),
    (2, "@ - @ * @"),
    (2, "@ * @ - @ * @"),
    (2, "@ + @ + @ + $c.25"),
    (2, "(@ + @) * $c.0 + @"),
    (2, "(@ * @ + @) / 4.0"),
    (1, "@ / (1 << n % 4) as $T + @"),
    (1, "@.mul_add(@, @)"),
    (1, "(@ * @).max(@) + @"),
    (1, "(@ * $c.5 + @).floor() + @"),
    (1, "@.powi(2) + @"),
    (3, "(0..$count).fold(@, |x, y| x + y as $T * @)"),
    (
        1,
        "(0..$count).map(|x| (x as $T + 0.5) * @).sum::<$T>() + @",
    ),
];

/// `Math` is the trait of `tests/random/math.rs`.
const FUNCTIONS: &Table<&str> = &[
    (3, "crate::Math::exp($same)"),
    (1, "crate::Math::exp2($same)"),
    (2, "crate::Math::ln($same)"),
    (1, "crate::Math::ln_1p($same)"),
    (3, "crate::Math::sin($same)"),
    (2, "crate::Math::cos($same * 9e4)"),
    (1, "crate::Math::tan($same)"),
    (1, "crate::Math::acos($same / 40.0)"),
    (1, "crate::Math::tanh($same)"),
    (1, "crate::Math::cbrt($same)"),
    (1, "crate::Math::atan2($same, $c.5 + n as $T)"),
    (1, "crate::Math::hypot($same, $same)"),
    (1, "crate::Math::powf($same, n as $T - 2.25)"),
    (2, "($same + n as $T).powi($c - 3)"),
    (2, "($same + n as $T).powi($int as i32 % 9)"),
    (
        3,
        "{ let x = $same; [0.5, -1.25, $c.1, 0.3, -0.7, 1.5, $c.9, -0.1, 2.0, 0.6, -1.1, 0.2].iter().fold(1.0, |y: $T, z| y * x + z) }",
    ),
];

/// Indices that depend on whether a product is fused. `@` is the error of its rounding if it is,
/// and zero if not. A check on one copy of such an index would not protect an access by another.
const KNIFE_EDGES: &Table<&str> = &[
    (3, "$p + usize::from(@ != 0.0) * $wide"),
    (3, "$p + usize::from(@ == 0.0) * $wide"),
    (2, "$p * (1 + usize::from(@ > 0.0))"),
    (2, "$p * (2 - usize::from(@ != 0.0))"),
    (2, "$p + (@.abs() * 1e9).min($wide.0) as usize"),
    (1, "$p / (32 + usize::from(@ == 0.0) * $wide)"),
    (1, "if @ < 0.0 { $p } else { $p + $wide }"),
];

impl Generator {
    pub fn choose_floats(&mut self) {
        let mode = self.one_of(&["contract", "fast"]);
        self.kernel.floats = self.weighted(&[
            (41, Floats::Strict),
            (5, Floats::Exact(mode)),
            (4, Floats::Inexact(mode)),
        ]);
    }

    /// If so, no variable or buffer holds a float, apart from sums of whole numbers.
    pub fn is_exact(&self) -> bool {
        matches!(self.kernel.floats, Floats::Exact(_))
    }

    pub fn float(&mut self) -> Type {
        Type::Float(self.one_of(&[32, 32, 32, 64]))
    }

    pub fn exact_float(&mut self, want: Want) -> Node {
        let template = self
            .favourite(EXACT)
            .replace('@', "($int as i8 as $T + 0.5)");
        self.value_from(&[(1, &template)], want.at_depth(1))
    }

    pub fn float_function(&mut self, want: Want) -> Node {
        self.work += 50 * 4usize.pow(self.scope.loops);
        self.value_from(FUNCTIONS, want)
    }

    pub fn index_on_a_knife_edge(&mut self, want: Want) -> Node {
        let (factor, ty) = (self.one_of(&["n", "n", "a", "$p"]), self.float());
        let error =
            format!("{{ let x = ({factor} as {ty} + 1.1); x * 0.$c - x.mul_add(0.$c, 0.0) }}");
        let template = self
            .favourite(KNIFE_EDGES)
            .replace('@', &format!("({error})"));
        self.value_from(&[(1, &template)], want)
    }
}
