//! Openings, and what may stand in them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::grid::{Direction, Pos, Rect};

/// A straight run of cells across a passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// What it takes to pass a door. Any of these may come together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DoorKind {
    /// One bit for each lock whose key must be in hand, or whose switch must be on.
    pub needs: u64,
    /// One bit for each lock whose switch must be off.
    pub needs_off: u64,
    /// The lock of which it uses up one key, the first time that it is opened.
    pub spends: Option<usize>,
    /// It looks like wall.
    pub is_secret: bool,
    /// It cannot be entered against its facing.
    pub is_one_way: bool,
}

impl DoorKind {
    pub const OPEN: Self =
        Self { needs: 0, needs_off: 0, spends: None, is_secret: false, is_one_way: false };
    pub const SECRET: Self = Self { is_secret: true, ..Self::OPEN };
    pub const ONE_WAY: Self = Self { is_one_way: true, ..Self::OPEN };

    pub const fn locked(lock: usize) -> Self {
        Self { needs: 1 << lock, ..Self::OPEN }
    }

    /// One bit for each lock that has a say in it.
    pub fn locks(self) -> u64 {
        self.needs | self.needs_off | self.spends.map_or(0, |lock| 1 << lock)
    }

    pub fn is_locked(self) -> bool {
        self.locks() != 0
    }

    pub fn has_lock(self, lock: usize) -> bool {
        self.locks() >> lock & 1 == 1
    }

    /// Whether the player may never find it. A secret door with a lock is a cracked wall, which
    /// they are expected to see.
    pub fn may_be_missed(self) -> bool {
        self.is_secret && !self.is_locked()
    }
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

    /// The first of its locks.
    pub fn lock(&self) -> Option<usize> {
        let locks = self.kind.locks();
        (locks != 0).then_some(locks.trailing_zeros() as usize)
    }
}
