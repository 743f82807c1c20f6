//! Numbers with about one and a half times a float's precision. Products split their factors by
//! masking bits, because `mul_add` may round twice.

use crate::float::Float;

/// The unevaluated sum of two floats.
#[derive(Clone, Copy)]
pub struct Pair<F> {
    pub head: F,
    pub tail: F,
}

impl<F: Float> Pair<F> {
    #[inline]
    pub fn new(head: impl Into<F>, tail: impl Into<F>) -> Self {
        let (head, tail) = (head.into(), tail.into());
        Self { head, tail }
    }

    /// The exact sum, where `large` is zero or has at least the exponent of `small`.
    #[inline]
    pub fn ordered_sum(large: F, small: F) -> Self {
        let head = large + small;
        Self::new(head, large - head + small)
    }

    /// The exact sum.
    #[inline]
    pub fn sum(a: F, b: F) -> Self {
        let head = a + b;
        let from_b = head - a;
        Self::new(head, (a - (head - from_b)) + (b - from_b))
    }

    /// The product, whose tail starts about half way through a float's precision.
    #[inline]
    pub fn product(a: F, b: F) -> Self {
        Self::new(a.head(), a - a.head()).short_times(b)
    }

    /// Multiplies a pair whose head has at most half of the significant bits.
    #[inline]
    pub fn short_times(self, factor: F) -> Self {
        let head = factor.head();
        let tail = self.head.mul_add(factor - head, self.tail * factor);
        Self::new(self.head * head, tail)
    }

    #[inline]
    pub fn value(self) -> F {
        self.head + self.tail
    }

    /// The same number with the nearest float as its head.
    #[inline]
    pub fn normalized(self) -> Self {
        Self::ordered_sum(self.head, self.tail)
    }

    /// The same number with half of the significant bits in its head.
    #[inline]
    pub fn shortened(self) -> Self {
        let head = self.value().head();
        Self::new(head, self.head - head + self.tail)
    }

    #[inline]
    pub fn plus(self, addend: impl Into<F>) -> Self {
        let sum = Self::sum(self.head, addend.into());
        Self::new(sum.head, sum.tail + self.tail).normalized()
    }

    /// The quotient, with half of the significant bits in its head.
    #[inline]
    pub fn divided_by(self, divisor: Self) -> Self {
        let reciprocal = F::from(1.0) / divisor.value();
        let divisor = divisor.shortened();
        let head = (self.value() * reciprocal).head();
        let remainder = (-head).mul_add(divisor.head, self.head) + self.tail;
        Self::new(head, (-head).mul_add(divisor.tail, remainder) * reciprocal)
    }

    /// The root of a positive, normalized pair.
    #[inline]
    pub fn sqrt(self) -> Self {
        let root = self.head.sqrt();
        let square = Self::product(root, root);
        let remainder = self.head - square.head - square.tail + self.tail;
        Self::new(root, remainder / (root + root))
    }
}
