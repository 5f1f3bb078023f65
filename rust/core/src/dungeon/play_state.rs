//! What has happened on a floor since it was painted. Scenes, paths, sight and the minimap all
//! read this one value, so they cannot disagree.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Dungeon;
use crate::grid::Pos;
use crate::model::{Door, DoorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DoorState {
    /// It is passed both ways.
    Open,
    /// Its gate is at work: it is locked, hidden, or leads one way.
    Shut,
    /// It would let the player through, but is blocked for now.
    Barred,
}

/// Doors are indices of [`Dungeon::doors`]. The default is a floor as it begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayState {
    opened_gates: BTreeSet<usize>,
    shut_plain_doors: BTreeSet<usize>,
    /// Kept apart from the doors, so that each door is as it was once a fight is over.
    shut_rooms: BTreeSet<usize>,
    /// The cells whose key, boss or prop is gone.
    erased: FxHashSet<Pos>,
}

impl Dungeon {
    /// The gates come first among the doors, and take no search to find.
    pub fn door(&self, index: usize) -> &Door {
        self.map.gates.get(index).unwrap_or_else(|| &self.doors()[index])
    }

    fn gate_at(&self, cell: Pos) -> Option<usize> {
        self.map.gates.iter().position(|gate| gate.cells.contains(&cell))
    }
}

impl PlayState {
    pub fn open_door(&mut self, level: &Dungeon, door: usize, is_open: bool) {
        if door < level.map.gates.len() {
            include(&mut self.opened_gates, door, is_open);
        } else {
            include(&mut self.shut_plain_doors, door, !is_open);
        }
    }

    pub fn open_lock(&mut self, level: &Dungeon, lock: usize, is_open: bool) {
        for (door, gate) in level.map.gates.iter().enumerate() {
            if gate.kind.has_lock(lock) {
                self.open_door(level, door, is_open);
            }
        }
    }

    pub fn shut_room(&mut self, room: usize, is_shut: bool) {
        include(&mut self.shut_rooms, room, is_shut);
    }

    /// What stood on a cell is gone. A gate goes as a whole, which leaves its door open.
    pub fn erase(&mut self, level: &Dungeon, cell: Pos) {
        if let Some(gate) = level.gate_at(cell) {
            self.open_door(level, gate, true);
        } else if level.map.floor.contains(cell) {
            self.erased.insert(cell);
        }
    }

    /// In no order.
    pub fn erased(&self) -> impl Iterator<Item = Pos> {
        self.erased.iter().copied()
    }

    pub fn door_state(&self, level: &Dungeon, door: usize) -> DoorState {
        let is_barred = self.shut_plain_doors.contains(&door)
            || self.shut_rooms.iter().any(|&room| level.room_doors(room).contains(&door));
        let is_gate_shut = door < level.map.gates.len() && !self.opened_gates.contains(&door);
        if !is_gate_shut {
            return if is_barred { DoorState::Barred } else { DoorState::Open };
        }
        // A lock needs no bars, and bars would give a secret door away.
        if is_barred && level.door(door).kind == DoorKind::ONE_WAY {
            DoorState::Barred
        } else {
            DoorState::Shut
        }
    }

    /// Every door that is not open.
    pub fn closed_doors(&self, level: &Dungeon) -> BTreeMap<usize, DoorState> {
        let mut candidates: Vec<usize> = (0..level.map.gates.len()).collect();
        candidates.extend(&self.shut_plain_doors);
        for &room in &self.shut_rooms {
            candidates.extend(level.room_doors(room));
        }
        let mut closed = BTreeMap::new();
        for door in candidates {
            let state = self.door_state(level, door);
            if state != DoorState::Open {
                closed.insert(door, state);
            }
        }
        closed
    }

    /// The doors whose state is another than it was `before`, in order.
    pub fn changed_doors(&self, level: &Dungeon, before: &Self) -> Vec<usize> {
        let old = before.closed_doors(level);
        let new = self.closed_doors(level);
        let either: BTreeSet<usize> = old.keys().chain(new.keys()).copied().collect();
        either.into_iter().filter(|door| old.get(door) != new.get(door)).collect()
    }

    /// The secret doors that no longer pass for wall, and so let sight through.
    pub fn found_secrets(&self, level: &Dungeon) -> Vec<usize> {
        let opened = self.opened_gates.iter().copied();
        opened.filter(|&door| level.door(door).kind.is_secret).collect()
    }

    /// The secret door on a cell, unless it has been found.
    pub fn hidden_door_at(&self, level: &Dungeon, cell: Pos) -> Option<usize> {
        let door = level.gate_at(cell)?;
        let is_secret = level.door(door).kind.is_secret;
        (is_secret && !self.opened_gates.contains(&door)).then_some(door)
    }
}

fn include(set: &mut BTreeSet<usize>, item: usize, is_included: bool) {
    if is_included {
        set.insert(item);
    } else {
        set.remove(&item);
    }
}
