//! The steps that one-way doors forbid.

use rustc_hash::FxHashMap;

use crate::grid::{CellSet, Direction, Rect};
use crate::model::{Map, Movement};

#[derive(Clone, Copy, PartialEq, Eq)]
struct OneWayDoor {
    gate: usize,
    facing: Direction,
}

pub struct OneWays {
    /// For each cell at which the player's body is in a one-way door, that door.
    door_at: FxHashMap<usize, OneWayDoor>,
    /// The same cells. Most steps are nowhere near a door, and this tells so without hashing.
    cells: CellSet,
}

impl OneWays {
    /// None if the map has no such door.
    pub fn of(map: &Map, movement: Movement) -> Option<Self> {
        let size = map.size();
        let mut door_at = FxHashMap::default();
        for (gate, door) in map.gates.iter().enumerate() {
            if !door.kind.is_one_way {
                continue;
            }
            for &cell in &door.cells {
                let covering = movement.cells_covering(Rect::cell(cell)).intersection(size.rect());
                for at in covering.cells() {
                    door_at.insert(size.index(at), OneWayDoor { gate, facing: door.facing });
                }
            }
        }
        if door_at.is_empty() {
            return None;
        }
        let cells = CellSet::from_cells(size, door_at.keys().map(|&index| size.pos(index)));
        Some(Self { door_at, cells })
    }

    /// Whether no door bars this step between two cells that touch.
    #[inline]
    pub fn allows(&self, from: usize, to: usize) -> bool {
        if !self.cells.get(to) {
            return true;
        }
        let door = self.door_at[&to];
        // A door bars only entering it. A player who is already inside may turn back.
        if self.door_at.get(&from) == Some(&door) {
            return true;
        }
        let size = self.cells.size();
        !door.facing.opposes(size.pos(to) - size.pos(from))
    }
}
