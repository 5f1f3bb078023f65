//! Moves locks out of rooms, into the mouths of the corridors that they bar.

use crate::grid::{CellSet, Pos};
use crate::model::{Map, Movement};

/// Cells that part the boss from the entrance.
pub struct Cut {
    pub cells: Vec<Pos>,
    /// The boss's side, at least where it touches the cells.
    pub behind: CellSet,
}

/// A lock's cell can always be swapped for its neighbours on the boss's side: the same ways stay
/// barred. The cuts run from the entrance's side on, and `movement` is that of a point.
pub fn step_into_corridors(map: &Map, movement: Movement, mut cuts: Vec<Cut>) -> Vec<Vec<Pos>> {
    let size = map.size();
    let mut locked = CellSet::from_cells(size, cuts.iter().flat_map(|cut| &cut.cells).copied());
    // Locks move towards the boss, so the inner ones go first, and the outer ones keep off them.
    for cut in cuts.iter_mut().rev() {
        let moved = moved_cells(map, movement, cut, &locked);
        // A wider lock is worse than one inside a room.
        if moved.len() > cut.cells.len() {
            continue;
        }
        for &cell in &moved {
            locked.set(cell);
        }
        cut.cells = moved.into_iter().map(|cell| size.pos(cell)).collect();
    }
    cuts.into_iter().map(|cut| cut.cells).collect()
}

/// The cut's cells in order, with each room cell swapped for the free corridor behind it.
fn moved_cells(map: &Map, movement: Movement, cut: &Cut, locked: &CellSet) -> Vec<usize> {
    let size = map.size();
    let is_free_corridor = |cell: usize| map.room_at_index(cell).is_none() && !locked.get(cell);
    let mut moved = Vec::with_capacity(cut.cells.len());
    for cell in cut.cells.iter().map(|&cell| size.index(cell)) {
        let cells_behind = || movement.adjacent(size, cell).filter(|&next| cut.behind.get(next));
        if map.room_at_index(cell).is_some() && cells_behind().all(is_free_corridor) {
            moved.extend(cells_behind());
        } else {
            moved.push(cell);
        }
    }
    moved.sort_unstable();
    moved.dedup();
    moved
}
