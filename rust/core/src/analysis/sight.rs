//! What can be seen from a cell, by symmetric shadowcasting.
//!
//! Each quarter of the view is scanned in rows, outwards. An opaque cell casts the shadow of a
//! diamond, and a clear one is seen only if its centre is lit, which makes sight mutual.

use std::array;

use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Limit;
use crate::model::Map;

pub const RADIUS: Limit = Limit::new("radius", 0, 8192);

/// A row is read in pieces of so many cells, which leaves a word room for the end of a run.
const PIECE: i32 = 63;
/// Cells are written so many at a time, so that a row's length is seldom a branch to mispredict.
const BATCH: usize = 8;

/// Columns across for rows outwards.
#[derive(Clone, Copy)]
struct Slope {
    across: i32,
    out: i32,
}

/// The lit part of a row.
#[derive(Clone, Copy)]
struct Beam {
    quarter: usize,
    start: Slope,
    end: Slope,
}

impl Beam {
    fn whole(quarter: usize) -> Self {
        Self { quarter, start: Slope { across: -1, out: 1 }, end: Slope { across: 1, out: 1 } }
    }

    /// The first and the last that the light touches.
    fn columns(self, depth: i32) -> (i32, i32) {
        // The added depth keeps each dividend positive, so that it rounds down.
        let rounded = |across: i32, out: i32| {
            ((2 * depth * (across + out) + out) as u32 / (2 * out) as u32) as i32 - depth
        };
        (rounded(self.start.across, self.start.out), -rounded(-self.end.across, self.end.out))
    }

    fn lights_centre(self, depth: i32, column: i32) -> bool {
        (column * self.start.out >= depth * self.start.across)
            & (column * self.end.out <= depth * self.end.across)
    }
}

/// A quarter of the view, in a set whose rows run across it.
struct Quarter<'a> {
    clear: &'a CellSet,
    is_transposed: bool,
    /// The viewer, in that set.
    from: Pos,
    /// Whether it looks to later rows, as 1 or -1.
    out: i32,
    /// The cells of found secret doors, from the viewer.
    opened: Vec<Pos>,
}

impl Quarter<'_> {
    fn on_map(&self, cell: Pos) -> Pos {
        if self.is_transposed { transposed(cell) } else { cell }
    }

    /// A bit for each clear cell of a row, from `column` on.
    #[inline(always)]
    fn clear_bits(&self, depth: i32, column: i32) -> u64 {
        let first = Pos::new(column, self.out * depth);
        let mut bits =
            self.clear.word_at_offset(0, self.clear.size().index(self.from + first) as isize);
        for &cell in &self.opened {
            let offset = cell - first;
            if offset.y == 0 && (0..64).contains(&offset.x) {
                bits |= 1 << offset.x;
            }
        }
        bits
    }

    /// Adds what a beam lights up to `width` columns aside, and the beams that pass on.
    #[inline(always)]
    fn scan(&self, beam: Beam, depth: i32, width: i32, seen: &mut Seen, next: &mut Vec<Beam>) {
        let size = self.clear.size();
        let row = self.from.y + self.out * depth;
        if !(0..size.height).contains(&row) {
            return;
        }
        let (first, last) = beam.columns(depth);
        let first = first.max(-self.from.x);
        let last = last.min(size.width - 1 - self.from.x);
        let starts_clear = self.clear_bits(depth, first) & 1 == 1;
        let ends_clear = self.split(beam, depth, first, last, next);

        // Only the ends of a row can be touched but not lit.
        let low = first + i32::from(starts_clear & !beam.lights_centre(depth, first));
        let high = last - i32::from(ends_clear & !beam.lights_centre(depth, last));
        // Both quarters beside a diagonal see the same of it, so one leaves it out.
        let width = width.min(depth - i32::from(self.is_transposed));
        let low = low.max(-width);
        let high = high.min(width);
        let cell = self.on_map(Pos::new(self.from.x + low, row));
        seen.add(cell, self.on_map(Pos::new(1, 0)), (high + 1 - low).max(0) as usize);
    }

    /// Adds a beam for each run of clear cells between two columns. Returns whether the last is clear.
    #[inline(always)]
    fn split(&self, beam: Beam, depth: i32, first: i32, last: i32, next: &mut Vec<Beam>) -> bool {
        let near_edge = |column: i32| Slope { across: 2 * column - 1, out: 2 * depth };
        let mut start = beam.start;
        let mut piece = first;
        // The bit of the cell before the piece.
        let mut was_clear = 0;
        while piece <= last {
            let length = (last + 1 - piece).min(PIECE);
            let mask = (1 << length) - 1;
            let clear = self.clear_bits(depth, piece) & mask;
            // The cells that differ from the one before. The row's first keeps the beam's own edge.
            let mut changes =
                (clear ^ (clear << 1 | was_clear)) & mask & !u64::from(piece == first);
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let edge = near_edge(piece + bit as i32);
                if clear >> bit & 1 == 1 {
                    start = edge;
                } else {
                    next.push(Beam { start, end: edge, ..beam });
                }
                changes &= changes - 1;
            }
            piece += length;
            was_clear = clear >> (length - 1);
        }
        if was_clear == 1 {
            next.push(Beam { start, ..beam });
        }
        was_clear == 1
    }
}

