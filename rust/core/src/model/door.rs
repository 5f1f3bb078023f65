//! Openings, and what may stand in them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tags::Tag;
use crate::grid::{Direction, Pos, Rect};

/// A straight run of cells across a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DoorKind {
    Open,
    /// By this lock.
    Locked(usize),
    Secret,
    /// It cannot be entered against its facing.
    OneWay,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The straight pieces that it consists of: one, unless it bends.
    pub fn runs(&self) -> Vec<Opening> {
        let (mut left, mut runs) = (FxHashSet::from_iter(self.cells.iter().copied()), Vec::new());
        for &first in &self.cells {
            let run_facing = |facing: Direction| {
                let along = if facing.is_horizontal() { Pos::new(0, 1) } else { Pos::new(1, 0) };
                let cells = (0..).map(|step| first + along * step);
                let cells = Rect::around(cells.take_while(|cell| left.contains(cell)))?;
                Some(Opening { cells, facing })
            };
            let Some((across, along)) =
                run_facing(self.facing).zip(run_facing(self.facing.turned(1)))
            else {
                continue;
            };
            let run = if across.width() == 1 && along.width() > 1 { along } else { across };
            for cell in run.cells.cells() {
                left.remove(&cell);
            }
            runs.push(run);
        }
        runs
    }

    pub fn lock(&self) -> Option<usize> {
        match self.kind {
            DoorKind::Locked(lock) => Some(lock),
            _ => None,
        }
    }
}

/// A key opens every door of its lock, and is never spent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lock {
    pub key: Pos,
    /// What a flow calls it.
    pub name: Option<Tag>,
}
