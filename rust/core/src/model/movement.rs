//! The one rule of movement that distances, the boss, locks, props and the check all follow.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::grid::{CellSet, Pos, Rect, Size};
use crate::limits::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moves {
    FourWay,
    EightWay,
    Platformer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Movement {
    pub moves: Moves,
    /// Whether a diagonal step may pass a wall, or between two.
    pub cut_corners: bool,
    /// The side of the player's square body.
    pub clearance: i32,
    pub jump_height: i32,
    pub jump_reach: i32,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            moves: Moves::FourWay,
            cut_corners: false,
            clearance: 1,
            jump_height: 2,
            jump_reach: 2,
        }
    }
}

impl Movement {
    /// What it cannot walk, no movement can.
    pub const NIMBLEST: Self = Self {
        moves: Moves::EightWay,
        cut_corners: true,
        clearance: 1,
        jump_height: 2,
        jump_reach: 2,
    };
    pub const CLEARANCE: Limit = Limit::new("clearance", 1, 4);
    pub const JUMP_HEIGHT: Limit = Limit::new("jump_height", 0, 16);
    pub const JUMP_REACH: Limit = Limit::new("jump_reach", 1, 16);

    pub(crate) fn validate(self) -> Result<()> {
        Self::CLEARANCE.check(self.clearance)?;
        Self::JUMP_HEIGHT.check(self.jump_height)?;
        Self::JUMP_REACH.check(self.jump_reach)?;
        Ok(())
    }

    /// The cells that the player covers when at `cell`.
    pub fn body(self, cell: Pos) -> Rect {
        Rect::square(cell, self.clearance)
    }

    /// The cells at which the player would cover some of `area`.
    pub fn cells_covering(self, area: Rect) -> Rect {
        let (before, extra) = ((self.clearance - 1) / 2, self.clearance - 1);
        Rect::new(area.x - before, area.y - before, area.width + extra, area.height + extra)
    }

    /// The cells at which the player fits within `open`.
    pub fn standable(self, open: CellSet) -> CellSet {
        if self.clearance == 1 { open } else { open.eroded(self.clearance) }
    }

    /// Whether cells that touch only at a corner are connected. Without corner cutting a diagonal
    /// step shortens a walk, but reaches nothing new.
    pub fn joins_corners(self) -> bool {
        self.moves == Moves::EightWay && self.cut_corners
    }

    pub fn is_platformer(self) -> bool {
        self.moves == Moves::Platformer
    }

    /// A one-cell walker, seen from above, to whom the same cells are connected.
    pub(crate) fn of_a_point(self) -> Self {
        let moves = if self.joins_corners() { Moves::EightWay } else { Moves::FourWay };
        Self { moves, clearance: 1, ..self }
    }

    /// The cells that are connected to an interior cell if they are open.
    #[inline]
    pub(crate) fn adjacent(self, size: Size, index: usize) -> impl Iterator<Item = usize> {
        size.sides_and_corners(index).into_iter().take(if self.joins_corners() { 8 } else { 4 })
    }

    /// The cells of `standable` that one step from an interior cell leads to: sides first.
    #[inline]
    pub(crate) fn steps_from(
        self,
        standable: &CellSet,
        index: usize,
    ) -> impl Iterator<Item = usize> {
        let (sides, corners) = (standable.size().sides(index), standable.size().corners(index));
        let clears = move |&corner: &usize| {
            self.cut_corners
                || standable.get(sides[corner]) & standable.get(sides[(corner + 1) % 4])
        };
        let diagonals = if self.moves == Moves::EightWay { 0..4 } else { 0..0 };
        let diagonals = diagonals.filter(clears).map(move |corner| corners[corner]);
        sides.into_iter().chain(diagonals).filter(|&to| standable.get(to))
    }
}
