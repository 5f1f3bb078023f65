//! Which doors are shut, and where that lets the player go.

use std::collections::BTreeSet;

use dungeon_core::grid::{CellSet, Pos};
use dungeon_core::model::{Door, DoorKind};
use dungeon_core::paint::crossings;

use crate::result::Level;

/// Indices of a level's doors.
#[derive(Clone, Default)]
pub struct ShutDoors(BTreeSet<usize>);

impl ShutDoors {
    /// As a level begins: every door that is locked, secret or one-way.
    pub fn gates_of(level: &Level) -> Self {
        Self((0..level.map.gates.len()).collect())
    }

    pub fn set_open(&mut self, index: usize, open: bool) {
        if open {
            self.0.remove(&index);
        } else {
            self.0.insert(index);
        }
    }

    /// The cells at which the player's body fits.
    pub fn standable(&self, level: &Level) -> CellSet {
        standable_among(level, self.doors(level))
    }

    /// The ways through the one-way doors, each from a cell of `standable` to another.
    pub fn crossings(&self, level: &Level, standable: &CellSet) -> Vec<[Pos; 2]> {
        let (one_ways, others): (Vec<&Door>, Vec<&Door>) =
            self.doors(level).partition(|door| door.kind == DoorKind::OneWay);
        if one_ways.is_empty() {
            return Vec::new();
        }
        let passable = standable_among(level, others.into_iter());
        let through = |door| crossings(door, level.movement, &passable, standable);
        one_ways.into_iter().flat_map(through).collect()
    }

    fn doors<'a>(&self, level: &'a Level) -> impl Iterator<Item = &'a Door> {
        self.0.iter().map(|&index| door(level, index))
    }
}

/// The gates come first, and take no search to find.
pub fn door(level: &Level, index: usize) -> &Door {
    level.map.gates.get(index).unwrap_or_else(|| &level.doors()[index])
}

fn standable_among<'a>(level: &Level, shut: impl Iterator<Item = &'a Door>) -> CellSet {
    let barred = shut.flat_map(|door| door.cells.iter().copied());
    level.movement.standable(level.walkable_avoiding(barred))
}
