//! The walls in which a locked, secret or one-way door may stand.

use super::door::Opening;
use crate::grid::{Direction, Rect};
use crate::limits::Limit;

/// A sum of [`Self::HORIZONTAL`] and [`Self::VERTICAL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GateWalls(pub i32);

impl Default for GateWalls {
    fn default() -> Self {
        Self::ALL
    }
}

impl GateWalls {
    /// Walls that run from west to east, whose doors are seen from the front.
    pub const HORIZONTAL: Self = Self(1);
    pub const VERTICAL: Self = Self(2);
    pub const ALL: Self = Self(3);
    pub const LIMIT: Limit = Limit::new("gate_walls", 1, 3);

    /// Whether a gate may be passed with this heading, which runs across its wall.
    pub fn allow(self, heading: Direction) -> bool {
        let wall = if heading.is_horizontal() { Self::VERTICAL } else { Self::HORIZONTAL };
        self.0 & wall.0 != 0
    }

    /// A place for a gate between two bends of a corridor. `legs` are its straight pieces, in the
    /// order in which the gate faces.
    pub(crate) fn place_between_bends(self, legs: &[Rect]) -> Option<Opening> {
        for three in legs.windows(3) {
            let leg = three[1];
            let start = leg.intersection(three[0].grown(1));
            let end = leg.intersection(three[2].grown(1));
            for facing in Direction::ALL.into_iter().filter(|&facing| self.allow(facing)) {
                let first = start.edge(facing).origin();
                let last = end.edge(facing.opposite()).origin();
                let span = facing.distance(first, last);
                if span >= 2 {
                    let back = leg.edge(facing.opposite());
                    let steps = facing.distance(back.origin(), first) + span / 2;
                    return Some(Opening { cells: back.moved(facing.offset() * steps), facing });
                }
            }
        }
        None
    }
}
