//! How high each cell's floor and ceiling lie. The units are the level's, so any kit can build them.

use rustc_hash::FxHashMap;

use super::cell::around;
use super::gauge::Gauge;
use crate::grid::triangles::{Point, X, Z, towards};
use crate::grid::{Direction, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellHeight {
    /// Of its floor, or of the low edge of its stairs.
    pub steps: i32,
    /// The way up, if it has stairs. They rise by one step.
    pub climbs: Option<Direction>,
    /// In walls' heights above its floor.
    pub ceiling: i32,
}

impl CellHeight {
    pub const FLAT: Self = Self { steps: 0, climbs: None, ceiling: 1 };

    /// How much its floor rises for each metre along X and along Z.
    pub(super) fn slope(self, gauge: &Gauge) -> [f32; 2] {
        let up = self.climbs.map_or([0.0; 3], towards);
        [X, Z].map(|axis| up[axis] * gauge.step_rise / gauge.cell_size)
    }

    /// The height of the floor of `cell` under a point.
    pub(super) fn under(self, point: Point, cell: Pos, gauge: &Gauge) -> f32 {
        let low = self.steps as f32 * gauge.step_rise;
        if self.climbs.is_none() {
            return low;
        }
        let [along_x, along_z] = self.slope(gauge);
        let x = point[X] - (cell.x as f32 + 0.5) * gauge.cell_size;
        let z = point[Z] - (cell.y as f32 + 0.5) * gauge.cell_size;
        low + gauge.step_rise / 2.0 + x * along_x + z * along_z
    }
}

/// Holds only the cells that are not flat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heights(pub(super) FxHashMap<Pos, CellHeight>);

impl Heights {
    pub fn of(&self, cell: Pos) -> CellHeight {
        self.0.get(&cell).copied().unwrap_or(CellHeight::FLAT)
    }

    pub fn set(&mut self, cell: Pos, height: CellHeight) {
        if height != CellHeight::FLAT {
            self.0.insert(cell, height);
        }
    }

    pub fn has_stairs(&self) -> bool {
        self.0.values().any(|height| height.climbs.is_some())
    }

    /// The highest of the four ceilings round a corner of a cell.
    pub(super) fn ceiling_at(&self, cell: Pos, corner: Direction) -> i32 {
        around(cell, corner).into_iter().fold(1, |highest, it| highest.max(self.of(it).ceiling))
    }
}
