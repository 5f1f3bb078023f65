//! What one cell, or one flight of stairs, needs from a kit.

use crate::grid::triangles::{X, Z};
use crate::grid::{Direction, Pos, Rect};

/// Some of a cell's sides. As corners, each side stands for the corner at its clockwise end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(pub(super) u8);

impl Sides {
    pub fn those(is_wanted: impl Fn(Direction) -> bool) -> Self {
        Self(Direction::ALL.into_iter().map(|it| u8::from(is_wanted(it)) << it as u8).sum())
    }

    pub fn contains(self, side: Direction) -> bool {
        self.0 >> side as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&side| self.contains(side))
    }

    /// Turned clockwise.
    pub fn turned(self, quarter_turns: u8) -> Self {
        Self::those(|side| self.contains(side.turned(4 - quarter_turns % 4)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KitCell {
    pub cell: Pos,
    pub walls: Sides,
    pub doorways: Sides,
    /// The corners whose posts are this cell's to set, of the four cells that share each.
    pub posts: Sides,
    pub railings: Sides,
    /// The side whose half of the cell a room's scene takes.
    pub cut: Option<Direction>,
    pub has_floor: bool,
    pub has_ceiling: bool,
    pub is_corridor: bool,
    /// Corridor that is one cell wide, which a whole piece fits.
    pub is_narrow: bool,
    pub takes_hangings: bool,
    /// A prop stands or hangs at one of its walls.
    pub has_wall_prop: bool,
    /// A feature keeps the player off it.
    pub is_blocked: bool,
    /// An index of the floorplan's features.
    pub feature: Option<u8>,
}

impl KitCell {
    /// The axis that runs through one of its sides, and its middle along that.
    pub(super) fn middle_towards(&self, side: Direction, cell_size: f32) -> (usize, f32) {
        let axis = if side.is_horizontal() { X } else { Z };
        let place = if side.is_horizontal() { self.cell.x } else { self.cell.y };
        (axis, (place as f32 + 0.5) * cell_size)
    }
}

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
    /// Its width and its length, in cells.
    pub fn extent(self) -> (i32, i32) {
        let steps = self.steps.transposed_if(self.facing.is_horizontal());
        (steps.width, steps.height)
    }
}
