//! What can be seen from a cell, by symmetric shadowcasting.
//!
//! Each quarter of the view is scanned in rows, outwards. An opaque cell casts the shadow of a
//! diamond, and a clear one is seen only if its centre is lit, which makes sight mutual.

use crate::grid::{CellSet, Direction, Pos, Rect, Size};
use crate::limits::Limit;
use crate::model::{DoorKind, Map};

pub const RADIUS: Limit = Limit::new("radius", 0, 8192);

/// Columns across for rows outwards.
#[derive(Clone, Copy)]
struct Slope {
    across: i32,
    out: i32,
}

/// The lit part of a row.
#[derive(Clone, Copy)]
struct Row {
    depth: i32,
    start: Slope,
    end: Slope,
}

impl Row {
    const FIRST: Self =
        Self { depth: 1, start: Slope { across: -1, out: 1 }, end: Slope { across: 1, out: 1 } };

    /// The first and the last that the light touches.
    fn columns(self) -> (i32, i32) {
        let rounded = |across: i32, out: i32| (2 * self.depth * across + out).div_euclid(2 * out);
        (rounded(self.start.across, self.start.out), -rounded(-self.end.across, self.end.out))
    }

    fn lights_centre(self, column: i32) -> bool {
        (column * self.start.out >= self.depth * self.start.across)
            & (column * self.end.out <= self.depth * self.end.across)
    }
}

const SEEN: u8 = 1;
const SECRET: u8 = 2;

struct View<'a> {
    floor: &'a CellSet,
    /// The part of the map within reach.
    window: Rect,
    /// For each cell of that.
    flags: Vec<u8>,
    /// The first `count` are seen. Each cell is written and kept only if it is new, so that there is
    /// no branch to mispredict.
    cells: Vec<Pos>,
    count: usize,
}

impl View<'_> {
    #[inline(always)]
    fn flags_at(&mut self, cell: Pos) -> Option<&mut u8> {
        let (size, within) =
            (Size::new(self.window.width, self.window.height), cell - self.window.origin());
        size.contains(within).then(|| &mut self.flags[size.index(within)])
    }

    /// Returns whether the cell is opaque. If it `is_near`, it is seen when opaque or `is_lit`.
    #[inline(always)]
    fn look_at(&mut self, cell: Pos, is_near: bool, is_lit: bool) -> bool {
        let floor = self.floor;
        let Some(flags) = self.flags_at(cell) else { return true };
        let is_opaque = !floor.get(floor.size().index(cell)) | (*flags & SECRET != 0);
        let is_new = is_near & (is_opaque | is_lit) & (*flags & SEEN == 0);
        *flags |= u8::from(is_new) * SEEN;
        self.cells[self.count] = cell;
        self.count += usize::from(is_new);
        is_opaque
    }

    /// Each row leads only to deeper ones, so it ends.
    fn scan(&mut self, from: Pos, radius: i32, facing: Direction, rows: &mut Vec<Row>) {
        let (out, across) = (facing.offset(), facing.turned(1).offset());
        let mut next = Some(Row::FIRST);
        while let Some(mut row) = next.take().or_else(|| rows.pop()) {
            let (depth, (first, last)) = (row.depth, row.columns());
            if depth > radius {
                continue;
            }
            if self.cells.len() <= self.count + 2 * depth as usize + 1 {
                self.cells.resize(2 * (self.count + depth as usize + 1), from);
            }
            let (mut was_opaque, mut cell) = (true, from + out * depth + across * first);
            let reach = radius * radius - depth * depth;
            for column in first..last + 1 {
                let is_opaque =
                    self.look_at(cell, column * column <= reach, row.lights_centre(column));
                if (is_opaque != was_opaque) & (column > first) {
                    let edge = Slope { across: 2 * column - 1, out: 2 * depth };
                    if is_opaque {
                        rows.push(Row { depth: depth + 1, end: edge, ..row });
                    } else {
                        row.start = edge;
                    }
                }
                (was_opaque, cell) = (is_opaque, cell + across);
            }
            next = (!was_opaque).then_some(Row { depth: depth + 1, ..row });
        }
    }
}

/// Each cell once, beginning with `from`, which must be on the map. Rock and the secret doors that
/// are not among the `found` gates are seen, and hide what is behind them.
pub fn visible_cells(map: &Map, from: Pos, radius: i32, found: &[usize]) -> Vec<Pos> {
    let window = Rect::cell(from).grown(radius).intersection(map.size().rect());
    let (flags, cells) = (vec![0; window.area() as usize], vec![from; 256]);
    let mut view = View { floor: &map.floor, window, flags, cells, count: 0 };
    for (index, gate) in map.gates.iter().enumerate() {
        if gate.kind == DoorKind::Secret && !found.contains(&index) {
            for &cell in &gate.cells {
                if let Some(flags) = view.flags_at(cell) {
                    *flags = SECRET;
                }
            }
        }
    }
    view.look_at(from, true, true);
    let mut rows = Vec::with_capacity(16);
    for facing in Direction::ALL {
        view.scan(from, radius, facing, &mut rows);
    }
    view.cells.truncate(view.count);
    view.cells
}
