//! A flight between two floors.

use crate::grid::{Direction, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stairway {
    pub steps: Rect,
    /// The way that one walks going down.
    pub facing: Direction,
    /// Whether it lies below the floorplan's floor, and not on it.
    pub leads_down: bool,
    /// The floor at its other end is not built.
    pub is_dead_end: bool,
}

impl Stairway {
    /// Of its foot and its head, above the floorplan's height 0. Floors lie `spacing` apart.
    pub fn heights(self, spacing: f32) -> [f32; 2] {
        if self.leads_down { [-spacing, 0.0] } else { [0.0, spacing] }
    }

    /// Its width and its length, in cells.
    pub fn extent(self) -> (i32, i32) {
        let steps = self.steps.transposed_if(self.facing.is_horizontal());
        (steps.width, steps.height)
    }
}
