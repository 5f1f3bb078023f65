//! Moves locks out of rooms, into the mouths of the corridors that they bar.

use crate::grid::{CellSet, Pos};
use crate::model::{Map, Movement};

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
    for Cut { cells, behind } in cuts.iter_mut().rev() {
        let mut moved = Vec::with_capacity(cells.len());
        for cell in cells.iter().map(|&cell| size.index(cell)) {
            let inner = || movement.adjacent(size, cell).filter(|&next| behind.get(next));
            let is_free_corridor = |next| map.room_at_index(next).is_none() && !locked.get(next);
            if map.room_at_index(cell).is_some() && inner().all(is_free_corridor) {
                moved.extend(inner());
            } else {
                moved.push(cell);
            }
        }
        moved.sort_unstable();
        moved.dedup();
        if moved.len() <= cells.len() {
            moved.iter().for_each(|&cell| locked.set(cell));
            *cells = moved.into_iter().map(|cell| size.pos(cell)).collect();
        }
    }
    cuts.into_iter().map(|cut| cut.cells).collect()
}
