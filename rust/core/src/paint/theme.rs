//! Which cells a painter with tags paints. Every cell of a level goes with exactly one room, so
//! painters whose tags divide the rooms leave no gap and never overlap.

use crate::analysis::districts::Districts;
use crate::analysis::room_filter::RoomFilter;
use crate::dungeon::Dungeon;
use crate::error::Result;
use crate::grid::{CellSet, Pos};
use crate::model::tags::TagFilter;
use crate::model::{Map, Movement};

/// The steps from a cell to the rock that it takes along. North is first, since a wall's face
/// belongs with the floor in front of it.
const ROCK_STEPS: [(i32, i32); 8] =
    [(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)];

/// A choice of rooms by their tags.
#[derive(Clone, Debug, Default)]
pub struct Theme(TagFilter);

impl Theme {
    pub fn new(tags: impl IntoIterator<Item = String>) -> Result<Self> {
        let tags = TagFilter::new(tags);
        tags.validate()?;
        Ok(Self(tags))
    }

    /// The chosen rooms, the corridor that is a shorter walk from them than from other rooms, and
    /// the walls and rock nearest to those. None if that is the whole level.
    pub fn cells(&self, dungeon: &Dungeon) -> Option<CellSet> {
        if self.0.is_empty() {
            return None;
        }
        let filter = RoomFilter::of_tags(&self.0);
        let rooms = 0..dungeon.map.rooms.len();
        let chosen: Vec<bool> = rooms.map(|room| dungeon.passes_filter(&filter, room)).collect();
        Some(share_of(&dungeon.map, &chosen, self.0.matches(|_| false)))
    }
}

/// The cells that go with the `chosen` rooms. Floor that no room leads to counts as a room without
/// tags, which is chosen if the theme `takes_untagged`.
fn share_of(map: &Map, chosen: &[bool], takes_untagged: bool) -> CellSet {
    // The walk takes no diagonal step, whatever the player's movement.
    let districts = Districts::new(map, Movement::default());
    let is_chosen =
        |&cell: &Pos| districts.room_of(cell).map_or(takes_untagged, |room| chosen[room]);
    let mut share = CellSet::from_cells(map.size(), map.floor.cells().filter(is_chosen));
    add_nearest_rock(&map.floor, &mut share);
    share
}

/// Gives out the rock ring by ring from the floor, and adds what goes with `share` to it.
fn add_nearest_rock(floor: &CellSet, share: &mut CellSet) {
    let mut rock_left = floor.inverted();
    let mut ring: Vec<Pos> = floor.cells().collect();
    // Each cell is given out once, so this ends.
    while !ring.is_empty() {
        let mut next_ring = Vec::new();
        // The whole ring takes one step before any cell takes the next, so that the step decides a
        // tie. In the plain breadth-first search the order of the cells would.
        for (x, y) in ROCK_STEPS {
            for &cell in &ring {
                let next = cell + Pos::new(x, y);
                if !rock_left.contains(next) {
                    continue;
                }
                rock_left.remove(next);
                next_ring.push(next);
                if share.contains(cell) {
                    share.insert(next);
                }
            }
        }
        ring = next_ring;
    }
}
