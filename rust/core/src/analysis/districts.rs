//! Each room with the corridors that are nearer to it than to any other, and which of those touch.
//!
//! In a maze every room is every other's neighbour by some corridor, but its district touches few.

use std::collections::{BTreeSet, VecDeque};

use crate::grid::{Pos, Size};
use crate::interrupt::checkpoint;
use crate::model::{Map, Movement};

pub struct Districts {
    size: Size,
    /// Each cell's room plus one.
    owners: Vec<u32>,
    touching: Vec<BTreeSet<usize>>,
}

impl Districts {
    pub fn new(map: &Map, movement: Movement) -> Self {
        let size = map.size();
        let (mut owners, mut queue) = (vec![0; size.cell_count()], VecDeque::new());
        for index in map.floor.indices() {
            if let Some(room) = map.room_at_index(index) {
                owners[index] = room as u32 + 1;
                queue.push_back(index);
            }
        }
        let mut touching = vec![BTreeSet::new(); map.rooms.len()];
        while let Some(index) = queue.pop_front() {
            checkpoint();
            let owner = owners[index];
            for next in movement.adjacent(size, index).filter(|&next| map.floor.get(next)) {
                if owners[next] == 0 {
                    owners[next] = owner;
                    queue.push_back(next);
                } else if owners[next] != owner {
                    touching[owner as usize - 1].insert(owners[next] as usize - 1);
                    touching[owners[next] as usize - 1].insert(owner as usize - 1);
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
        let (mut near, mut ring) = (BTreeSet::from([room]), vec![room]);
        for _ in 0..steps {
            let beyond = ring.iter().flat_map(|&room| &self.touching[room]);
            ring = beyond.copied().filter(|&room| near.insert(room)).collect();
        }
        near
    }
}
