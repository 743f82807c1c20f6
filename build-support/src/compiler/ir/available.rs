//! The pure instructions of the block that is being built, so that each is made once.
//!
//! Users run the compiler unoptimised, where a `HashMap` here takes a third of its own time.

use super::map::Key;
use super::{Function, Inst, Map, Value};

/// The sum of the numbers of an instruction's first and last operand. Few share one.
#[derive(Clone, Copy)]
struct Bucket(usize);

impl Key for Bucket {
    fn index(self) -> usize {
        self.0
    }
}

/// Each bucket is a list that starts with its newest instruction.
#[derive(Default)]
pub struct Available {
    newest: Map<Bucket, Option<Value>>,
    older: Map<Value, Option<Value>>,
    first: Option<Value>,
}

impl Available {
    pub fn forget_before(&mut self, first: Value) {
        self.first = Some(first);
    }

    /// An equal instruction. If there is none, this one is recorded as the next value of `f`.
    pub fn find_or_add(&mut self, f: &Function, inst: &Inst) -> Value {
        let bucket = Bucket(match inst.args[..] {
            [first, .., last] => first.index() + last.index(),
            [only] => only.index(),
            [] => 0,
        });
        let mut candidate = self.newest[bucket];
        while let Some(value) = candidate
            && candidate >= self.first
        {
            if f[value] == *inst {
                return value;
            }
            candidate = self.older[value];
        }
        let next = f.next_value();
        self.older[next] = self.newest[bucket].replace(next);
        next
    }
}
