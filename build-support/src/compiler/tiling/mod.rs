//! Fits a kernel whose items are independent to the loops that will run it.

mod axis;
mod blocking;
mod joining;
mod segments;

pub use axis::choose_axis;
pub use joining::Sums;
pub use segments::Segments;

use super::ir::Function;
use super::kernel::Signature;
use super::vectorise::Body;

pub struct Tiled {
    pub body: Body,
    /// The same for so many rows at once, where that saves loads or stores.
    pub blocked: Option<(Body, usize)>,
    /// How rows are cut, if the body's local and group ids stand for a remainder and a quotient.
    pub segments: Option<Segments>,
}

impl Tiled {
    /// A body that is not `hot` gets less code.
    pub fn new(f: &Function, signature: &Signature, hot: bool) -> Self {
        let (segmented, segments) = segments::find(f, signature).unzip();
        let f = segmented.as_ref().unwrap_or(f);
        let blocked = hot.then(|| blocking::block_rows(f, signature)).flatten();
        Self {
            body: Body::new(f, signature, 1, hot),
            blocked: blocked.map(|(f, rows)| (Body::new(&f, signature, 1, hot), rows)),
            segments,
        }
    }
}
