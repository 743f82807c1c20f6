//! Accesses to neighbouring fields of records that lie far apart, such as a gathered matrix.
//!
//! Each lane moves a few fields with one short vector, and a transpose turns those into one vector
//! for each field. That takes far fewer instructions than a gather or scatter for each.

use super::bundles::{access_type, split};
use super::memory::Pattern;
use super::{Body, Emitter, Mask};
use crate::compiler::analysis::Origin;
use crate::compiler::ir::{Arith, Cast, Map, Op, Type, Value};

/// Some accesses with one base pointer, to fields of one size.
#[derive(Clone)]
pub struct Chunk {
    base: Value,
    offset: i128,
    ty: Type,
    /// The access to each field. A chunk of loads may read a field that none asks for.
    pub fields: Vec<Option<Value>>,
    /// The access at which the work is done: the first load, or the last store.
    pub at: Value,
}

/// Accesses that can change places with everything between them.
struct Run {
    base: Value,
    ty: Type,
    stores: bool,
    origin: Origin,
    accesses: Vec<(i128, Value)>,
}

pub fn find(body: &Body) -> Map<Value, Option<Chunk>> {
    let (f, mut closed, mut open) = (&body.f, Vec::<Run>::new(), Vec::<Run>::new());
    for &block in body.cfg.order() {
        for value in f.impure_in(block) {
            let inst = &f[value];
            if !inst.op.accesses_memory() {
                // A check may be what makes the next field safe to read.
                closed.append(&mut open);
                continue;
            }
            let (stores, origin) = (
                matches!(inst.op, Op::Store { .. }),
                body.origins.of(inst.args[0]),
            );
            let ((base, offset), ty) = (split(f, inst.args[0]), access_type(f, value));
            let joins = |run: &Run| {
                (run.base, run.ty.bytes(), run.stores) == (base, ty.bytes(), stores)
                    && run
                        .accesses
                        .iter()
                        .all(|&(at, _)| at != offset && (at - offset) % ty.bytes() as i128 == 0)
            };
            let is_apart = |run: &Run| matches!((run.origin, origin), (Origin::Only(a), Origin::Only(b)) if a != b);
            closed.extend(open.extract_if(.., |run| {
                (stores || run.stores) && !joins(run) && !is_apart(run)
            }));
            let is_far = matches!(
                Pattern::of(body, inst.args[0], ty),
                Pattern::Strided | Pattern::Scattered
            );
            match open.iter_mut().find(|run| joins(run)) {
                _ if !is_far || ty == Type::PTR || ty.is_bool() => {}
                Some(run) => run.accesses.push((offset, value)),
                None => open.push(Run {
                    base,
                    ty,
                    stores,
                    origin,
                    accesses: vec![(offset, value)],
                }),
            }
        }
        closed.append(&mut open);
    }
    let mut chunks: Map<Value, Option<Chunk>> = Map::default();
    for chunk in closed.iter().flat_map(Run::chunks) {
        chunk
            .fields
            .iter()
            .flatten()
            .for_each(|&access| chunks[access] = Some(chunk.clone()));
    }
    chunks
}

impl Run {
    /// A chunk stays between the run's lowest and highest address, and so in memory that exists.
    fn chunks(&self) -> Vec<Chunk> {
        let (size, mut left) = (self.ty.bytes() as i128, self.accesses.clone());
        left.sort();
        let (lowest, highest) = (left[0].0, left[left.len() - 1].0);
        let mut chunks = Vec::new();
        while let Some(&(first, _)) = left.first() {
            let chunk = [4, 2]
                .into_iter()
                .filter(|count| count * size <= 16)
                .find_map(|count| {
                    let offset = first.min(highest - (count - 1) * size);
                    let field = |index| {
                        left.iter()
                            .find(|&&(at, _)| at == offset + index * size)
                            .map(|&(_, access)| access)
                    };
                    let fields: Vec<_> = (0..count).map(field).collect();
                    let wanted = if self.stores { count } else { count / 2 + 1 };
                    let mut own = self
                        .accesses
                        .iter()
                        .map(|&(_, access)| access)
                        .filter(|&access| fields.contains(&Some(access)));
                    let at = if self.stores {
                        own.next_back()
                    } else {
                        own.next()
                    }?;
                    (offset >= lowest && fields.iter().flatten().count() as i128 >= wanted)
                        .then_some(Chunk {
                            base: self.base,
                            offset,
                            ty: self.ty,
                            fields,
                            at,
                        })
                });
            match &chunk {
                Some(chunk) => left.retain(|&(_, access)| !chunk.fields.contains(&Some(access))),
                None => drop(left.remove(0)),
            }
            chunks.extend(chunk);
        }
        chunks
    }
}

