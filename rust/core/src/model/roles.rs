//! Where the player starts, and where the level ends.

use serde::{Deserialize, Serialize};

use super::Flight;
use crate::grid::Pos;
use crate::limits::Share;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roles {
    pub entrance_room: usize,
    pub entrance_cell: Pos,
    pub boss_room: usize,
    pub boss_cell: Pos,
    pub boss_steps: i32,
    pub stairs_up: Option<Pos>,
    pub stairs_down: Option<Pos>,
    /// With a `stair_length`.
    pub flight_up: Option<Flight>,
    pub flight_down: Option<Flight>,
    /// The walk from the entrance to each room's anchor, before props; -1 if there is none.
    pub room_steps: Vec<i32>,
    /// How many steps into the play each room comes; -1 if it never does. It is measured once the
    /// locks stand, so it stays what the room rules saw.
    pub play_steps: Vec<i32>,
    /// A shortest legal play. None where locks are not minded: in a level without any, and in the
    /// old editions.
    pub legs: Option<Vec<Leg>>,
    /// The rooms of that play in order, measured with `play_steps`. Empty if no stage needed it.
    pub walkthrough: Vec<usize>,
}

/// A stretch of a play that ends at a key, at a switch or at the boss.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leg {
    pub goal: Pos,
    /// The gates with a lock that the player can pass on the way.
    pub unlocked_gates: Vec<usize>,
}

impl Roles {
    /// From 0 at the entrance to 1 at the boss, and beyond it.
    pub fn progress(&self, room: usize) -> Share {
        let start = self.play_steps[self.entrance_room];
        Share::ratio(self.play_steps[room] - start, self.play_steps[self.boss_room] - start)
    }

    pub fn flights(&self) -> impl Iterator<Item = Flight> {
        self.flight_up.into_iter().chain(self.flight_down)
    }

    /// The cells that nothing may cover.
    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        [self.entrance_cell, self.boss_cell].into_iter().chain(self.stairs_down)
    }
}
