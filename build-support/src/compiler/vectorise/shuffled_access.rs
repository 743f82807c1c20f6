//! Accesses whose lanes lie at known [`Offsets`], as a few short vectors and shuffles.

use super::offsets::Offsets;
use super::{Emitter, Mask};
use crate::compiler::ir::{Access, Type, Value};

/// So many elements, which start so many bytes from the address of one lane.
struct Piece {
    lane: usize,
    start: i64,
    len: usize,
}

/// No piece reaches past the elements of the lanes at its ends, and those of a store have no gaps.
pub struct Shuffled {
    pieces: Vec<Piece>,
    /// For each lane, its piece and its element of that.
    places: Vec<(usize, usize)>,
    assumes: Vec<Value>,
}

impl Shuffled {
    pub fn new(offsets: Offsets, ty: Type, stores: bool) -> Option<Self> {
        let (lanes, size) = (&offsets.lanes, ty.bytes() as i64);
        let (mut pieces, mut places) = (Vec::new(), vec![(0, 0); lanes.len()]);
        for family in (0..lanes.len()).filter(|&lane| lanes[lane].0 == lane) {
            let mut members = Vec::new();
            for lane in (family..lanes.len()).filter(|&lane| lanes[lane].0 == family) {
                let bytes = i32::try_from(lanes[lane].1.wrapping_sub(lanes[family].1) as i64).ok();
                let bytes = bytes.map(i64::from).filter(|bytes| bytes % size == 0)?;
                members.push((bytes / size, lane));
            }
            members.sort();
            let elements: Vec<i64> = members.iter().map(|&(element, _)| element).collect();
            let spans = match stores {
                true => runs(&elements)?,
                false => cover(&elements, lanes.len()),
            };
            for (element, lane) in members {
                let index = spans
                    .iter()
                    .position(|&(start, len)| element < start + len)?;
                places[lane] = (pieces.len() + index, (element - spans[index].0) as usize);
            }
            pieces.extend(spans.into_iter().map(|(start, len)| Piece {
                lane: family,
                start: start * size,
                len: len as usize,
            }));
        }
        Some(Self {
            pieces,
            places,
            assumes: offsets.assumes,
        })
    }

    pub fn count(&self) -> usize {
        self.pieces.len()
    }

    /// Whether they do only for vectors that start at a multiple of their width.
    pub fn need_aligned_ids(&self) -> bool {
        !self.assumes.is_empty()
    }
}

/// The fewest spans of one length that hold these ascending elements, each as a start and a length.
fn cover(elements: &[i64], width: usize) -> Vec<(i64, i64)> {
    let end = elements[elements.len() - 1] + 1;
    let longest = (end - elements[0]).min(width as i64);
    let covers = (0..=longest.ilog2()).map(|log| {
        let (len, mut spans) = (1 << log, Vec::new());
        for &element in elements {
            if spans
                .last()
                .is_none_or(|&(start, _)| element >= start + len)
            {
                spans.push((element.min(end - len), len));
            }
        }
        spans
    });
    covers.min_by_key(Vec::len).unwrap_or_default()
}

/// Spans that hold just these ascending elements, unless one comes twice.
fn runs(elements: &[i64]) -> Option<Vec<(i64, i64)>> {
    let mut spans = Vec::new();
    for mut run in elements.chunk_by(|a, b| a + 1 == *b) {
        while !run.is_empty() {
            let len = 1 << run.len().ilog2();
            spans.push((run[0], len as i64));
            run = &run[len..];
        }
    }
    elements.is_sorted_by(|a, b| a < b).then_some(spans)
}

impl Emitter<'_> {
    /// Whether the pieces may be used.
    pub(super) fn can_use(&mut self, pieces: &Shuffled, mask: &Mask) -> Value {
        let mut tests = vec![self.all_on(mask)];
        for &id in &pieces.assumes {
            let spare = self.lanes.width as i128 - 1;
            let low = self.b.and(self.first(id), spare);
            tests.push(self.b.eq(low, 0));
        }
        self.b.all(&tests)
    }

    pub(super) fn load_shuffled(
        &mut self,
        pieces: &Shuffled,
        access: Access,
        part: usize,
    ) -> Value {
        let (Access { pointer, ty, .. }, width) = (access, self.lanes.width);
        let load = |piece: &Piece| {
            let address = self.start_of(piece, pointer, part);
            let loaded = self.b.load(ty.with_lanes(piece.len), address, 1);
            match piece.len {
                1 => self.b.splat(loaded, width),
                len => self.b.shuffle(loaded, loaded, (0..width).map(|k| k % len)),
            }
        };
        let loaded: Vec<Value> = pieces.pieces.iter().map(load).collect();
        let places = pieces.places.iter();
        let sources: Vec<usize> = places.map(|(piece, at)| piece * width + at).collect();
        self.permute(&loaded, &sources)[0]
    }

    pub(super) fn store_shuffled(
        &mut self,
        pieces: &Shuffled,
        pointer: Value,
        data: Value,
        part: usize,
    ) {
        let data = self.vectors(data)[part];
        for (index, piece) in pieces.pieces.iter().enumerate() {
            let mut lanes: Vec<usize> = (0..self.lanes.width).collect();
            lanes.retain(|&lane| pieces.places[lane].0 == index);
            lanes.sort_by_key(|&lane| pieces.places[lane]);
            let stored = match lanes[..] {
                [only] => {
                    let only = self.b.usize(only);
                    self.b.extract(data, only)
                }
                _ => self.b.shuffle(data, data, lanes.into_iter()),
            };
            let address = self.start_of(piece, pointer, part);
            self.b.store(address, stored, 1);
        }
    }

    fn start_of(&mut self, piece: &Piece, pointer: Value, part: usize) -> Value {
        let lane = self.b.usize(part * self.lanes.width + piece.lane);
        let address = self.recompute(pointer, lane);
        self.b.ptr_offset(address, piece.start.into())
    }
}
