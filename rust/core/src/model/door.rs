//! Openings, and what may stand in them.

use super::tags::Tag;
use crate::grid::{Direction, Pos, Rect};

/// A straight run of cells across a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub cells: Rect,
    /// The way out of the room.
    pub facing: Direction,
}

impl Opening {
    pub fn width(self) -> i32 {
        self.cells.area()
    }

    pub fn moved(self, by: Pos) -> Self {
        Self { cells: self.cells.moved(by), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorKind {
    Open,
    /// By this lock.
    Locked(usize),
    Secret,
    /// It cannot be entered against its facing.
    OneWay,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Door {
    /// Row by row. A lock across a cave need not be straight.
    pub cells: Vec<Pos>,
    pub facing: Direction,
    pub kind: DoorKind,
}

impl Door {
    pub fn in_opening(opening: Opening, kind: DoorKind) -> Self {
        Self { cells: opening.cells.cells().collect(), facing: opening.facing, kind }
    }

    pub fn lock(&self) -> Option<usize> {
        match self.kind {
            DoorKind::Locked(lock) => Some(lock),
            _ => None,
        }
    }
}

/// A key opens every door of its lock, and is never spent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lock {
    pub key: Pos,
    /// What a flow calls it.
    pub name: Option<Tag>,
}
