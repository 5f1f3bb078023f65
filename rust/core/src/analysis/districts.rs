//! Each cell's nearest room. A district is a room with the corridors that are nearer to it than to
//! any other.
//!
//! In a maze every room is every other's neighbour by some corridor, but its district touches few.

use std::collections::BTreeSet;

use super::search::breadth_first;
use crate::grid::{Pos, Size};
use crate::model::{Map, Movement};

/// The owner of rock, and of floor that no room leads to.
const NO_ROOM: u32 = 0;

pub struct Districts {
    size: Size,
    /// Each cell's room plus one.
    owners: Vec<u32>,
    /// For each room, the rooms whose districts touch its own.
    touching: Vec<BTreeSet<usize>>,
}

impl Districts {
    /// A corridor's cell that is equally near two rooms goes to the one whose nearest cell comes
    /// first, row by row.
    pub fn new(map: &Map, movement: Movement) -> Self {
        let size = map.size();
        let mut owners = vec![NO_ROOM; size.cell_count()];
        let mut room_cells = Vec::new();
        for cell in map.floor.indices() {
            if let Some(room) = map.room_at_index(cell) {
                owners[cell] = room as u32 + 1;
                room_cells.push(cell);
            }
        }
        for step in breadth_first(&map.floor, &room_cells, |cell| movement.adjacent(size, cell)) {
            owners[step.to] = owners[step.from];
        }

        // Each border is met from both its sides, so both rooms learn of each other.
        let mut touching = vec![BTreeSet::new(); map.rooms.len()];
        for cell in map.floor.indices() {
            for next in movement.adjacent(size, cell) {
                if owners[next] != owners[cell] && owners[next] != NO_ROOM {
                    debug_assert_ne!(owners[cell], NO_ROOM, "floor beside a district is reached");
                    touching[owners[cell] as usize - 1].insert(owners[next] as usize - 1);
                }
            }
        }
        Self { size, owners, touching }
    }

    /// None off the floor, and on floor that no room leads to.
    pub fn room_of(&self, cell: Pos) -> Option<usize> {
        if !self.size.contains(cell) {
            return None;
        }
        (self.owners[self.size.index(cell)] as usize).checked_sub(1)
    }

    /// A room, and those that are at most `steps` districts from it.
    pub fn around(&self, room: usize, steps: i32) -> BTreeSet<usize> {
        let mut near = BTreeSet::from([room]);
        let mut ring = vec![room];
        for _ in 0..steps {
            let mut next_ring = Vec::new();
            for &neighbour in ring.iter().flat_map(|&room| &self.touching[room]) {
                if near.insert(neighbour) {
                    next_ring.push(neighbour);
                }
            }
            ring = next_ring;
        }
        near
    }
}
