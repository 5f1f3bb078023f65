//! Turns a barrier's cells into doors.

use crate::grid::{CellSet, Direction, Pos, Rect};
use crate::model::{Door, DoorKind, Map};

/// One door for each group of cells that touch, by a side or a corner.
pub fn of_barrier(map: &Map, barrier: &[Pos], kind: DoorKind) -> Vec<Door> {
    let mut ungrouped = CellSet::from_cells(map.size(), barrier.iter().copied());
    let mut doors = Vec::new();
    for &first in barrier {
        if ungrouped.contains(first) {
            let cells = take_group(&mut ungrouped, first);
            doors.push(Door { facing: facing(map, &cells), cells, kind });
        }
    }
    doors
}

/// Removes `first` and all that is joined to it from `cells`, and returns those row by row.
fn take_group(cells: &mut CellSet, first: Pos) -> Vec<Pos> {
    let size = cells.size();
    cells.remove(first);
    let mut group = vec![size.index(first)];
    let mut done = 0;
    while let Some(&cell) = group.get(done) {
        done += 1;
        for next in size.sides_and_corners(cell) {
            if cells.take(next) {
                group.push(next);
            }
        }
    }
    group.sort_unstable();
    group.into_iter().map(|cell| size.pos(cell)).collect()
}

/// Out of the room if the cells fill its opening; else across their longer side.
fn facing(map: &Map, cells: &[Pos]) -> Direction {
    let bounds = Rect::around(cells.iter().copied()).unwrap_or_default();
    if let Some(opening) = map.opening_from(cells[0])
        && opening.cells == bounds
    {
        return opening.facing;
    }
    // A square door has no longer side, so it faces the way that the passage runs.
    let leads_on = |way: Direction| map.floor.contains(cells[0].step(way));
    let runs_down = leads_on(Direction::North) && leads_on(Direction::South);
    if bounds.width > bounds.height || (bounds.width == bounds.height && runs_down) {
        Direction::South
    } else {
        Direction::East
    }
}
