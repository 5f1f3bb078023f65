//! The rooms that a level must have. Stairs and required templates both become pins, so a layout
//! needs to know of neither.

use crate::grid::{Pos, Rect};

/// The two rooms that every level has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Entrance,
    Boss,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub end: Option<End>,
    /// None if the room may lie anywhere.
    pub at: Option<PinnedCell>,
    /// None if any room will do.
    pub template: Option<usize>,
}

/// A cell on which the player must be able to stand, inside the pinned room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PinnedCell {
    pub cell: Pos,
    /// The floor that a generated room must have.
    pub space: Rect,
    /// The plain floor that a template must have, counted from `cell`, if it needs more than that.
    pub strip: Option<Rect>,
    /// Above 1 if the room may leave the cell, to get its corner onto multiples of this.
    pub lattice: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pins(pub Vec<Pin>);

impl Pins {
    pub fn cells(&self) -> impl Iterator<Item = PinnedCell> {
        self.0.iter().filter_map(|pin| pin.at)
    }

    fn of(&self, end: End) -> Option<&Pin> {
        self.0.iter().find(|pin| pin.end == Some(end))
    }

    pub fn cell_of(&self, end: End) -> Option<PinnedCell> {
        self.of(end)?.at
    }

    pub fn template_of(&self, end: End) -> Option<usize> {
        self.of(end)?.template
    }
}

/// How far a room's corner lies past a lattice of this pitch.
pub(crate) fn off_lattice(corner: Pos, lattice: i32) -> Pos {
    let pitch = lattice.max(1);
    Pos::new(corner.x.rem_euclid(pitch), corner.y.rem_euclid(pitch))
}