/// The first `count` of its cells.
struct Seen {
    cells: Vec<Pos>,
    count: usize,
}

impl Seen {
    #[inline(always)]
    fn add(&mut self, mut cell: Pos, step: Pos, length: usize) {
        let end = self.count + length;
        if self.cells.len() < end + BATCH {
            self.cells.resize(2 * (end + BATCH), cell);
        }
        // The last batch may write past the end; the next row overwrites that.
        for batch in self.cells[self.count..end + BATCH].as_chunks_mut::<BATCH>().0 {
            *batch = array::from_fn(|index| cell + step * index as i32);
            cell = cell + step * BATCH as i32;
        }
        self.count = end;
    }
}

fn transposed(cell: Pos) -> Pos {
    Pos::new(cell.y, cell.x)
}

/// What light passes on a map, kept by rows and by columns so that either is read by the word.
#[derive(Clone, Debug)]
pub struct Sight {
    rows: CellSet,
    columns: CellSet,
    /// For each gate, its cells if it is secret.
    secrets: Vec<Vec<Pos>>,
}

impl Sight {
    pub fn new(map: &Map) -> Self {
        let gates = map.gates.iter();
        let secrets: Vec<_> = gates
            .map(|gate| if gate.kind.is_secret { gate.cells.clone() } else { Vec::new() })
            .collect();
        let mut rows = map.floor.clone();
        for &cell in secrets.iter().flatten() {
            rows.remove(cell);
        }
        let Size { width, height } = map.size();
        let columns = CellSet::from_cells(Size::new(height, width), rows.cells().map(transposed));
        Self { rows, columns, secrets }
    }

    /// Each cell once, beginning with `from`, which must be on the map. Rock and the secret doors
    /// that are not among the `found` gates are seen, and hide what is behind them.
    pub fn visible_cells(&self, from: Pos, radius: i32, found: &[usize]) -> Vec<Pos> {
        debug_assert!(self.rows.size().contains(from));
        let quarters = self.quarters(from, radius, found);
        let mut seen = Seen { cells: vec![from; 320], count: 1 };
        let mut beams = Vec::with_capacity(32);
        let mut next = Vec::with_capacity(32);
        beams.extend((0..quarters.len()).map(Beam::whole));
        // How far to each side the circle reaches at the current depth.
        let mut width = radius;
        for depth in 1..=radius {
            while width * width + depth * depth > radius * radius {
                width -= 1;
            }
            for &beam in &beams {
                quarters[beam.quarter].scan(beam, depth, width, &mut seen, &mut next);
            }
            if next.is_empty() {
                break;
            }
            std::mem::swap(&mut beams, &mut next);
            next.clear();
        }
        seen.cells.truncate(seen.count);
        seen.cells
    }

    #[inline]
    fn quarters(&self, from: Pos, radius: i32, found: &[usize]) -> [Quarter<'_>; 4] {
        let reach = Rect::cell(from).grown(radius);
        let opened = found.iter().filter_map(|&gate| self.secrets.get(gate)).flatten();
        let opened = opened.filter(|&&cell| reach.contains(cell));
        [(false, 1), (false, -1), (true, 1), (true, -1)].map(|(is_transposed, out)| {
            let turned = |cell: Pos| if is_transposed { transposed(cell) } else { cell };
            let clear = if is_transposed { &self.columns } else { &self.rows };
            let opened = opened.clone().map(|&cell| turned(cell - from)).collect();
            Quarter { clear, is_transposed, from: turned(from), out, opened }
        })
    }
}