impl Emitter<'_> {
    /// The address of the chunk in each lane of a part. A lane that is off borrows that of one that is on.
    fn chunk_addresses(&mut self, chunk: &Chunk, part: usize, mask: &Mask) -> Vec<Value> {
        let bases = match mask {
            Mask::All => self.scalars(chunk.base, part),
            Mask::Only(masks) => {
                let (lender, own) = (self.first_active(mask), self.vectors(chunk.base)[part]);
                let lent = self.lane(chunk.base, lender);
                let lent = self.b.splat(lent, self.lanes.width);
                let bases = self.b.select(masks[part], own, lent);
                let lane = |lane| {
                    let lane = self.b.usize(lane);
                    self.b.extract(bases, lane)
                };
                (0..self.lanes.width).map(lane).collect()
            }
        };
        bases
            .into_iter()
            .map(|base| self.b.ptr_offset(base, chunk.offset))
            .collect()
    }

    /// The vector of each field. `rows[k]` holds the chunks of lanes `k`, `k + count` and so on.
    pub(super) fn load_chunk(&mut self, chunk: &Chunk, part: usize, mask: &Mask) -> Vec<Value> {
        let (count, addresses) = (chunk.fields.len(), self.chunk_addresses(chunk, part, mask));
        if count * chunk.ty.bytes() <= 4 {
            return self.load_packed(chunk, &addresses);
        }
        let row = |first: usize| {
            let lanes = addresses.iter().skip(first).step_by(count);
            let mut pieces: Vec<_> = lanes
                .map(|&at| self.b.load(chunk.ty.with_lanes(count), at, 1))
                .collect();
            while pieces.len() > 1 {
                let lanes = 2 * self.b.ty(pieces[0]).lanes;
                pieces = pieces
                    .chunks(2)
                    .map(|pair| self.b.shuffle(pair[0], pair[1], 0..lanes))
                    .collect();
            }
            pieces[0]
        };
        let rows = (0..count).map(row).collect();
        self.transpose(rows)
    }

    /// A chunk as short as a pixel is one integer a lane, and shifts take it apart.
    fn load_packed(&mut self, chunk: &Chunk, addresses: &[Value]) -> Vec<Value> {
        let (count, bits) = (chunk.fields.len() as u32, chunk.ty.bits());
        let lanes = addresses
            .iter()
            .map(|&at| self.b.load(Type::int(count * bits), at, 1));
        let lanes: Vec<_> = lanes.collect();
        let packed = self.b.vector(&lanes);
        let field = |index: u32| {
            let shifted = self
                .b
                .arith_with(Arith::LShr, packed, (index * bits).into());
            self.b.cast(Cast::Trunc, shifted, Type::int(bits))
        };
        (0..count).map(field).collect()
    }

    pub(super) fn store_chunk(&mut self, chunk: &Chunk, part: usize) {
        let count = chunk.fields.len();
        let fields = chunk
            .fields
            .iter()
            .flatten()
            .map(|&store| self.stored_as(store, part, chunk.ty))
            .collect();
        let rows = self.transpose(fields);
        for (lane, address) in self
            .chunk_addresses(chunk, part, &Mask::All)
            .into_iter()
            .enumerate()
        {
            let (row, start) = (rows[lane % count], lane / count * count);
            let piece = self.b.shuffle(row, row, start..start + count);
            self.b.store(address, piece, 1);
        }
    }

    /// Transposes each square that the vectors make side by side.
    fn transpose(&mut self, mut rows: Vec<Value>) -> Vec<Value> {
        let (count, width) = (rows.len(), self.lanes.width);
        for _ in 0..count.ilog2() {
            let zipped = |index: usize| {
                let from = |lane: usize| {
                    lane % 2 * width
                        + lane / count * count
                        + index % 2 * count / 2
                        + lane % count / 2
                };
                self.b.shuffle(
                    rows[index / 2],
                    rows[index / 2 + count / 2],
                    (0..width).map(from),
                )
            };
            rows = (0..count).map(zipped).collect();
        }
        rows
    }
}
