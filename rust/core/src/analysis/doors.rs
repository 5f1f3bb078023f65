//! A level's doors: its gates, and an open one in every other opening.

use crate::grid::CellSet;
use crate::model::{Door, DoorKind, Map, Opening};

impl Map {
    /// Like [`Self::openings`], but one that holds a gate faces as that does.
    pub fn door_openings(&self) -> Vec<Opening> {
        let size = self.size();
        let mut openings = self.openings();
        for gate in &self.gates {
            let first = size.index(gate.cells[0]);
            let found = openings.binary_search_by_key(&first, |it| size.index(it.cells.origin()));
            if let Ok(at) = found
                && openings[at].cells.cells().eq(gate.cells.iter().copied())
            {
                openings[at].facing = gate.facing;
            }
        }
        openings
    }

    /// The gates come first.
    pub fn doors(&self) -> Vec<Door> {
        let barred = CellSet::from_cells(self.size(), self.gate_cells(|_| true));
        let mut doors = self.gates.clone();
        for opening in self.door_openings() {
            // A lock across a wide corridor may take a part of an opening.
            let mut door = Door::in_opening(opening, DoorKind::OPEN);
            door.cells.retain(|&cell| !barred.contains(cell));
            if !door.cells.is_empty() {
                doors.push(door);
            }
        }
        doors
    }
}
