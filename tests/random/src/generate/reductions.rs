//! Reductions over a launch.

use super::Generator;
use crate::kernel::{Buffer, Form, Reduction};
use crate::tree::{Kind, Node};
use crate::types::{Element, Type};

impl Generator {
    pub fn choose_reductions(&mut self) {
        let (mut element, mut reduction) = self.kind_of_total();
        for index in 0..self.one_of(&[1, 1, 1, 2, 2, 3]) {
            self.buffers.totals.push(Buffer {
                name: format!("r{index}"),
                form: Form::Total(reduction),
                element: element.clone(),
                rank: 0,
            });
            // An item can choose between two of one type.
            if reduction == Reduction::SumOfEach || self.chance(60) {
                (element, reduction) = self.kind_of_total();
            }
        }
    }

    fn kind_of_total(&mut self) -> (Element, Reduction) {
        use Reduction::*;
        let ty = if self.chance(30) {
            self.float()
        } else {
            self.number()
        };
        if !ty.is_float() && self.chance(15) {
            return (Element::Array(ty, self.one_of(&[2, 3, 4, 9])), SumOfEach);
        }
        let rounds = ty.is_float() && !self.is_exact() && self.chance(75);
        let sum = if rounds { RoundedSum } else { Sum };
        (Element::Number(ty), self.one_of(&[sum, sum, Min, Max]))
    }

    /// Gives some value to one of the reductions.
    pub fn combine(&mut self) -> Option<Node> {
        let mut total = self.any_of(self.buffers.totals.clone())?;
        let is_twin = |other: &&Buffer| {
            let is_alike = other.form == total.form && other.element == total.element;
            is_alike && other.name != total.name && other.form != Form::Total(Reduction::SumOfEach)
        };
        if let Some(twin) = self.buffers.totals.iter().find(is_twin) {
            let names = [&total.name, &twin.name].map(|name| format!("&mut {name}"));
            let [a, b] = &names;
            let choices = [
                format!("(if $bool {{ {a} }} else {{ {b} }})"),
                format!("[{a}, {b}][$index % 2]"),
            ];
            total.name = self.one_of(&choices);
        }
        let value = |this: &mut Self, ty: Type| {
            let ty = if ty.is_float() && this.is_exact() {
                this.usual
            } else {
                ty
            };
            let depth = this.one_of(&[0, 1, 1, 2]);
            this.value(this.want(ty).at_depth(depth))
        };
        let shape = self.one_of(&["@", "@", "@", "if $bool { @ }", "for _ in 0..$count { @ }"]);
        Some(self.combine_into(&total, shape, value))
    }

    /// Gives each reduction a value that is made of this variable, of this type.
    pub fn combine_everywhere(&mut self, name: &str, own: Type) -> Vec<Node> {
        let totals = self.buffers.totals.clone();
        let value = |_: &mut Self, _| Node::new(Kind::Value(own), name, []);
        Vec::from_iter(
            totals
                .iter()
                .map(|total| self.combine_into(total, "@", value)),
        )
    }

    /// `shape` is a template, with `@` for the call.
    fn combine_into(
        &mut self,
        total: &Buffer,
        shape: &str,
        mut value: impl FnMut(&mut Self, Type) -> Node,
    ) -> Node {
        let fields = total.element.fields();
        let (ty, _) = fields[0];
        let term = match total.form {
            // Sums of small whole numbers are exact in any order.
            Form::Total(Reduction::Sum) if ty.is_float() => "($_ as i32 & 3) as $T",
            // Which of two zeros is kept depends on the order.
            Form::Total(Reduction::Min | Reduction::Max) if ty.is_float() => "$_ as $T + 0.0",
            Form::Total(Reduction::RoundedSum) => "$_ as $T * 0.3",
            _ => "$_ as $T",
        };
        let values = Vec::from_iter(fields.iter().map(|_| value(self, ty)));
        let call = format!(
            "{}.combine({});",
            total.name,
            total.element.made_of(&vec![term; fields.len()])
        );
        self.statement_from(
            &shape.replace('@', &call),
            self.want(ty).at_depth(1),
            values,
        )
    }
}
