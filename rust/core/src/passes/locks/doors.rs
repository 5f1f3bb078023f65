//! Turns a barrier's cells into doors.

use rustc_hash::FxHashSet;

use crate::grid::{Direction, Pos, Rect};
use crate::model::{Door, DoorKind, Map};
use crate::sorting::OrderBy;

/// One door for each group of cells that touch, by a side or a corner.
pub fn of_barrier(map: &Map, barrier: &[Pos], kind: DoorKind) -> Vec<Door> {
    let mut left: FxHashSet<Pos> = barrier.iter().copied().collect();
    let mut doors = Vec::new();
    for &first in barrier {
        if !left.remove(&first) {
            continue;
        }
        let (mut cells, mut visited) = (vec![first], 0);
        while let Some(&cell) = cells.get(visited) {
            cells.extend(Rect::square(cell, 3).cells().filter(|near| left.remove(near)));
            visited += 1;
        }
        cells.order_by(|&cell| map.size().index(cell));
        doors.push(Door { facing: facing(map, &cells), cells, kind });
    }
    doors
}

/// Out of the room if the cells fill its opening; else across their longer side.
fn facing(map: &Map, cells: &[Pos]) -> Direction {
    let bounds = Rect::around(cells.iter().copied()).unwrap_or_default();
    if let Some(opening) = map.opening_from(cells[0]).filter(|opening| opening.cells == bounds) {
        return opening.facing;
    }
    let leads_on = |way: Direction| map.floor.contains(cells[0].step(way));
    let runs_down = leads_on(Direction::North) && leads_on(Direction::South);
    if bounds.width > bounds.height || (bounds.width == bounds.height && runs_down) {
        Direction::South
    } else {
        Direction::East
    }
}
