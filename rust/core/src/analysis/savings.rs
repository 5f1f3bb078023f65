//! How many steps a door saves, which is what makes a shortcut or a secret passage worth taking.

use super::walker::Walker;
use crate::grid::{CellSet, Pos, Rect};
use crate::model::{Door, Level};

/// A door that saves fewer steps is no shortcut.
pub const MIN_SAVING: i32 = 10;

/// Both are for a player who stands before the door, and are `i32::MAX` if there is no other way.
#[derive(Clone, Copy, Debug)]
pub struct Saving {
    /// On the way to its other side.
    pub across: i32,
    /// On the way back to the entrance.
    pub back: i32,
}

/// For each of the level's `gates`, if these cells were the walkable ones. Secret doors stay shut.
pub fn savings(level: &Level, walkable: &CellSet, gates: &[usize]) -> Vec<Saving> {
    if gates.is_empty() {
        return Vec::new();
    }
    let Level { map, roles, movement, .. } = level;
    let back =
        Walker::without_secrets(map, walkable.clone(), *movement).distances_to(roles.entrance_cell);
    let mut savings = Vec::with_capacity(gates.len());
    for &gate in gates {
        let door = &map.gates[gate];
        let before = doorstep(level, door, door.facing.opposite().offset());
        let after = doorstep(level, door, door.facing.offset());
        let mut shut = walkable.clone();
        for &cell in &door.cells {
            shut.remove(cell);
        }
        let round = Walker::without_secrets(map, shut, *movement)
            .steps_to(before, &[after, roles.entrance_cell]);
        let saved = |round: i32, through: i32| if round < 0 { i32::MAX } else { round - through };
        savings.push(Saving {
            across: saved(round[0], before.manhattan(after)),
            back: saved(round[1], back[map.size().index(before)]),
        });
    }
    savings
}

/// The nearest place on one side of a door's middle at which the player's body is clear of it.
fn doorstep(level: &Level, door: &Door, step: Pos) -> Pos {
    let cells = Rect::around(door.cells.iter().copied()).unwrap_or_default();
    let mut cell = cells.center();
    while level.movement.body(cell).overlaps(cells) {
        cell = cell + step;
    }
    cell
}
