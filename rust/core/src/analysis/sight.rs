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
        column * self.start.out >= self.depth * self.start.across
            && column * self.end.out <= self.depth * self.end.across
    }
}

struct View<'a> {
    floor: &'a CellSet,
    /// The part of the map within reach, to whose corner the two sets are relative.
    window: Rect,
    secrets: CellSet,
    seen: CellSet,
    cells: Vec<Pos>,
}

impl View<'_> {
    fn is_opaque(&self, cell: Pos) -> bool {
        !self.floor.contains(cell) || self.secrets.contains(cell - self.window.origin())
    }

    fn reveal(&mut self, cell: Pos) {
        let within = cell - self.window.origin();
        if self.window.contains(cell) && !self.seen.contains(within) {
            self.seen.insert(within);
            self.cells.push(cell);
        }
    }

    /// Each row leads only to deeper ones, so it ends.
    fn scan(&mut self, from: Pos, radius: i32, facing: Direction, rows: &mut Vec<Row>) {
        let (out, across) = (facing.offset(), facing.turned(1).offset());
        rows.push(Row::FIRST);
        while let Some(mut row) = rows.pop() {
            let (depth, (first, last)) = (row.depth, row.columns());
            if depth > radius {
                continue;
            }
            let mut was_opaque = true;
            for column in first..=last {
                let cell = from + out * depth + across * column;
                let is_opaque = self.is_opaque(cell);
                let is_near = depth * depth + column * column <= radius * radius;
                if is_near && (is_opaque || row.lights_centre(column)) {
                    self.reveal(cell);
                }
                let edge = Slope { across: 2 * column - 1, out: 2 * depth };
                if is_opaque && !was_opaque {
                    rows.push(Row { depth: depth + 1, end: edge, ..row });
                } else if !is_opaque && was_opaque && column > first {
                    row.start = edge;
                }
                was_opaque = is_opaque;
            }
            if !was_opaque {
                rows.push(Row { depth: depth + 1, ..row });
            }
        }
    }
}

/// Each cell once, beginning with `from`, which must be on the map. Rock and the secret doors that
/// are not among the `found` gates are seen, and hide what is behind them.
pub fn visible_cells(map: &Map, from: Pos, radius: i32, found: &[usize]) -> Vec<Pos> {
    let window = Rect::cell(from).grown(radius).intersection(map.size().rect());
    let size = Size::new(window.width, window.height);
    let mut secrets = CellSet::new(size);
    for (index, gate) in map.gates.iter().enumerate() {
        if gate.kind == DoorKind::Secret && !found.contains(&index) {
            for &cell in gate.cells.iter().filter(|&&cell| window.contains(cell)) {
                secrets.insert(cell - window.origin());
            }
        }
    }
    let cells = Vec::with_capacity(size.cell_count().min(1024));
    let mut view = View { floor: &map.floor, window, secrets, seen: CellSet::new(size), cells };
    view.reveal(from);
    let mut rows = Vec::with_capacity(16);
    for facing in Direction::ALL {
        view.scan(from, radius, facing, &mut rows);
    }
    view.cells
}
