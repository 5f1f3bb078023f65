//! The space that scattered rooms have taken.

use crate::grid::{CellSet, Pos, Rect, Size};

pub struct Claims {
    cells: CellSet,
    min_height: i32,
}

impl Claims {
    /// No claim may be lower than `min_height`.
    pub fn new(size: Size, min_height: i32) -> Self {
        Self { cells: CellSet::new(size), min_height }
    }

    #[inline]
    pub fn add(&mut self, area: Rect) {
        debug_assert!(area.height >= self.min_height);
        self.cells.insert_rect(area);
    }

    /// For claims of any shape.
    pub fn add_all(&mut self, cells: &CellSet) {
        self.cells = std::mem::take(&mut self.cells).with(cells);
        self.min_height = 1;
    }

    /// Whether `area`, which must lie on the map, overlaps a claim.
    #[inline(always)]
    pub fn touch(&self, area: Rect) -> bool {
        let touches_row = |y: i32| {
            let start = self.cells.size().index(Pos::new(area.x, y));
            self.cells.touches_run(start..start + area.width as usize)
        };
        let last_row = area.bottom() - 1;
        if touches_row(area.y) | touches_row(last_row) {
            return true;
        }
        // No claim is low enough to hide between the rows that are looked at. Skipping the others
        // saves the classic recipe 7% of its time.
        let mut y = area.y + self.min_height;
        while y < last_row {
            if touches_row(y) {
                return true;
            }
            y += self.min_height;
        }
        false
    }
}
