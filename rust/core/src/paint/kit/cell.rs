//! What one cell needs from a kit.

use crate::grid::triangles::{X, Z};
use crate::grid::{Direction, Pos};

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

    /// The quarter turns clockwise that make them `other`.
    pub fn turns_to(self, other: Self) -> Option<u8> {
        (0..4).find(|&turns| self.turned(turns) == other)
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
    /// Each spans this cell and the next one to the east or the south.
    pub wide_doorways: Sides,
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
    /// In half cells, so that centres, edges and corners each have a place of their own.
    pub(super) fn centre(&self) -> Pos {
        self.cell * 2 + Pos::new(1, 1)
    }

    /// In half cells: the corner at the clockwise end of a side.
    pub(super) fn corner(&self, side: Direction) -> Pos {
        self.centre().step(side).step(side.turned(1))
    }

    /// The axis that runs through one of its sides, and its middle along that.
    pub(super) fn middle_towards(&self, side: Direction, cell_size: f32) -> (usize, f32) {
        let axis = if side.is_horizontal() { X } else { Z };
        let place = if side.is_horizontal() { self.cell.x } else { self.cell.y };
        (axis, (place as f32 + 0.5) * cell_size)
    }
}

/// The four cells round a corner of `cell`, starting with it.
pub(super) fn around(cell: Pos, corner: Direction) -> [Pos; 4] {
    let next = corner.turned(1);
    [cell, cell.step(corner), cell.step(corner).step(next), cell.step(next)]
}

/// The way along one of a cell's sides in which the coordinates grow.
pub(super) fn along(side: Direction) -> Direction {
    if side.is_horizontal() { Direction::South } else { Direction::East }
}
